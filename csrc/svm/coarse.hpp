// The matrix in 16 bits, laid out for the scan (scanner.hpp).
//
// The commonest features make two tiers, each stored by rows. All but the very commonest are also stored by
// columns, as postings.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "svm/aligned.hpp"
#include "svm/kernels.hpp"

namespace gofast::svm {

class Problem;

// Where each tier's features end. The first tier's weights, in all the lanes, stay in the second-level cache.
inline constexpr std::array<size_t, kTiers> kTierEnds{4096, 65536};
inline constexpr size_t kFirstPosted = 1024;
inline constexpr float kCoarseOne = 32768;

struct [[gnu::packed]] Posting {
  int32_t row;
  int16_t value;
};

class CoarseMatrix {
 public:
  explicit CoarseMatrix(const Problem& problem);

  CoarseRows rows() const;
  std::span<const Posting> postings(size_t feature) const {
    const size_t* first = &first_postings_[feature - kFirstPosted];
    return std::span(postings_).subspan(first[0], first[1] - first[0]);
  }
  size_t entries(int tier) const { return tiers_[tier].entries; }

 private:
  struct Entry {
    uint32_t feature;
    int16_t value;
  };
  struct Tier {
    void add_row(std::span<const Entry> row, size_t begin, size_t end, std::vector<Entry>& scratch);

    size_t entries = 0;
    std::vector<uint32_t> starts{0};
    Aligned<CoarseBlock> blocks;
  };

  std::array<Tier, kTiers> tiers_;
  std::vector<CoarseRow> facts_;
  std::vector<size_t> first_postings_{0};
  Aligned<Posting> postings_;
};

}  // namespace gofast::svm
