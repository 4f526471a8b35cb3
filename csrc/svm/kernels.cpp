#include "svm/kernels.hpp"

#include "svm/simd.hpp"

namespace gofast::svm::GOFAST_ISA {
namespace {

constexpr int kFloats = sizeof(Floats) / sizeof(float);
constexpr int kShorts = sizeof(Shorts) / sizeof(int16_t);
constexpr float kUnbounded = 1e30f;

template <class Index>
struct Entries {
  const Index* features;
  const float* values;
  size_t count;

  Entries(const PackedRows& rows, uint32_t begin, uint32_t end)
      : features(static_cast<const Index*>(rows.features) + size_t{begin} * kBlock),
        values(rows.values + size_t{begin} * kBlock),
        count(size_t{end - begin} * kBlock) {}
  Entries(const PackedRows& rows, const Member& member) : Entries(rows, member.begin, member.end) {}

  // Enough for an abstract; the hardware follows a longer row by itself.
  void prefetch() const {
    for (size_t k = 0; k < 96; k += 64 / sizeof(Index)) __builtin_prefetch(features + k);
    for (size_t k = 0; k < 96; k += 64 / sizeof(float)) __builtin_prefetch(values + k);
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
};

// Each visit waits for the one before it. So the scalars are kept in vectors, where choices are no branches
// and the change needs no broadcast, and all that can be is worked out before the product arrives.
template <class Index>
int sweep(const PackedRows& packed, Member* members, int32_t* order, int count, float* w, float* scratch,
          Sweep& state) {
  const PackedRows rows = packed;
  const Sweep given = state;
  Floats8 sum = splat(given.sum), moved{}, worst{},
          squares{};  // `moved` is too small to add to the offset yet.
  int kept = 0;
  for (int k = 0; k < count; k++) {
    const int32_t index = order[k];
    Member& member = members[index];
    Entries<Index>(rows, members[order[k + 4 < count ? k + 4 : k]]).prefetch();
    const Entries<Index> x(rows, member);
    const Floats8 y = splat(member.y), alpha = splat(member.alpha), cap = splat(member.cap);
    const Floats8 step = splat(given.relaxation * member.step);

    moved += given.drift * sum;
    const Floats8 bias = given.offset + moved + (given.stiffness - member.overlap) * sum;
    const Floats8 rest = y * bias + (alpha * member.own - 1);
    const Floats8 product = x.dot(w, [&](size_t at, Floats8 weights) { store(scratch + at, weights); });
    const Floats8 gradient = y * product + rest;
    const Floats8 violation = larger(alpha > 0 ? gradient : 0, alpha < cap ? -gradient : 0);
    member.gradient = gradient[0];
    worst = larger(worst, violation);
    squares += violation * violation;
    order[kept] = index;
    kept += __builtin_fabsf(gradient[0]) - violation[0] <= given.far;
    if (violation[0] <= given.negligible) continue;

    const Floats8 better = smaller(larger((alpha - step * rest) - (step * y) * product, Floats8{}), cap);
    const Floats8 change = better * y - alpha * y;
    member.alpha = better[0];
    x.update(w, change, [&](size_t at) { return load<Floats8>(scratch + at); });
    sum += change;
    moved -= change * member.overlap;
  }
  state.offset += moved[0];
  state.sum = sum[0];
  state.worst = worst[0];
  state.squares = squares[0];
  return kept;
}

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
    Entries<Index>(rows, members[k + 3 < count ? k + 3 : k]).prefetch();
    const float product = dot<Index>(rows, member.begin, member.end, w);
    member.gradient = member.y * (product + intercept) + member.alpha * member.own - 1;
  }
}

template <class Index>
void add(const PackedRows& rows, const Member* members, int count, float factor, float* w) {
  for (int k = 0; k < count; k++) {
    Entries<Index>(rows, members[k + 3 < count ? k + 3 : k]).prefetch();
    const Entries<Index> x(rows, members[k]);
    x.update(w, splat(factor), [&](size_t at) { return gather(w, x.features + at); });
  }
}

float norm(const float* w, size_t width) {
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

void round(const float* w, size_t width, float factor, int16_t* coarse) {
  constexpr float kShift = 0x1.8p23f;  // Adding this leaves the nearest integer in a float's low bits.
  for (size_t j = 0; j < width; j += kFloats) {
    store(coarse + j, __builtin_convertvector(Ints(load<Floats>(w + j) * factor + kShift), HalfShorts));
  }
}

void interleave(const int16_t* coarse, size_t width, int lanes, int16_t* block) {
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

// Scores the rows, and sets in marks[row - begin] the bit of each lane whose floor they may exceed.
template <class Index, class Vector, int kWidth>
void score_rows(const PackedRows& rows, int32_t begin, int32_t end, const int16_t* block,
                const int16_t* floors, int16_t* scores, uint32_t* marks) {
  constexpr int kStep = sizeof(Vector) / sizeof(int16_t), kParts = kWidth / kStep;
  const Index* features = static_cast<const Index*>(rows.features);
  const int16_t* values = rows.coarse_values;
  for (int32_t row = begin; row < end; row++, scores += kLanes) {
    Vector sums[kParts] = {};
    const size_t last = size_t{rows.starts[row + 1]} * kBlock;
    for (size_t k = size_t{rows.starts[row]} * kBlock; k < last; k += kBlock) {
      for (int z = 0; z < kBlock; z++)
        __builtin_prefetch(block + size_t{features[k + kLookAhead + z]} * kWidth);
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
int16_t kth_largest(const int16_t* scores, size_t count, size_t k) {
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

size_t select(const float* w, size_t width, float floor, int32_t* features) {
  size_t count = 0;
#if defined(__AVX512BW__)
  Ints numbers{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  for (size_t j = 0; j < width; j += kFloats, numbers += kFloats) {
    const __mmask16 large = _mm512_cmplt_ps_mask(_mm512_set1_ps(floor), _mm512_abs_ps(load<__m512>(w + j)));
    store(features + count, _mm512_maskz_compress_epi32(large, __m512i(numbers)));
    count += __builtin_popcount(large);
  }
#else
  for (size_t j = 0; j < width; j++) {
    features[count] = j;
    count += __builtin_fabsf(w[j]) > floor;
  }
#endif
  return count;
}

template <class Index>
constexpr Kernels kKernels{sweep<Index>, measure<Index>, dot<Index>,  dot_without<Index>, add<Index>, norm,
                           round,        interleave,     scan<Index>, kth_largest,        select};

}  // namespace

const Kernels& kernels(bool wide) { return wide ? kKernels<uint32_t> : kKernels<uint16_t>; }

}  // namespace gofast::svm::GOFAST_ISA
