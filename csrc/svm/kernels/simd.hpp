// Vector types, and the few operations that the compiler's vector extensions lack. Only for kernels.cpp.
#pragma once

#include <cstdint>

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__ARM_NEON)
#include <arm_neon.h>
#endif

namespace gofast::svm::GOFAST_ISA {

#if defined(__AVX512BW__)
inline constexpr int kVectorBytes = 64;
#elif defined(__AVX2__)
inline constexpr int kVectorBytes = 32;
#else
inline constexpr int kVectorBytes = 16;
#endif

typedef float Floats __attribute__((vector_size(kVectorBytes)));
typedef float Floats4 __attribute__((vector_size(16)));
typedef float Floats8 __attribute__((vector_size(32)));
typedef int32_t Ints __attribute__((vector_size(kVectorBytes)));
typedef int16_t Shorts __attribute__((vector_size(kVectorBytes)));
typedef int16_t HalfShorts __attribute__((vector_size(kVectorBytes / 2)));
typedef int16_t Shorts8 __attribute__((vector_size(16)));

inline constexpr int kFloats = sizeof(Floats) / sizeof(float);
inline constexpr int kShorts = sizeof(Shorts) / sizeof(int16_t);

template <class Vector>
inline Vector load(const void* from) {
  Vector vector;
  __builtin_memcpy(&vector, from, sizeof vector);
  return vector;
}

template <class Vector>
inline void store(void* to, Vector vector) {
  __builtin_memcpy(to, &vector, sizeof vector);
}

// The sum of the eight, in each of them.
inline Floats8 total(Floats8 v) {
  v += __builtin_shufflevector(v, v, 4, 5, 6, 7, 0, 1, 2, 3);
  v += __builtin_shufflevector(v, v, 2, 3, 0, 1, 6, 7, 4, 5);
  return v + __builtin_shufflevector(v, v, 1, 0, 3, 2, 5, 4, 7, 6);
}

// Eight loads beat the hardware's gather.
template <class Index>
inline Floats8 gather(const float* w, const Index* at) {
#if defined(__AVX2__)
  const auto pair = [&](int k) {
    return _mm256_blend_ps(_mm256_broadcast_ss(w + at[k]), _mm256_broadcast_ss(w + at[k + 1]), 0xaa);
  };
  return _mm256_blend_ps(_mm256_blend_ps(pair(0), pair(2), 0xcc), _mm256_blend_ps(pair(4), pair(6), 0xcc),
                         0xf0);
#else
  return Floats8{w[at[0]], w[at[1]], w[at[2]], w[at[3]], w[at[4]], w[at[5]], w[at[6]], w[at[7]]};
#endif
}

inline Floats8 splat(float x) { return Floats8{x, x, x, x, x, x, x, x}; }

inline auto smaller(auto a, auto b) { return a < b ? a : b; }
inline auto larger(auto a, auto b) { return a > b ? a : b; }
#if defined(__AVX2__)  // Left to itself, the compiler compares and blends.
inline Floats8 smaller(Floats8 a, Floats8 b) { return _mm256_min_ps(a, b); }
inline Floats8 larger(Floats8 a, Floats8 b) { return _mm256_max_ps(a, b); }
#endif

// A condition for a Vector, true in element k where bit k is set.
template <class Vector>
inline auto lanes_in(int32_t bits) {
  decltype(Vector{} > 0) each;
  for (size_t k = 0; k < sizeof each / sizeof bits; k++) each[k] = 1 << k;
  return (each & bits) != 0;
}

// above(a, b) has bit k set where a[k] > b[k].
#if defined(__x86_64__)
inline uint32_t above(Floats4 a, Floats4 b) { return _mm_movemask_ps(__m128(a > b)); }
#else
inline uint32_t above(Floats4 a, Floats4 b) {
  const auto bits = (a > b) & decltype(a > b){1, 2, 4, 8};
  return bits[0] + bits[1] + bits[2] + bits[3];
}
#endif
#if defined(__AVX512BW__)
inline uint32_t above(Floats a, Floats b) { return _mm512_cmp_ps_mask(a, b, _CMP_GT_OQ); }
#elif defined(__AVX2__)
inline uint32_t above(Floats a, Floats b) { return _mm256_movemask_ps(__m256(a > b)); }
#endif

inline bool any_bit(Ints v) {
#if defined(__AVX512BW__)
  return _mm512_test_epi32_mask(__m512i(v), __m512i(v));
#elif defined(__AVX2__)
  return !_mm256_testz_si256(__m256i(v), __m256i(v));
#else
  return v[0] | v[1] | v[2] | v[3];
#endif
}

// multiply(a, b) is a b / 2^15, rounded.
#if defined(__x86_64__)
inline Shorts8 multiply(Shorts8 a, Shorts8 b) {
#if defined(__SSSE3__)
  return Shorts8(_mm_mulhrs_epi16(__m128i(a), __m128i(b)));
#else
  const __m128i high = _mm_mulhi_epi16(__m128i(a), __m128i(b)), low = _mm_mullo_epi16(__m128i(a), __m128i(b));
  return Shorts8(_mm_add_epi16(_mm_slli_epi16(high, 1), _mm_avg_epu16(_mm_srli_epi16(low, 14), __m128i{})));
#endif
}
inline uint32_t above(Shorts8 a, Shorts8 b) {
  return _mm_movemask_epi8(_mm_packs_epi16(__m128i(a > b), __m128i{}));
}
#else
inline Shorts8 multiply(Shorts8 a, Shorts8 b) {
#if defined(__ARM_NEON)
  return vqrdmulhq_s16(a, b);
#else
  for (int k = 0; k < 8; k++) a[k] = (a[k] * b[k] + 0x4000) >> 15;
  return a;
#endif
}
inline uint32_t above(Shorts8 a, Shorts8 b) {
  const Shorts8 bits = (a > b) & Shorts8{1, 2, 4, 8, 16, 32, 64, 128};
  uint32_t mask = 0;
  for (int k = 0; k < 8; k++) mask += bits[k];
  return mask;
}
#endif

#if defined(__AVX512BW__)
inline Shorts multiply(Shorts a, Shorts b) { return Shorts(_mm512_mulhrs_epi16(__m512i(a), __m512i(b))); }
inline uint32_t above(Shorts a, Shorts b) { return _mm512_cmpgt_epi16_mask(__m512i(a), __m512i(b)); }
#elif defined(__AVX2__)
inline Shorts multiply(Shorts a, Shorts b) { return Shorts(_mm256_mulhrs_epi16(__m256i(a), __m256i(b))); }
inline uint32_t above(Shorts a, Shorts b) {
  const __m256i wide = __m256i(a > b);
  return _mm_movemask_epi8(_mm_packs_epi16(_mm256_castsi256_si128(wide), _mm256_extracti128_si256(wide, 1)));
}
#endif

}  // namespace gofast::svm::GOFAST_ISA
