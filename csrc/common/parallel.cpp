#include "common/parallel.hpp"

#include <algorithm>
#include <future>
#include <vector>

namespace gofast {
namespace {

constexpr std::chrono::milliseconds kPollEvery{100};

}  // namespace

void WorkQueue::poll_if_due() const {
  if (stopping_ || std::chrono::steady_clock::now() < next_poll_) return;
  try {
    (*lone_poll_)(finished_);
  } catch (...) {
    poll_error_ = std::current_exception();
    stopping_ = true;
  }
  next_poll_ = std::chrono::steady_clock::now() + kPollEvery;
}

void run_workers(size_t items, const Run& run, const std::function<void(WorkQueue&)>& worker) {
  WorkQueue queue(items);
  const size_t threads = std::min<size_t>(std::max(run.threads, 1), items);
  if (threads == 1) {  // Another thread would have to be woken, and would start with cold caches.
    if (run.poll) queue.lone_poll_ = &run.poll;
    queue.next_poll_ = std::chrono::steady_clock::now() + kPollEvery;
    worker(queue);
    if (queue.poll_error_) std::rethrow_exception(queue.poll_error_);
    return;
  }
  const auto guarded = [&] {
    try {
      worker(queue);
    } catch (...) {
      queue.stopping_ = true;
      throw;
    }
  };
  std::vector<std::future<void>> workers;  // Their destructors wait for the threads.
  try {
    while (workers.size() < threads) workers.push_back(std::async(std::launch::async, guarded));
    for (auto& running : workers) {
      while (running.wait_for(kPollEvery) != std::future_status::ready) {
        if (run.poll) run.poll(queue.finished_);
      }
      running.get();
    }
  } catch (...) {
    queue.stopping_ = true;
    throw;
  }
}

}  // namespace gofast
