// A task's passes over its rows: how many are left, and in what order each goes.
#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "common/parallel.hpp"

namespace gofast::svm {

// The passes over its rows that a task has left.
class Allowance {
 public:
  Allowance(int passes, const WorkQueue& queue) : limit_(passes), passes_(passes), queue_(&queue) {}

  bool cancelled() const { return queue_->stopping(); }
  bool spent() const { return passes_ <= 0 || cancelled(); }
  bool take_pass() { return !spent() && passes_--; }
  // Whether only the last fifth is left. That of a small allowance would be too little to start afresh with.
  bool running_out() const { return limit_ >= 1000 && passes_ < limit_ / 5; }

 private:
  int limit_, passes_;
  const WorkQueue* queue_;
};

// Every task starts from the same seed, so nothing but its own data decides its path.
class Shuffler {
 public:
  void operator()(std::span<int32_t> items) {
    uint64_t state = state_;
    for (size_t k = 1; k < items.size(); k++) {
      state = state * 6364136223846793005u + 1442695040888963407u;  // Knuth's MMIX generator.
      std::swap(items[k], items[(state >> 32) * (k + 1) >> 32]);
    }
    state_ = state;
  }

 private:
  uint64_t state_ = 0;
};

}  // namespace gofast::svm
