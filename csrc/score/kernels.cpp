#include "score/kernels.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace gofast::score::GOFAST_ISA {
namespace {

#if defined(__AVX512F__)
constexpr size_t kLanes = 16;
#elif defined(__AVX2__)
constexpr size_t kLanes = 8;
#else
constexpr size_t kLanes = 4;
#endif
constexpr size_t kVectors = kTile / kLanes;

using Floats [[gnu::vector_size(kLanes * sizeof(float))]] = float;

Floats load(const float* from) {
  Floats values;
  __builtin_memcpy(&values, from, sizeof values);
  return values;
}

void store(float* to, Floats values) { __builtin_memcpy(to, &values, sizeof values); }

// A bit for each lane in which a >= b.
uint64_t reaches(Floats a, Floats b) {
#if defined(__AVX512F__)
  return _mm512_cmp_ps_mask(a, b, _CMP_GE_OQ);
#elif defined(__AVX2__)
  return _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_GE_OQ));
#else
  const auto bits = (a >= b) & decltype(a >= b){1, 2, 4, 8};
  return bits[0] | bits[1] | bits[2] | bits[3];
#endif
}

void score_tile(const float* tile, const float* base, const DenseEntry* entries, const size_t* starts,
                size_t documents, float* scores, size_t stride, const float* next_tile, size_t ahead) {
  size_t fetched = 0;
  for (size_t document = 0; document < documents; document++) {
    for (size_t line = 0; line < kTile && document + 4 < documents; line += kLine) {
      __builtin_prefetch(scores + (document + 4) * stride + line, 1);
    }
    Floats sums[kVectors];
#pragma GCC unroll 32
    for (size_t v = 0; v < kVectors; v++) sums[v] = load(base + v * kLanes);
    for (size_t i = starts[document]; i < starts[document + 1]; i++) {
      if (fetched < ahead) {
        __builtin_prefetch(next_tile + fetched, 0, 2);
        fetched += kLine;
      }
      const float* weights = tile + entries[i].slot * kTile;
#pragma GCC unroll 32
      for (size_t v = 0; v < kVectors; v++) sums[v] += entries[i].value * load(weights + v * kLanes);
    }
#pragma GCC unroll 32
    for (size_t v = 0; v < kVectors; v++) store(scores + document * stride + v * kLanes, sums[v]);
  }
}

void group_maxima(const float* scores, size_t size, float* maxima, size_t groups) {
  for (size_t group = 0; group < groups; group += kTile) {
    Floats best[kVectors];
    for (Floats& lanes : best) lanes = Floats{} - __builtin_inff();
    for (size_t first = group; first < size; first += groups) {
#pragma GCC unroll 32
      for (size_t v = 0; v < kVectors; v++) {
        const Floats next = load(scores + first + v * kLanes);
        best[v] = next > best[v] ? next : best[v];
      }
    }
    for (size_t v = 0; v < kVectors; v++) store(maxima + group + v * kLanes, best[v]);
  }
}

size_t collect(const float* scores, const float* thresholds, size_t size, float floor, int32_t* targets) {
  constexpr size_t kBits = 64;
  static_assert(kTile % kBits == 0);
  const Floats floors = floor - Floats{};
  size_t count = 0;
  for (size_t first = 0; first < size; first += kBits) {
    uint64_t found = 0;
#pragma GCC unroll 16
    for (size_t lane = 0; lane < kBits; lane += kLanes) {
      const Floats own = load(thresholds + first + lane);
      found |= reaches(load(scores + first + lane), own < floors ? own : floors) << lane;
    }
    for (; found; found &= found - 1) targets[count++] = static_cast<int32_t>(first + __builtin_ctzll(found));
  }
  return count;
}

}  // namespace

const Kernels kernels{score_tile, group_maxima, collect};

}  // namespace gofast::score::GOFAST_ISA
