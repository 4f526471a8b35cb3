// The 16-bit scan: see scanner.hpp.
#pragma once

#include "svm/kernels.hpp"
#include "svm/kernels/simd.hpp"

namespace gofast::svm::GOFAST_ISA {

inline float norm(const float* w, size_t width) {
  constexpr int kParts = kWidthStep / kFloats;
  Floats sums[kParts] = {};
  for (size_t j = 0; j < width; j += kWidthStep) {
    for (int part = 0; part < kParts; part++) {
      const Floats v = load<Floats>(w + j + part * kFloats);
      sums[part] += v * v;
    }
  }
  float sum = 0;
  for (int k = 0; k < kWidthStep; k++) sum += sums[k / kFloats][k % kFloats];
  return __builtin_sqrtf(sum);
}

inline void round(const float* w, size_t width, float factor, int16_t* coarse) {
  constexpr float kShift = 0x1.8p23f;  // Adding this leaves the nearest integer in a float's low bits.
  for (size_t j = 0; j < width; j += kFloats) {
    store(coarse + j, __builtin_convertvector(Ints(load<Floats>(w + j) * factor + kShift), HalfShorts));
  }
}

inline void interleave(const int16_t* coarse, size_t width, int lanes, int16_t* block) {
  for (size_t j = 0; j < width; j += 8) {
    for (int lane = 0; lane < lanes; lane += 8) {
      Shorts8 tile[8], next[8];
      for (int k = 0; k < 8; k++) tile[k] = load<Shorts8>(coarse + (lane + k) * width + j);
      for (int pass = 0; pass < 3; pass++) {  // Three perfect shuffles transpose eight by eight.
        for (int k = 0; k < 4; k++) {
          next[2 * k] = __builtin_shufflevector(tile[k], tile[k + 4], 0, 8, 1, 9, 2, 10, 3, 11);
          next[2 * k + 1] = __builtin_shufflevector(tile[k], tile[k + 4], 4, 12, 5, 13, 6, 14, 7, 15);
        }
        for (int k = 0; k < 8; k++) tile[k] = next[k];
      }
      for (int k = 0; k < 8; k++) store(block + (j + k) * lanes + lane, tile[k]);
    }
  }
}

inline constexpr size_t kCachedBytes = 3 << 19;  // The part in use of a block this small stays in cache.

// Scores the rows, and sets in marks[row - begin] the bit of each lane whose floor they may exceed.
template <class Index, class Vector, int kWidth>
void score_rows(const PackedRows& rows, int32_t begin, int32_t end, const int16_t* block,
                const int16_t* floors, int16_t* scores, uint32_t* marks) {
  constexpr int kStep = sizeof(Vector) / sizeof(int16_t), kParts = kWidth / kStep;
  const Index* features = static_cast<const Index*>(rows.features);
  const int16_t* values = rows.coarse_values;
  const bool look_ahead = rows.width * kWidth * sizeof(int16_t) > kCachedBytes;
  for (int32_t row = begin; row < end; row++, scores += kLanes) {
    Vector sums[kParts] = {};
    const size_t last = size_t{rows.starts[row + 1]} * kBlock;
    for (size_t k = size_t{rows.starts[row]} * kBlock; k < last; k += kBlock) {
      if (look_ahead) {
        for (int z = 0; z < kBlock; z++)
          __builtin_prefetch(block + size_t{features[k + kLookAhead + z]} * kWidth);
      }
      for (int part = 0; part < kParts; part++) {
        const auto term = [&](int z) {
          const int16_t* weights = block + size_t{features[k + z]} * kWidth + part * kStep;
          return multiply(load<Vector>(weights), Vector{} + values[k + z]);
        };
        sums[part] +=
            ((term(0) + term(1)) + (term(2) + term(3))) + ((term(4) + term(5)) + (term(6) + term(7)));
      }
    }
    const CoarseRow coarse = rows.coarse_rows[row];
    uint32_t mark = 0;
    for (int part = 0; part < kParts; part++) {
      const Vector score = multiply(sums[part], Vector{} + coarse.norm);
      store(scores + part * kStep, score);
      mark |= above(score + coarse.error, load<Vector>(floors + part * kStep)) << part * kStep;
    }
    marks[row - begin] = mark;
  }
}

template <class Index>
int scan(const PackedRows& rows, int32_t begin, int32_t end, const int16_t* block, int lanes,
         const int16_t* floors, const uint32_t* hidden, int16_t* scores, uint16_t* cells) {
  uint32_t marks[kScanRows + 1] = {};
  const auto score =
      lanes == kLanes ? score_rows<Index, Shorts, kLanes> : score_rows<Index, Shorts8, kFewLanes>;
  score(rows, begin, end, block, floors, scores, marks);
  for (int k = 0; k < end - begin; k++) marks[k] &= ~hidden[begin + k];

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
