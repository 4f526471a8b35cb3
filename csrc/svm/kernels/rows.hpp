// Products and updates of weights with the packed rows.
#pragma once

#include "svm/kernels.hpp"
#include "svm/kernels/simd.hpp"

namespace gofast::svm::GOFAST_ISA {

template <class Index>
struct Entries {
  const Index* features;
  const float* values;
  size_t count;

  Entries(const PackedRows& rows, uint32_t begin, uint32_t end)
      : features(static_cast<const Index*>(rows.features) + size_t{begin} * kBlock),
        values(rows.values + size_t{begin} * kBlock),
        count(size_t{end - begin} * kBlock) {}
  Entries(const PackedRows& rows, const auto& row) : Entries(rows, row.begin, row.end) {}

  // Enough for an abstract. Unless these are inlined, the compiler drops them as having no effect.
  [[gnu::always_inline]] void prefetch_start() const { prefetch_stretch(0, 96); }
  [[gnu::always_inline]] void prefetch() const {
    prefetch_start();
    for (size_t k = 96; k < count; k += 32) prefetch_stretch(k, 32);
  }
  [[gnu::always_inline]] void prefetch_stretch(size_t first, size_t length) const {
    for (size_t k = 0; k < length; k += 64 / sizeof(Index)) __builtin_prefetch(features + first + k);
    for (size_t k = 0; k < length; k += 64 / sizeof(float)) __builtin_prefetch(values + first + k);
  }

  // w.x, in every element. Hands each block's gathered weights to keep(k, weights), so that an update need
  // not gather them again.
  template <class Keep>
  Floats8 dot(const float* w, Keep keep) const {
    Floats8 sum{};
    for (size_t k = count; k;) {
      k -= kBlock;
      const Floats8 weights = gather(w, features + k);
      keep(k, weights);
      sum += weights * load<Floats8>(values + k);
    }
    return total(sum);
  }

  // w = before(k) + factor * x
  template <class Before>
  void update(float* w, Floats8 factor, Before before) const {
    for (size_t k = 0; k < count; k += kBlock) {
      const Floats8 weights = before(k) + factor * load<Floats8>(values + k);
      for (int z = 0; z < kBlock; z++) w[features[k + z]] = weights[z];
    }
  }

  // The same two, where each feature has a vector of weights.
  template <class Vector>
  Vector dot_lanes(const Vector* w) const {
    Vector sums[4] = {};
    for (size_t k = 0; k < count; k += kBlock) {
      for (int z = 0; z < kBlock; z++) sums[z % 4] += w[features[k + z]] * values[k + z];
    }
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
  }

  template <class Vector>
  void update_lanes(Vector* w, Vector factor) const {
    for (size_t k = 0; k < count; k += kBlock) {
      for (int z = 0; z < kBlock; z++) w[features[k + z]] += factor * values[k + z];
    }
  }
};

template <class Index>
float dot(const PackedRows& rows, uint32_t begin, uint32_t end, const float* w) {
  return Entries<Index>(rows, begin, end).dot(w, [](size_t, Floats8) {})[0];
}

template <class Index>
float dot_without(const PackedRows& rows, uint32_t begin, uint32_t end, const float* w, float share,
                  float floor) {
  const Entries<Index> x(rows, begin, end);
  Floats8 sum{};
  for (size_t k = 0; k < x.count; k += kBlock) {
    const Floats8 values = load<Floats8>(x.values + k), weights = gather(w, x.features + k) - share * values;
    sum += weights * weights > floor * floor ? weights * values : 0;
  }
  return total(sum)[0];
}

template <class Index>
void measure(const PackedRows& rows, Member* members, int count, const float* w, float intercept) {
  for (int k = 0; k < count; k++) {
    Member& member = members[k];
    Entries<Index>(rows, members[k + 6 < count ? k + 6 : k]).prefetch();
    const float product = dot<Index>(rows, member.begin, member.end, w);
    member.gradient = member.y * (product + intercept) + member.alpha * member.own - 1;
  }
}

template <class Index>
void add(const PackedRows& rows, const Member* members, int count, float* w) {
  for (int k = 0; k < count; k++) {
    Entries<Index>(rows, members[k + 3 < count ? k + 3 : k]).prefetch();
    const Entries<Index> x(rows, members[k]);
    x.update(w, splat(members[k].alpha * members[k].y),
             [&](size_t at) { return gather(w, x.features + at); });
  }
}

// Writes the places and the scaled values of the elements whose size is over `floor`, and returns their
// number. It may write a whole vector of each.
inline size_t keep_large(Ints places, Floats values, float floor, float scale, int32_t* kept_places,
                         float* kept_values) {
#if defined(__AVX512BW__)
  const uint32_t large = above(larger(values, -values), Floats{} + floor);
  store(kept_places, _mm512_maskz_compress_epi32(large, __m512i(places)));
  store(kept_values, _mm512_maskz_compress_ps(large, values * scale));
  return __builtin_popcount(large);
#else
  size_t kept = 0;
  for (int k = 0; k < kFloats; k++) {
    kept_places[kept] = places[k];
    kept_values[kept] = values[k] * scale;
    kept += __builtin_fabsf(values[k]) > floor;
  }
  return kept;
#endif
}

inline size_t take(float* dense, size_t begin, size_t end, float floor, int32_t* places, float* values) {
  int32_t in_use[kTakenAtOnce / kFloats];  // Most vectors are all zeros, but too irregularly for a branch.
  size_t vectors = 0, count = 0;
  for (size_t j = begin; j < end; j += kFloats) {
    in_use[vectors] = j;
    vectors += any_bit(load<Ints>(dense + j));
  }
  Ints offsets;
  for (int k = 0; k < kFloats; k++) offsets[k] = k;
  for (size_t vector = 0; vector < vectors; vector++) {
    const int32_t first = in_use[vector];
    count +=
        keep_large(offsets + first, load<Floats>(dense + first), floor, 1, places + count, values + count);
    store(dense + first, Floats{});
  }
  return count;
}

inline size_t select(const int32_t* places, const float* values, size_t count, float floor, float scale,
                     int32_t* kept_places, float* kept_values) {
  size_t kept = 0, k = 0;
  for (; k + kFloats <= count; k += kFloats) {
    kept += keep_large(load<Ints>(places + k), load<Floats>(values + k), floor, scale, kept_places + kept,
                       kept_values + kept);
  }
  for (; k < count; k++) {
    kept_places[kept] = places[k];
    kept_values[kept] = values[k] * scale;
    kept += __builtin_fabsf(values[k]) > floor;
  }
  return kept;
}

}  // namespace gofast::svm::GOFAST_ISA
