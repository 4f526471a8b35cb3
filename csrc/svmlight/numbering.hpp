// Numbers a matrix's feature ids from 0, so that memory follows the entries and never the highest id.
#pragma once

#include <unordered_map>

#include "common/sparse.hpp"

namespace gofast::svmlight {

class Numbering {
 public:
  Numbering() = default;
  explicit Numbering(SparseView rows) : size_(rows.width) {
    identity_ = static_cast<size_t>(rows.width) <= 4 * rows.columns.size() + (1 << 16);
    if (identity_) return;
    for (const int32_t id : rows.columns) numbers_.try_emplace(id, static_cast<int32_t>(numbers_.size()));
    size_ = static_cast<int32_t>(numbers_.size());
  }

  // Whether the ids were close enough together to serve as their own numbers.
  bool identity() const { return identity_; }
  int32_t size() const { return size_; }
  // The number of an id, or size() for one that has none.
  int32_t operator[](int32_t id) const {
    if (identity_) return id < size_ ? id : size_;
    const auto found = numbers_.find(id);
    return found == numbers_.end() ? size_ : found->second;
  }

 private:
  bool identity_ = true;
  int32_t size_ = 0;
  std::unordered_map<int32_t, int32_t> numbers_;
};

}  // namespace gofast::svmlight
