#include "svm/solver.hpp"

#include <algorithm>
#include <deque>
#include <mutex>
#include <optional>
#include <utility>

#include "svm/fit.hpp"
#include "svm/lockstep.hpp"

namespace gofast::svm {
namespace {

// Holds each task's solution until all the earlier ones have been delivered.
class InOrder {
 public:
  InOrder(size_t tasks, const std::function<void(Solution&&)>& deliver)
      : solutions_(tasks), finished_(tasks), deliver_(deliver) {}

  // A thread that finds another delivering leaves its solution to that one, and does not wait.
  void finish(size_t task, Solution&& solution) {
    solutions_[task] = std::move(solution);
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

// What a thread takes at a time: a team of tasks for lockstep, or a single task for a working set.
struct Job {
  bool in_lockstep;
  std::vector<size_t> tasks;
};

// A team stands where its first task did. Teams are left short where full ones would leave a thread idle.
std::vector<Job> plan_jobs(const Problem& problem, std::span<const Task> tasks, const Settings& settings,
                           size_t threads) {
  std::vector<bool> suited;
  for (const Task& task : tasks) suited.push_back(Lockstep::suits(problem, settings, task));
  const size_t share = (std::ranges::count(suited, true) + threads - 1) / threads;
  const size_t team_size = std::min<size_t>(share, problem.kernels().float_lanes);
  std::vector<Job> jobs;
  std::optional<size_t> team;  // The job that is being filled.
  for (size_t task = 0; task < tasks.size(); task++) {
    if (suited[task] && team && jobs[*team].tasks.size() < team_size) {
      jobs[*team].tasks.push_back(task);
      continue;
    }
    if (suited[task]) team = jobs.size();
    jobs.push_back({suited[task], {task}});
  }
  return jobs;
}

// One thread's work. It gathers tasks into lanes, scans for them all, and refills each lane as its task ends.
// What it may never need is made on first use.
class Worker {
 public:
  Worker(const Problem& problem, std::span<const Task> tasks, const Settings& settings,
         std::span<const Job> jobs, size_t lanes, WorkQueue& queue, InOrder& solutions)
      : problem_(problem),
        tasks_(tasks),
        settings_(settings),
        jobs_(jobs),
        queue_(queue),
        solutions_(solutions),
        writer_(problem, settings),
        tasks_in_lanes_(lanes) {}

  void run() {
    std::vector<size_t> waiting;
    for (size_t lane = 0; lane < tasks_in_lanes_.size() && refill(lane); lane++) waiting.push_back(lane);
    while (!waiting.empty() && !queue_.stopping()) {
      scanner_->scan();
      std::erase_if(waiting, [&](size_t lane) {
        if (queue_.stopping()) return true;
        return hand_in(tasks_in_lanes_[lane], fits_[lane].resume()) && !refill(lane);
      });
    }
  }

 private:
  // Returns whether there was a solution.
  bool hand_in(size_t task, std::optional<Solution>&& solution) {
    if (!solution) return false;
    solutions_.finish(task, std::move(*solution));
    queue_.finish();
    return true;
  }

  // Starts tasks in a lane until one needs a scan, and returns false if none is left.
  bool refill(size_t lane) {
    while (const auto task = next_task()) {
      if (!scanner_) scanner_.emplace(problem_, tasks_in_lanes_.size() > kFewLanes ? kLanes : kFewLanes);
      if (lane == fits_.size())
        fits_.emplace_back(problem_, settings_, scanner_->lane(lane), writer_, queue_);
      tasks_in_lanes_[lane] = *task;
      if (!hand_in(*task, fits_[lane].begin(tasks_[*task]))) return true;
    }
    return false;
  }

  // The next task for a lane. Teams that come before it are solved on the way.
  std::optional<size_t> next_task() {
    while (given_up_.empty()) {
      const auto job = queue_.take();
      if (!job) return std::nullopt;
      if (!jobs_[*job].in_lockstep) {
        lockstep_.reset();  // Its tables are large, and teams mostly come first.
        return jobs_[*job].tasks[0];
      }
      run_team(jobs_[*job].tasks);
    }
    if (queue_.stopping()) return std::nullopt;  // A team that is cut short gives up all its tasks.
    const size_t task = given_up_.front();
    given_up_.pop_front();
    return task;
  }

  void run_team(std::span<const size_t> numbers) {
    std::vector<Task> team;
    for (const size_t task : numbers) team.push_back(tasks_[task]);
    if (!lockstep_) lockstep_.emplace(problem_, settings_, queue_);
    lockstep_->run(team);
    for (size_t lane = 0; lane < team.size(); lane++) {
      if (!hand_in(numbers[lane], lockstep_->solution(lane, writer_))) given_up_.push_back(numbers[lane]);
    }
  }

  const Problem& problem_;
  const std::span<const Task> tasks_;
  const Settings& settings_;
  const std::span<const Job> jobs_;
  WorkQueue& queue_;
  InOrder& solutions_;
  Writer writer_;
  std::optional<Lockstep> lockstep_;
  std::deque<size_t> given_up_;  // By lockstep. They come first for a lane.
  std::optional<Scanner> scanner_;
  std::vector<Fit> fits_;
  std::vector<size_t> tasks_in_lanes_;
};

}  // namespace

void solve(const Problem& problem, std::span<const Task> tasks, const Settings& settings, const Run& run,
           const std::function<void(Solution&&)>& deliver) {
  const size_t threads = std::max(run.threads, 1);
  const size_t lanes = std::min<size_t>((tasks.size() + threads - 1) / threads, kLanes);
  const std::vector<Job> jobs = plan_jobs(problem, tasks, settings, threads);
  InOrder solutions(tasks.size(), deliver);
  run_workers(jobs.size(), run, [&](WorkQueue& queue) {
    Worker(problem, tasks, settings, jobs, lanes, queue, solutions).run();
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
