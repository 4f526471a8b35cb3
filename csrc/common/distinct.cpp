#include "common/distinct.hpp"

#include <algorithm>
#include <bit>
#include <string_view>
#include <tuple>

namespace gofast {
namespace {

template <class T>
std::string_view bytes(std::span<const T> entries) {
  return {reinterpret_cast<const char*>(entries.data()), entries.size_bytes()};
}

// A hash that tells nearly all rows apart, so that sorting seldom has to compare their entries.
uint32_t fingerprint(std::span<const int32_t> columns, std::span<const float> values) {
  uint32_t sum = 0;
  for (size_t i = 0; i < columns.size(); i++) {
    sum += (std::bit_cast<uint32_t>(values[i]) + columns[i]) *
           (2 * static_cast<uint32_t>(columns[i]) + 0x9E3779B1);
  }
  return sum;
}

Sparse taken(const SparseView& matrix, std::span<const int32_t> rows) {
  Sparse copy;
  copy.width = matrix.width;
  copy.columns.reserve(matrix.columns.size());
  copy.values.reserve(matrix.values.size());
  for (const int32_t row : rows) {
    const auto columns = matrix.columns_of(row);
    const auto values = matrix.values_of(row);
    copy.columns.insert(copy.columns.end(), columns.begin(), columns.end());
    copy.values.insert(copy.values.end(), values.begin(), values.end());
    copy.end_row();
  }
  return copy;
}

}  // namespace

Distinct distinct_rows(SparseView features, SparseView labels) {
  struct Keyed {
    uint32_t key;
    int32_t row;
  };
  const auto content = [&](int32_t row) {
    return std::tuple(bytes(features.columns_of(row)), bytes(features.values_of(row)),
                      bytes(labels.columns_of(row)));
  };
  const auto before = [&](Keyed a, Keyed b) {
    return a.key != b.key ? a.key < b.key : content(a.row) < content(b.row);
  };
  std::vector<Keyed> order;
  for (int32_t row = 0; row < features.rows(); row++) {
    order.push_back({fingerprint(features.columns_of(row), features.values_of(row)), row});
  }
  std::sort(order.begin(), order.end(), before);

  std::vector<int32_t> kept, places(order.size());
  for (size_t i = 0; i < order.size(); i++) {
    if (i == 0 || before(order[i - 1], order[i])) kept.push_back(order[i].row);
    places[order[i].row] = static_cast<int32_t>(kept.size() - 1);
  }
  return {taken(features, kept), taken(labels, kept), std::move(places)};
}

}  // namespace gofast
