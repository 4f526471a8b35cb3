#include "svm/solver.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "svm/fit.hpp"

namespace gofast::svm {

void solve(const Problem& problem, std::span<const Task> tasks, const Settings& settings, const Run& run,
           const std::function<void(Solution&&)>& deliver) {
  std::vector<Solution> solutions(tasks.size());
  std::vector<bool> finished(tasks.size());
  size_t delivered = 0;
  std::mutex delivering;
  const auto finish = [&](size_t task, WorkQueue& queue) {
    queue.finish();
    const std::scoped_lock lock(delivering);
    finished[task] = true;
    while (delivered < tasks.size() && finished[delivered])
      deliver(std::exchange(solutions[delivered++], {}));
  };

  const size_t threads = std::max(run.threads, 1);
  const int lanes = std::min<size_t>((tasks.size() + threads - 1) / threads, kLanes);
  run_workers(tasks.size(), run, [&](WorkQueue& queue) {
    Scanner scanner(problem, lanes > kFewLanes ? kLanes : kFewLanes);
    std::vector<Fit> fits;
    std::vector<size_t> tasks_in_lanes(lanes);
    // Starts tasks in a lane until one needs a scan, and returns false if none is left.
    const auto refill = [&](int lane) {
      while (const auto task = queue.take()) {
        tasks_in_lanes[lane] = *task;
        if (!fits[lane].begin(tasks[*task], solutions[*task])) return true;
        finish(*task, queue);
      }
      return false;
    };
    std::vector<int> waiting;
    for (int lane = 0; lane < lanes; lane++) {
      fits.emplace_back(problem, settings, scanner.lane(lane), queue);
      if (refill(lane)) waiting.push_back(lane);
    }
    while (!waiting.empty() && !queue.stopping()) {
      scanner.scan();
      std::erase_if(waiting, [&](int lane) {
        if (!fits[lane].resume()) return false;
        finish(tasks_in_lanes[lane], queue);
        return !refill(lane);
      });
    }
  });
}

std::vector<Solution> solve(const Problem& problem, std::span<const Task> tasks, const Settings& settings,
                            const Run& run) {
  std::vector<Solution> solutions;
  solve(problem, tasks, settings, run,
        [&](Solution&& solution) { solutions.push_back(std::move(solution)); });
  return solutions;
}

}  // namespace gofast::svm
