// The 16-bit scan: see scanner.hpp.
#pragma once

#include "svm/kernels.hpp"
#include "svm/kernels/simd.hpp"

namespace gofast::svm::GOFAST_ISA {

// Adds one tier's share to the rows' sums.
template <class Vector, int kWidth, bool kFromAfar>
void add_tier(const uint32_t* starts, const CoarseBlock* blocks, int rows, const int16_t* weights,
              int16_t* scores) {
  constexpr int kStep = sizeof(Vector) / sizeof(int16_t), kParts = kWidth / kStep;
  const CoarseBlock* block = blocks + starts[0];
  for (int row = 0; row < rows; row++, scores += kLanes) {
    Vector sums[kParts];
    for (int part = 0; part < kParts; part++) sums[part] = load<Vector>(scores + part * kStep);
    for (const CoarseBlock* end = blocks + starts[row + 1]; block < end; block++) {
      __builtin_prefetch(block + 8 * kLookAhead);
      if (kFromAfar) {
        for (const size_t feature : block[kLookAhead].features)
          __builtin_prefetch(weights + feature * kWidth);
      }
      for (int part = 0; part < kParts; part++) {
        const auto term = [&](int z) {
          const int16_t* lanes = weights + size_t{block->features[z]} * kWidth + part * kStep;
          return multiply(load<Vector>(lanes), Vector{} + block->values[z]);
        };
        sums[part] +=
            ((term(0) + term(1)) + (term(2) + term(3))) + ((term(4) + term(5)) + (term(6) + term(7)));
      }
    }
    for (int part = 0; part < kParts; part++) store(scores + part * kStep, sums[part]);
  }
}

// Scores the rows, and sets in marks[row - begin] the bit of each lane whose floor they may exceed.
template <class Vector, int kWidth>
void score_rows(const CoarseRows& rows, int32_t begin, int32_t end, const ScanLanes& lanes, int16_t* scores,
                uint32_t* marks) {
  constexpr int kStep = sizeof(Vector) / sizeof(int16_t), kParts = kWidth / kStep;
  for (int tier = 0; tier < lanes.tiers; tier++) {
    // The last tier's weights do not stay in the cache.
    const auto add = tier == kTiers - 1 ? add_tier<Vector, kWidth, true> : add_tier<Vector, kWidth, false>;
    add(rows.starts[tier] + begin, rows.blocks[tier], end - begin, lanes.weights, scores);
  }
  for (int32_t row = begin; row < end; row++, scores += kLanes) {
    const CoarseRow facts = rows.facts[row];
    uint32_t mark = 0;
    for (int part = 0; part < kParts; part++) {
      const Vector score = multiply(load<Vector>(scores + part * kStep), Vector{} + facts.norm);
      store(scores + part * kStep, score);
      mark |= above(score + facts.error, load<Vector>(lanes.floors + part * kStep)) << part * kStep;
    }
    marks[row - begin] = mark & ~lanes.hidden[row];
  }
}

inline int scan(const CoarseRows& rows, int32_t begin, int32_t end, const ScanLanes& lanes, int16_t* scores,
                uint16_t* cells) {
  uint32_t marks[kScanRows + 1] = {};
  const auto score = lanes.count == kLanes ? score_rows<Shorts, kLanes> : score_rows<Shorts8, kFewLanes>;
  score(rows, begin, end, lanes, scores, marks);

  int count = 0;
  for (int k = 0; k < end - begin; k += 2) {
    uint64_t bits = marks[k] | uint64_t{marks[k + 1]} << kLanes;
    uint16_t* cell = cells + count;
    count += __builtin_popcountll(bits);
    do {  // Four at a time, needed or not: one well-predicted branch in place of a hopeless one.
      for (int z = 0; z < 4; z++, bits &= bits - 1) *cell++ = k * kLanes + __builtin_ctzll(bits | 1ull << 63);
    } while (bits);
  }
  return count;
}

// By bisection on the value: counting vectorises, and partitioning does not.
inline int16_t kth_largest(const int16_t* scores, size_t count, size_t k) {
  int found = INT16_MIN;
  for (int bit = 1 << 15; bit; bit >>= 1) {
    const int16_t below = found + bit - 1;
    size_t larger_ones = 0, at = 0;
    for (; at + kShorts <= count; at += kShorts) {
      larger_ones += __builtin_popcount(above(load<Shorts>(scores + at), Shorts{} + below));
    }
    for (; at < count; at++) larger_ones += scores[at] > below;
    found += larger_ones >= k ? bit : 0;
  }
  return found;
}

}  // namespace gofast::svm::GOFAST_ISA
