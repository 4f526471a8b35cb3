// Compressed sparse rows: the one matrix layout that the core takes and returns.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace gofast {

// Row i is entries starts[i] to starts[i + 1]. The caller owns the arrays.
struct SparseView {
  std::span<const int64_t> starts;
  std::span<const int32_t> columns;
  std::span<const float> values;
  int32_t width = 0;

  int32_t rows() const { return static_cast<int32_t>(starts.size() - 1); }
  size_t length(int32_t row) const { return starts[row + 1] - starts[row]; }
  std::span<const int32_t> columns_of(int32_t row) const { return columns.subspan(starts[row], length(row)); }
  std::span<const float> values_of(int32_t row) const { return values.subspan(starts[row], length(row)); }
};

struct Sparse {
  std::vector<int64_t> starts{0};
  std::vector<int32_t> columns;
  std::vector<float> values;
  int32_t width = 0;

  void add(int32_t column, float value) {
    columns.push_back(column);
    values.push_back(value);
  }
  void end_row() { starts.push_back(static_cast<int64_t>(columns.size())); }
  SparseView view() const { return {starts, columns, values, width}; }
};

// The rows of all the parts, in order. Each part's memory is released once it is copied.
Sparse stack(std::vector<Sparse>&& parts, int32_t width);

}  // namespace gofast
