#include "common/parallel.hpp"

#include <algorithm>
#include <chrono>
#include <future>
#include <vector>

namespace gofast {

void run_workers(size_t items, const Run& run, const std::function<void(WorkQueue&)>& worker) {
  WorkQueue queue(items);
  const auto guarded = [&] {
    try {
      worker(queue);
    } catch (...) {
      queue.stop();
      throw;
    }
  };
  std::vector<std::future<void>> workers;  // Their destructors wait for the threads.
  try {
    const size_t threads = std::min<size_t>(std::max(run.threads, 1), items);
    while (workers.size() < threads) workers.push_back(std::async(std::launch::async, guarded));
    for (auto& running : workers) {
      while (running.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
        if (run.poll) run.poll(queue.finished());
      }
      running.get();
    }
  } catch (...) {
    queue.stop();
    throw;
  }
}

void run_short_items(size_t items, const Run& run, const std::function<void(WorkQueue&)>& worker) {
  if (items != 1) return run_workers(items, run, worker);
  WorkQueue queue(items);
  worker(queue);
}

}  // namespace gofast
