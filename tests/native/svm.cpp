// Runs the solver's paths under the sanitizers, on each instruction set: lockstep, scans, threads, omitted
// rows, wide indices, postings and Newton's method. Checks that every margin is respected and that threads
// change nothing.
#include <cstdio>
#include <cstdlib>
#include <random>

#include "common/isa.hpp"
#include "svm/lockstep.hpp"
#include "svm/solver.hpp"

using namespace gofast;

namespace {

void require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "failed: %s\n", what);
  std::exit(1);
}

Sparse random_rows(int rows, int width, int stride, std::mt19937& random) {
  Sparse x;
  x.width = width;
  for (int row = 0; row < rows; row++) {
    for (int column = random() % stride; row % 50 && column < width; column += 1 + random() % stride) {
      x.add(column, random() % 1000 / 999.f);
    }
    x.end_row();
  }
  return x;
}

// Giving up is never wrong, so no test of the results would notice if it always did.
void check_that_lockstep_finishes() {
  std::mt19937 random;
  const Sparse x = random_rows(200, 2000, 100, random);
  const svm::Problem problem(x.view());
  const std::vector<int32_t> positives{3, 14, 15, 92, 65};
  const svm::Task task{positives, {}};
  const svm::Settings settings;
  const WorkQueue queue(1);
  svm::Lockstep lockstep(problem, settings, queue);
  lockstep.run({&task, 1});
  require(svm::Lockstep::suits(problem, settings, task) && lockstep.model(0).converged, "lockstep finishes");
}

// The tasks go from common to rare.
void check(int rows, int width, int stride, int task_count, const svm::Settings& settings) {
  std::mt19937 random(rows);
  const Sparse x = random_rows(rows, width, stride, random);
  std::vector<std::vector<int32_t>> positives(task_count), omitted(task_count);
  std::vector<svm::Task> tasks;
  for (int task = 0; task < task_count; task++) {
    for (int row = 0; row < rows; row++) {
      if (random() % (2 + task * task * task) == 0) positives[task].push_back(row);
      if (task % 2 && random() % 5 == 0) omitted[task].push_back(row);
    }
    tasks.push_back({positives[task], omitted[task]});
  }
  const svm::Problem problem(x.view());
  const auto one = svm::solve(problem, tasks, settings, {1, {}}),
             many = svm::solve(problem, tasks, settings, {3, {}});
  for (int task = 0; task < task_count; task++) {
    const svm::Solution& solution = one[task];
    require(solution.converged, "converges");
    require(solution.weights == many[task].weights && solution.alphas == many[task].alphas, "threads agree");
    std::vector<double> w(width), y(rows, -1);
    for (size_t k = 0; k < solution.features.size(); k++) w[solution.features[k]] = solution.weights[k];
    for (const int32_t row : positives[task]) y[row] = 1;
    for (const int32_t row : omitted[task]) y[row] = 0;
    for (const int32_t row : solution.support) y[row] = 0;
    for (int row = 0; row < rows; row++) {
      double score = solution.intercept;
      for (int64_t k = x.starts[row]; k < x.starts[row + 1]; k++) score += w[x.columns[k]] * x.values[k];
      require(!y[row] || y[row] * score > 0.999, "a row with no alpha is beyond its margin");
    }
  }
}

}  // namespace

int main() {
  for (const std::string& isa : supported_isas()) {
    setenv("GOFAST_ISA", isa.c_str(), 1);
    check_that_lockstep_finishes();
    check(3500, 3000, 400, 40, {.estimate_held_out = true});
    check(3000, 80'000, 3000, 12, {});
    check(600, 300, 40, 20, {});
    check(257, 300, 40, 3, {.bias = false});
    check(300, 6, 1, 4, {.C = 1000});
    check(100, 80, 10, 2, {.tolerance = 1e-8});
    check(40, 70'000, 8, 2, {});
    check(40, 70'000, 8, 2, {.tolerance = 1e-5});
    check(1, 1, 1, 1, {});
  }
}
