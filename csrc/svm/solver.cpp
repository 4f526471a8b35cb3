#include "svm/solver.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "svm/fit.hpp"

namespace gofast::svm {

std::vector<Solution> solve(const Problem& problem, std::span<const Task> tasks, const Settings& settings,
                            const Run& run) {
  // Long tasks go first, so that the threads end together.
  std::vector<size_t> order(tasks.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t task) { return tasks[task].positives.size(); });
  const size_t threads = std::max(run.threads, 1);
  const int lanes = std::min<size_t>((tasks.size() + threads - 1) / threads, kLanes);

  std::vector<Solution> solutions(tasks.size());
  run_workers(tasks.size(), run, [&](WorkQueue& queue) {
    Scanner scanner(problem, lanes > kFewLanes ? kLanes : kFewLanes);
    std::vector<Fit> fits;
    fits.reserve(lanes);
    for (int lane = 0; lane < lanes; lane++) fits.emplace_back(problem, settings, scanner.lane(lane), queue);
    // Starts tasks in a lane until one needs a scan, and returns false if none is left.
    const auto refill = [&](Fit& fit) {
      while (const auto item = queue.take()) {
        if (!fit.begin(tasks[order[*item]], solutions[order[*item]])) return true;
        queue.finish();
      }
      return false;
    };
    std::vector<Fit*> waiting;
    for (Fit& fit : fits) {
      if (refill(fit)) waiting.push_back(&fit);
    }
    while (!waiting.empty() && !queue.stopping()) {
      scanner.scan();
      std::erase_if(waiting, [&](Fit* fit) {
        if (!fit->resume()) return false;
        queue.finish();
        return !refill(*fit);
      });
    }
  });
  return solutions;
}

}  // namespace gofast::svm
