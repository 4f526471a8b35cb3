// The vector loops of the product, compiled once for each instruction set.
#pragma once

#include <cstddef>
#include <cstdint>

namespace gofast::score {

constexpr size_t kTile = 64;  // Targets scored together. Every row of scores is padded to a multiple of it.
constexpr size_t kLine = 16;  // Floats in a cache line.

// A document's dense feature.
struct DenseEntry {
  int32_t slot;
  float value;
};

struct Kernels {
  // For each document d, whose entries are starts[d] to starts[d + 1], sets the kTile scores at
  // scores + d * stride to base + sum(value * tile[slot]). Meanwhile it fetches into cache the first `ahead`
  // weights of `next_tile`.
  void (*score_tile)(const float* tile, const float* base, const DenseEntry* entries, const size_t* starts,
                     size_t documents, float* scores, size_t stride, const float* next_tile, size_t ahead);
  // Sets maxima[i] to the greatest of scores[i], scores[i + groups], ... Both sizes are multiples of kTile.
  void (*group_maxima)(const float* scores, size_t size, float* maxima, size_t groups);
  // Lists the targets whose score reaches `floor` or their own threshold, in order, and returns their number.
  size_t (*collect)(const float* scores, const float* thresholds, size_t size, float floor, int32_t* targets);
};

// clang-format off
namespace baseline { extern const Kernels kernels; }
namespace avx2 { extern const Kernels kernels; }
namespace avx512 { extern const Kernels kernels; }
// clang-format on

}  // namespace gofast::score
