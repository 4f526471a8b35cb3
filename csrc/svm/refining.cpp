#include "svm/refining.hpp"

#include <cmath>

#include "svm/active_set.hpp"
#include "svm/steps.hpp"

namespace gofast::svm {
namespace {

constexpr double kNear = 10 * Terms::kFinestSingle;  // A row held at a bound by more will stay there.

// Lists the rows that may still move, and returns the worst violation of all.
double survey(const PreciseTask& task, std::vector<int32_t>& near) {
  near.clear();
  double worst = 0;
  for (const int32_t i : task.rows) {
    const double g = task.gradient(i), amiss = violation(g, task.alpha[i], task.cap(i));
    worst = std::max(worst, amiss);
    if (std::abs(g) - amiss < kNear) near.push_back(i);
  }
  return worst;
}

// One pass, with the steps and symbols of steps.hpp. Returns the worst violation met.
double sweep(PreciseTask& task, std::span<const int32_t> order, double& sum) {
  const Centring centring = centring_of(task.problem, task.terms.bias);
  double offset = task.b - centring.rho * sum, worst = 0;
  for (const int32_t i : order) {
    const Row& row = task.problem.row(i);
    const double overlap = centring.overlap(row), alpha = task.alpha[i];
    offset += drift(centring, order.size()) * sum;
    task.b = offset + (centring.stiffness - overlap) * sum;
    const double g = task.gradient(i);
    worst = std::max(worst, violation(g, alpha, task.cap(i)));
    task.alpha[i] = std::clamp(alpha - kRelaxation * g / centring.curvature(row), 0.0, task.cap(i));
    const double change = (task.alpha[i] - alpha) * task.y[i];
    task.add_to_w(i, change);
    sum += change;
    offset -= change * overlap;
  }
  task.b = offset + centring.rho * sum;
  return worst;
}

}  // namespace

bool refine(PreciseTask& task, Allowance& allowance) {
  const double calm = task.terms.tolerance / 4;
  double visits_left = active_set_cost(task.problem, task.free_rows());
  Shuffler shuffle;
  std::vector<int32_t> near;
  while (survey(task, near) > task.terms.tolerance) {
    visits_left -= task.rows.size();
    double sum = 0;
    bool settled = false;
    for (; !settled && visits_left > 0 && allowance.take_pass(); visits_left -= near.size()) {
      shuffle(near);
      settled = sweep(task, near, sum) < calm && task.terms.is_balanced(sum, calm, near.size());
    }
    task.make_feasible();
    if (!settled) return false;
  }
  return true;
}

}  // namespace gofast::svm
