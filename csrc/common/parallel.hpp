// Threads that live for one call. No pool outlasts it, so a process can fork safely between calls.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <exception>
#include <functional>
#include <optional>

namespace gofast {

// How to run a long call.
struct Run {
  int threads = 1;
  // Called on the calling thread a few times a second, with the number of items finished. It throws to stop
  // the call.
  std::function<void(size_t finished)> poll;
};

// Hands out the items 0, 1, ... of one call to its workers.
class WorkQueue {
 public:
  explicit WorkQueue(size_t items) : items_(items) {}

  // The next item, or nothing once all are taken or the call is stopping.
  std::optional<size_t> take() {
    const size_t item = taken_++;
    return item < items_ && !stopping() ? std::optional(item) : std::nullopt;
  }
  void finish() { finished_++; }
  // A worker whose items take long checks this as it goes.
  bool stopping() const {
    if (lone_poll_) poll_if_due();
    return stopping_.load(std::memory_order_relaxed);
  }

 private:
  friend void run_workers(size_t, const Run&, const std::function<void(WorkQueue&)>&);
  void poll_if_due() const;

  const size_t items_;
  std::atomic<size_t> taken_{0}, finished_{0};
  mutable std::atomic<bool> stopping_{false};
  // A lone worker runs on the calling thread, so it also does the polling.
  const std::function<void(size_t)>* lone_poll_ = nullptr;
  mutable std::chrono::steady_clock::time_point next_poll_;
  mutable std::exception_ptr poll_error_;
};

// Runs `worker` on up to run.threads threads, each with its own scratch space, over one queue of `items`
// items. The first exception, from a worker or from run.poll, stops the queue and is thrown again here.
void run_workers(size_t items, const Run& run, const std::function<void(WorkQueue&)>& worker);

}  // namespace gofast
