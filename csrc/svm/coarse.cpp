#include "svm/coarse.hpp"

#include <algorithm>
#include <cmath>

#include "svm/problem.hpp"

namespace gofast::svm {
namespace {

constexpr int kLargestError = 4000;

// scanner.hpp derives the error. A row that is too long to bound gets one that has it always reported.
CoarseRow facts_of(const Row& row) {
  const float length = (row.end - row.begin) * kBlock, error = length / 2 + std::sqrt(length) + 2;
  if (error > kLargestError) return {0, kIdleFloor - 1};
  const float norm = std::floor(std::sqrt(row.square) * kCoarseOne) + 2;
  return {static_cast<int16_t>(norm), static_cast<int16_t>(error * norm / kCoarseOne + 2)};
}

}  // namespace

// Takes the entries whose features are from `begin` to `end`, padded with zeros to whole blocks.
void CoarseMatrix::Tier::add_row(std::span<const Entry> row, size_t begin, size_t end,
                                 std::vector<Entry>& scratch) {
  size_t count = 0;
  for (const Entry entry : row) {
    scratch[count] = entry;
    count += entry.feature - begin < end - begin;
  }
  std::fill_n(&scratch[count], kBlock, Entry{});
  for (size_t first = 0; first < count; first += kBlock) {
    CoarseBlock& block = blocks.emplace_back();
    for (int k = 0; k < kBlock; k++) {
      block.features[k] = scratch[first + k].feature;
      block.values[k] = scratch[first + k].value;
    }
  }
  starts.push_back(blocks.size());
}

CoarseMatrix::CoarseMatrix(const Problem& problem) {
  const size_t width = problem.shared_features();
  for (size_t feature = 0; feature < width; feature++) {
    if (feature < kTierEnds[1]) tiers_[feature >= kTierEnds[0]].entries += problem.frequency(feature);
    if (feature >= kFirstPosted)
      first_postings_.push_back(first_postings_.back() + problem.frequency(feature));
  }
  for (Tier& tier : tiers_) {
    tier.blocks.reserve(tier.entries / kBlock + std::min<size_t>(problem.rows(), tier.entries) + kLookAhead);
  }
  postings_.resize(first_postings_.back());
  std::vector<size_t> next_postings = first_postings_;

  std::vector<Entry> entries(problem.longest_row()), scratch(entries.size() + kBlock);
  for (int32_t row = 0; row < problem.rows(); row++) {
    facts_.push_back(facts_of(problem.row(row)));
    const float factor = facts_.back().norm ? kCoarseOne * kCoarseOne / facts_.back().norm : 0;
    size_t count = 0, posted = 0;
    problem.for_entries(row, [&](int, uint32_t feature, float value) {
      scratch[posted] =
          entries[count] = {feature, static_cast<int16_t>(value * factor + std::copysign(0.5f, value))};
      count += feature < width;  // Or else it is padding.
      posted += (feature < width) & (feature >= kFirstPosted);
    });
    for (const Entry entry : std::span(scratch).first(posted)) {
      postings_[next_postings[entry.feature - kFirstPosted]++] = {row, entry.value};
    }
    tiers_[0].add_row({entries.data(), count}, 0, kTierEnds[0], scratch);
    if (tiers_[1].entries) tiers_[1].add_row({entries.data(), count}, kTierEnds[0], kTierEnds[1], scratch);
  }
  for (Tier& tier : tiers_) tier.blocks.resize(tier.blocks.size() + kLookAhead);
}

CoarseRows CoarseMatrix::rows() const {
  CoarseRows rows{.facts = facts_.data()};
  for (int tier = 0; tier < kTiers; tier++) {
    rows.starts[tier] = tiers_[tier].starts.data();
    rows.blocks[tier] = tiers_[tier].blocks.data();
  }
  return rows;
}

}  // namespace gofast::svm
