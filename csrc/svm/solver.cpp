#include "svm/solver.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "svm/fit.hpp"

namespace gofast::svm {
namespace {

// Holds each task's solution until all the earlier ones have been delivered.
class InOrder {
 public:
  InOrder(size_t tasks, const std::function<void(Solution&&)>& deliver)
      : solutions_(tasks), finished_(tasks), deliver_(deliver) {}

  Solution& operator[](size_t task) { return solutions_[task]; }

  // A thread that finds another delivering leaves its solution to that one, and does not wait.
  void finish(size_t task) {
    std::unique_lock lock(mutex_);
    finished_[task] = true;
    if (std::exchange(delivering_, true)) return;
    for (; next_ < finished_.size() && finished_[next_]; next_++) {
      lock.unlock();
      deliver_(std::exchange(solutions_[next_], {}));
      lock.lock();
    }
    delivering_ = false;
  }

 private:
  std::vector<Solution> solutions_;
  std::vector<bool> finished_;
  const std::function<void(Solution&&)>& deliver_;
  std::mutex mutex_;
  size_t next_ = 0;
  bool delivering_ = false;
};

}  // namespace

void solve(const Problem& problem, std::span<const Task> tasks, const Settings& settings, const Run& run,
           const std::function<void(Solution&&)>& deliver) {
  InOrder solutions(tasks.size(), deliver);
  const size_t threads = std::max(run.threads, 1);
  const int lanes = std::min<size_t>((tasks.size() + threads - 1) / threads, kLanes);
  run_workers(tasks.size(), run, [&](WorkQueue& queue) {
    Scanner scanner(problem, lanes > kFewLanes ? kLanes : kFewLanes);
    std::vector<Fit> fits;
    std::vector<size_t> tasks_in_lanes(lanes);
    const auto finish = [&](int lane) {
      solutions.finish(tasks_in_lanes[lane]);
      queue.finish();
    };
    // Starts tasks in a lane until one needs a scan, and returns false if none is left.
    const auto refill = [&](int lane) {
      while (const auto task = queue.take()) {
        tasks_in_lanes[lane] = *task;
        if (!fits[lane].begin(tasks[*task], solutions[*task])) return true;
        finish(lane);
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
        finish(lane);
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
