// A sparse vector, taken from a dense one. A thread has one dense vector, which its tasks use in turn.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "svm/kernels.hpp"

namespace gofast::svm {

class SparseVector {
 public:
  void clear() { size_ = 0; }

  // Becomes the elements from `begin` to `end` whose size is over `floor`, and sets them all to zero. Both
  // ends are multiples of kWidthStep.
  void take(const Kernels& kernels, float* dense, size_t begin, size_t end, float floor) {
    clear();
    for (; begin < end; begin += kTakenAtOnce) {
      if (places_.size() < size_ + kTakenAtOnce) {
        places_.resize(size_ * 5 / 4 + kTakenAtOnce);
        values_.resize(places_.size());
      }
      size_ += kernels.take(dense, begin, std::min(begin + kTakenAtOnce, end), floor, &places_[size_],
                            &values_[size_]);
    }
  }

  void put_into(float* dense) const {
    for (size_t k = 0; k < size_; k++) dense[places_[k]] = values_[k];
  }

  void erase_from(float* dense) const {
    for (const int32_t place : places()) dense[place] = 0;
  }

  size_t size() const { return size_; }
  std::span<const int32_t> places() const { return {places_.data(), size_}; }  // In ascending order.
  std::span<const float> values() const { return {values_.data(), size_}; }
  size_t count_before(size_t place) const {
    return std::ranges::lower_bound(places(), static_cast<int64_t>(place)) - places().begin();
  }

 private:
  size_t size_ = 0;  // The vectors have spare room after this.
  std::vector<int32_t> places_;
  std::vector<float> values_;
};

}  // namespace gofast::svm
