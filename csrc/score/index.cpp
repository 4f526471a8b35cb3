#include "score/index.hpp"

#include <algorithm>
#include <numeric>

namespace gofast::score {
namespace {

// A feature is dense if at least one target in this many weighs it. Adding a list's entry costs about as much
// as adding this many dense weights.
constexpr int64_t kDenseShare = 8;

std::vector<int64_t> count_columns(SparseView matrix) {
  std::vector<int64_t> counts(matrix.width);
  for (int64_t i = matrix.starts.front(); i < matrix.starts.back(); i++) counts[matrix.columns[i]]++;
  return counts;
}

template <class Wanted>
Sparse transpose_columns(SparseView matrix, Wanted wanted) {
  Sparse result;
  result.width = matrix.rows();
  std::vector<int64_t> next = count_columns(matrix);
  for (int32_t column = 0; column < matrix.width; column++) {
    const int64_t start = result.starts.back();
    result.starts.push_back(start + (wanted(column) ? next[column] : 0));
    next[column] = start;
  }
  result.columns.resize(result.starts.back());
  result.values.resize(result.starts.back());
  for (int32_t row = 0; row < matrix.rows(); row++) {
    for (int64_t i = matrix.starts[row]; i < matrix.starts[row + 1]; i++) {
      if (!wanted(matrix.columns[i])) continue;
      const int64_t place = next[matrix.columns[i]]++;
      result.columns[place] = row;
      result.values[place] = matrix.values[i];
    }
  }
  return result;
}

}  // namespace

void Index::weights(int32_t feature, std::span<const int32_t> wanted, float* found) const {
  if (slots[feature] >= 0) {
    const size_t size = tile_size();
    for (const int32_t target : wanted)
      *found++ = dense[target / kTile * size + slots[feature] * kTile + target % kTile];
    return;
  }
  const auto list = sparse.columns_of(feature);
  if (list.empty()) {
    std::fill_n(found, wanted.size(), 0.0f);
    return;
  }
  // The binary searches go in step and without branches, so that their waits for memory overlap.
  uint32_t places[kSearches];
  std::fill_n(places, wanted.size(), 0);
  for (uint32_t left = list.size(); left > 1; left -= left / 2) {
    const uint32_t half = left / 2;
    for (size_t i = 0; i < wanted.size(); i++) places[i] += half * (list[places[i] + half] <= wanted[i]);
  }
  const auto values = sparse.values_of(feature);
  for (size_t i = 0; i < wanted.size(); i++) found[i] = list[places[i]] == wanted[i] ? values[places[i]] : 0;
}

std::vector<int32_t> choose_slots(SparseView targets) {
  const std::vector<int64_t> counts = count_columns(targets);
  const int64_t stored = std::max<int64_t>(targets.rows(), kTile);
  std::vector<int32_t> dense;
  for (int32_t feature = 0; feature < targets.width; feature++) {
    if (counts[feature] * kDenseShare >= stored) dense.push_back(feature);
  }
  // The commonest come first, so that the weights most used lie together.
  std::ranges::stable_sort(dense, [&](int32_t a, int32_t b) { return counts[a] > counts[b]; });
  std::vector<int32_t> slots(targets.width, -1);
  for (size_t slot = 0; slot < dense.size(); slot++) slots[dense[slot]] = static_cast<int32_t>(slot);
  return slots;
}

Sparse fill_index(SparseView targets, std::span<const int32_t> slots, std::span<float> dense) {
  const size_t tile_size = kTile * std::ranges::count_if(slots, [](int32_t slot) { return slot >= 0; });
  for (int32_t target = 0; target < targets.rows(); target++) {
    const size_t first = target / kTile * tile_size + target % kTile;
    for (int64_t i = targets.starts[target]; i < targets.starts[target + 1]; i++) {
      const int32_t slot = slots[targets.columns[i]];
      if (slot >= 0) dense[first + slot * kTile] = targets.values[i];
    }
  }
  return transpose_columns(targets, [&](int32_t feature) { return slots[feature] < 0; });
}

Sparse transpose(SparseView matrix) {
  return transpose_columns(matrix, [](int32_t) { return true; });
}

}  // namespace gofast::score
