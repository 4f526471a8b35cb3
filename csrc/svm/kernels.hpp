// The solver's inner loops. kernels.cpp is compiled for each instruction set, so it works on plain structs.
#pragma once

#include <cstddef>
#include <cstdint>

namespace gofast::svm {

inline constexpr int kBlock = 8;       // Rows are padded to whole blocks of entries.
inline constexpr int kWidthStep = 16;  // Dense vectors are padded to a multiple of this.
inline constexpr int kLanes = 32;      // Tasks that share a scan.
inline constexpr int kFewLanes = 8;    // The same, when there are no more tasks than this.
inline constexpr int kTiers = 2;       // See coarse.hpp.
inline constexpr int kLookAhead = 8;   // A scan prefetches this many blocks on, into spare ones at the end.
inline constexpr int kScanRows = 256;  // Rows scanned in one call, so that their scores stay in cache.
inline constexpr float kUnbounded = 1e30f;
inline constexpr int16_t kIdleFloor = INT16_MAX;  // No score in a scan exceeds it.
inline constexpr size_t kTakenAtOnce = 2048;      // The most elements that Kernels::take is given.

inline constexpr size_t in_whole_steps(size_t count) {
  return (count + kWidthStep - 1) / kWidthStep * kWidthStep;
}

// What is known of a row besides its entries.
struct Row {
  uint32_t begin, end;  // Its blocks.
  float square;         // |x|^2
  float own;            // The part of that in folded features.
  float overlap;        // x . mean
  float cost;
};

// A row's entries are in its blocks of two parallel arrays.
struct PackedRows {
  const void* features;  // uint16_t where that is wide enough, or else uint32_t.
  const float* values;
  const Row* facts;
};

// The matrix in 16 bits: see coarse.hpp and scanner.hpp.
struct CoarseRow {
  int16_t norm;
  int16_t error;
};

struct CoarseBlock {
  uint16_t features[kBlock];
  int16_t values[kBlock];
};

struct CoarseRows {
  const uint32_t* starts[kTiers] = {};  // In each tier, row i is blocks starts[i] to starts[i + 1].
  const CoarseBlock* blocks[kTiers] = {};
  const CoarseRow* facts;
};

// What a scan knows of its tasks.
struct ScanLanes {
  int count, tiers;
  const int16_t* weights;  // Features by lanes, for so many tiers.
  const int16_t* floors;
  const uint32_t* hidden;  // For each row, a bit for each lane.
};

// How the bias enters the steps: see steps.hpp. Without a bias, all three are zero.
struct Centring {
  float centred;  // 1 with a bias.
  float rho;
  float stiffness;  // rho + |mean|^2

  // These are always inlined, since each instruction set would otherwise bring a copy for the linker to keep.
  [[gnu::always_inline]] float overlap(const Row& row) const { return centred * row.overlap; }
  // |x - mean|^2 + rho, where rounding may have taken the first term under zero.
  [[gnu::always_inline]] float curvature(const Row& row) const {
    const float sum = row.square - 2 * overlap(row) + stiffness, least = rho + 1e-20f;
    return sum > least ? sum : least;
  }
};

// A row of a working set.
struct Member {
  uint32_t begin, end;  // Its blocks.
  float y, alpha, cap;
  float own;       // The squared norm of its folded features.
  float overlap;   // x . mean
  float step;      // 1 / the curvature along its alpha
  float gradient;  // As last seen.
  int32_t row;
};

// One pass of coordinate descent: see steps.hpp for the symbols.
struct Sweep {
  float offset, sum;             // Read, and updated.
  float stiffness;               // rho + |mean|^2
  float drift;                   // The offset moves by drift * sum on every visit.
  float relaxation;              // Steps are stretched by this.
  float negligible;              // A violation of this size or less is not worth an update.
  float far;                     // A row held at a bound by a gradient beyond this leaves the list.
  float worst = 0, squares = 0;  // Of the violations met.
};

// The same, for one of the tasks in lockstep. They all have the first one's stiffness and relaxation.
struct LaneSweep : Sweep {
  float positive_cap, negative_cap;
  float outlier;  // A row with a larger violation is listed for another visit.
  float staying;  // Set to how many of the rows met are still active.
};

// A row, and a bit for each lane that visits it.
struct Visit {
  int32_t row;
  uint32_t lanes;
};

// The state of tasks in lockstep.
struct LaneTables {
  float* w;                  // Features by lanes.
  float* alphas;             // Rows by lanes.
  const uint16_t* positive;  // For each row, a bit for each lane.
  uint16_t* active;          // The same. A visit clears or sets it, by Sweep::far.
  Centring centring;
};

struct Kernels {
  // Visits members[order[0 .. count)], and returns how many stay, at the front of `order`. `scratch` holds
  // the longest row.
  int (*sweep)(const PackedRows& rows, Member* members, int32_t* order, int count, float* w, float* scratch,
               Sweep& state);
  int float_lanes;  // As many as fill a vector register.
  // Makes the visits, and returns how many of them met an outlier. Those are left at the front, each with
  // only the lanes in which it was one. A lane's results are the same from either function.
  using SweepLanes = size_t(const PackedRows& rows, const LaneTables& tables, Visit* visits, size_t count,
                            LaneSweep* states);
  SweepLanes* sweep_all_lanes;
  SweepLanes* sweep_four_lanes;
  // Sets each member's gradient under the model (w, intercept).
  void (*measure)(const PackedRows& rows, Member* members, int count, const float* w, float intercept);
  // w.x for the row of these blocks.
  float (*dot)(const PackedRows& rows, uint32_t begin, uint32_t end, const float* w);
  // The same with w - share * x in place of w, and its entries of size `floor` or less taken as zero.
  float (*dot_without)(const PackedRows& rows, uint32_t begin, uint32_t end, const float* w, float share,
                       float floor);
  // w += alpha y x, for each member.
  void (*add)(const PackedRows& rows, const Member* members, int count, float* w);
  // Lists the elements from `begin` to `end` whose size is over `floor`, and returns their number. It sets
  // all of them to zero. Both lists have room for them all.
  size_t (*take)(float* dense, size_t begin, size_t end, float floor, int32_t* places, float* values);
  // Copies the entries of such a list whose size is over `floor`, with their values times `scale`, and
  // returns their number. Both new lists have room for `count`.
  size_t (*select)(const int32_t* places, const float* values, size_t count, float floor, float scale,
                   int32_t* kept_places, float* kept_values);

  // Scores up to kScanRows rows in every lane, as scores[(row - begin) * kLanes + lane], which on entry holds
  // the postings' share. Lists in `cells`, which has room for four more than all, the places where score +
  // error exceeds the lane's floor and the row is not hidden from the lane. Returns their number.
  int (*scan)(const CoarseRows& rows, int32_t begin, int32_t end, const ScanLanes& lanes, int16_t* scores,
              uint16_t* cells);
  // The k-th largest of the scores, for k from 1 to count.
  int16_t (*kth_largest)(const int16_t* scores, size_t count, size_t k);
};

namespace baseline {
const Kernels& kernels(bool wide);
}
namespace avx2 {
const Kernels& kernels(bool wide);
}
namespace avx512 {
const Kernels& kernels(bool wide);
}

}  // namespace gofast::svm
