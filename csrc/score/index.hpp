// Weights laid out for scoring many documents against many targets: codes, terms or other documents.
#pragma once

#include "common/sparse.hpp"
#include "score/kernels.hpp"

namespace gofast::score {

constexpr size_t kSearches = 128;

// A feature that many targets weigh is stored densely, which lets vector code add it; the others keep a list
// of their targets. Dense weights are cut into tiles of kTile targets, so that one tile of every dense
// feature stays in cache while a block of documents passes over it. The caller owns the arrays.
struct Index {
  std::span<const int32_t> slots;  // For each feature, its place among the dense ones, or -1.
  std::span<const float> dense;    // tiles x dense features x kTile.
  SparseView sparse;               // features x targets, with sorted rows; empty for a dense feature.

  int32_t targets() const { return sparse.width; }
  size_t tiles() const { return (static_cast<size_t>(targets()) + kTile - 1) / kTile; }
  size_t tile_size() const { return dense.empty() ? 0 : dense.size() / tiles(); }
  // Writes a feature's weight for each of at most kSearches targets to `found`.
  void weights(int32_t feature, std::span<const int32_t> wanted, float* found) const;
};

// Chooses the dense features of a targets-by-features matrix: the result is Index::slots.
std::vector<int32_t> choose_slots(SparseView targets);

// Writes the dense features' weights into `dense`, which starts as zeros, and returns Index::sparse.
Sparse fill_index(SparseView targets, std::span<const int32_t> slots, std::span<float> dense);

// Its rows come out sorted.
Sparse transpose(SparseView matrix);

}  // namespace gofast::score
