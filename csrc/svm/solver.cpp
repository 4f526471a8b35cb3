#include "svm/solver.hpp"

#include <algorithm>
#include <deque>
#include <mutex>
#include <numeric>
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

// Tasks with about as many positives share a scan best, so they are taken from the commonest to the rarest.
// That is only within windows, since a solution waits in memory for all the earlier ones.
std::vector<size_t> order_of(std::span<const Task> tasks) {
  constexpr size_t kWindow = 1024;
  std::vector<size_t> order(tasks.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(
      order, {}, [&](size_t task) { return std::pair(task / kWindow, -std::ssize(tasks[task].positives)); });
  return order;
}

// A team stands where its first task did. Teams are left short where full ones would leave a thread idle.
std::vector<Job> plan_jobs(const Problem& problem, std::span<const Task> tasks, const Settings& settings,
                           size_t threads) {
  std::vector<bool> suited;
  for (const Task& task : tasks) suited.push_back(Lockstep::suits(problem, settings, task));
  const size_t share = (std::ranges::count(suited, true) + threads - 1) / threads;
  const size_t team_size = std::min<size_t>(share, problem.kernels().float_lanes);
  std::vector<Job> jobs;
  std::optional<size_t> team;  // The job that is being filled.
  for (const size_t task : order_of(tasks)) {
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
        jobs_(jobs),
        queue_(queue),
        solutions_(solutions),
        workspace_(problem, settings, queue),
        seats_(lanes) {}

  void run() {
    while (fill_lanes()) {
      scanner_->scan();
      for (Seat& seat : seats_) {
        if (seat.fit && !queue_.stopping()) end_turn(seat, seat.fit->resume());
      }
    }
  }

 private:
  struct Seat {
    size_t task = 0;
    std::optional<Fit> fit;
  };
  struct Waiting {
    size_t task;
    Model start;  // Where lockstep left it, if it was there.
  };

  // Starts tasks in the free lanes, and returns whether any needs a scan. A working set grows with its
  // positives, so very common codes of a tall matrix leave lanes empty, to bound the memory.
  bool fill_lanes() {
    const size_t most_positives = 20'000 + problem_.rows() / 50;
    for (size_t lane = 0; lane < seats_.size(); lane++) {
      Seat& seat = seats_[lane];
      while (!seat.fit && seated_positives_ < most_positives) {
        const auto next = next_task();
        if (!next) break;
        if (!scanner_) {
          scanner_.emplace(problem_, seats_.size() > kFewLanes ? kLanes : kFewLanes, workspace_.dense.data());
        }
        seat.task = next->task;
        seated_positives_ += tasks_[seat.task].positives.size();
        end_turn(seat,
                 seat.fit.emplace(workspace_, scanner_->lane(lane), tasks_[seat.task]).begin(next->start));
      }
    }
    return !queue_.stopping() &&
           std::ranges::any_of(seats_, [](const Seat& seat) { return seat.fit.has_value(); });
  }

  void end_turn(Seat& seat, std::optional<Solution>&& solution) {
    if (!solution) return;
    seat.fit.reset();
    seated_positives_ -= tasks_[seat.task].positives.size();
    hand_in(seat.task, std::move(*solution));
  }

  void hand_in(size_t task, Solution&& solution) {
    solutions_.finish(task, std::move(solution));
    queue_.finish();
  }

  // The next task for a lane. Teams that come before it are solved on the way.
  std::optional<Waiting> next_task() {
    while (given_up_.empty()) {
      const auto job = queue_.take();
      if (!job) return std::nullopt;
      if (!jobs_[*job].in_lockstep) {
        lockstep_.reset();  // Its tables are large, and teams mostly come first.
        return Waiting{jobs_[*job].tasks[0], {}};
      }
      run_team(jobs_[*job].tasks);
    }
    if (queue_.stopping()) return std::nullopt;  // A team that is cut short gives up all its tasks.
    Waiting next = std::move(given_up_.front());
    given_up_.pop_front();
    return next;
  }

  void run_team(std::span<const size_t> numbers) {
    std::vector<Task> team;
    for (const size_t task : numbers) team.push_back(tasks_[task]);
    if (!lockstep_) lockstep_.emplace(problem_, workspace_.settings, queue_);
    lockstep_->run(team);
    SparseVector weights;
    for (size_t lane = 0; lane < team.size(); lane++) {
      Model model = lockstep_->model(lane);
      if (!model.converged) {
        given_up_.push_back({numbers[lane], std::move(model)});
        continue;
      }
      lockstep_->put_weights_into(lane, workspace_.dense.data());
      weights.take(problem_.kernels(), workspace_.dense.data(), 0, problem_.width(), 0);
      hand_in(numbers[lane], workspace_.writer.write(std::move(model), weights, lockstep_->terms(lane)));
    }
  }

  const Problem& problem_;
  const std::span<const Task> tasks_;
  const std::span<const Job> jobs_;
  WorkQueue& queue_;
  InOrder& solutions_;
  Workspace workspace_;
  std::optional<Lockstep> lockstep_;
  std::deque<Waiting> given_up_;  // By lockstep. They come first for a lane.
  std::optional<Scanner> scanner_;
  std::vector<Seat> seats_;  // One for each lane.
  size_t seated_positives_ = 0;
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
