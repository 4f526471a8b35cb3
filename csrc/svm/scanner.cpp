#include "svm/scanner.hpp"

#include <algorithm>
#include <cmath>

namespace gofast::svm {
namespace {

constexpr float kOne = 32768;
constexpr int kLargestError = 4000;
constexpr float kReach = 24000;  // Leaves room for the error twice: once made, and once added as a bound.
constexpr int16_t kIdle = INT16_MAX;  // A floor that nothing exceeds.

}  // namespace

CoarseRow coarsen(std::span<const float> values, float square, int16_t* coarse) {
  const float length = values.size(), error = length / 2 + std::sqrt(length) + 2;
  if (error > kLargestError) return {0, kIdle - 1};  // Too long to bound, so always reported.
  const float norm = std::floor(std::sqrt(square) * kOne) + 2, factor = kOne * kOne / norm;
  for (const float value : values) {
    *coarse++ = static_cast<int16_t>(value * factor + std::copysign(0.5f, value));
  }
  return {static_cast<int16_t>(norm), static_cast<int16_t>(error * norm / kOne + 2)};
}

void Scanner::Lane::ask(const float* w, float floor, size_t most) {
  const Problem& problem = scanner_->problem_;
  const size_t width = problem.width();
  unit_ = std::max(problem.kernels().norm(w, width), 1e-15f) / kReach;
  problem.kernels().round(w, width, 1 / unit_, &scanner_->coarse_[number_ * width]);
  scanner_->floors_[number_] = std::fmin(std::fmax(std::floor(floor / unit_) - 1, INT16_MIN), kIdle - 2);
  most_ = most;
  complete_ = true;
  count_ = 0;
}

float Scanner::Lane::score_of_rank(size_t rank) const {
  return rank > count_ ? -INFINITY
                       : unit_ * scanner_->problem_.kernels().kth_largest(scores_.data(), count_, rank);
}

// Drops all but the best `most` hits, and returns the lowest score kept.
int16_t Scanner::Lane::keep_best(size_t most) {
  const int16_t lowest = scanner_->problem_.kernels().kth_largest(scores_.data(), count_, most);
  size_t ties =
      most - std::count_if(scores_.data(), scores_.data() + count_, [&](int16_t s) { return s > lowest; });
  size_t kept = 0;
  for (size_t hit = 0, count = count_; hit < count; hit++) {
    const int16_t score = scores_[hit];
    const bool tie = (score == lowest) & (ties > 0);
    rows_[kept] = rows_[hit];
    scores_[kept] = score;
    kept += (score > lowest) | tie;
    ties -= tie;
  }
  count_ = kept;
  complete_ = false;
  return lowest;
}

Scanner::Scanner(const Problem& problem, int lanes)
    : problem_(problem),
      lanes_(lanes),
      hidden_(problem.rows()),
      coarse_(problem.width() * lanes),
      block_(problem.width() * lanes) {
  floors_.fill(kIdle);
  for (int number = 0; number < lanes; number++) {
    lanes_[number].scanner_ = this;
    lanes_[number].number_ = number;
  }
}

void Scanner::scan() {
  problem_.kernels().interleave(coarse_.data(), problem_.width(), lanes_.size(), block_.data());
  // A lane that the sample shows to have too many hits raises its floor for the rest.
  scan_rows(0, problem_.sample_rows());
  for (Lane& lane : lanes_) {
    const size_t enough = lane.most_ * 3 / 2 / Problem::kSampleStep + 4;
    int16_t& floor = floors_[lane.number_];
    if (floor != kIdle && lane.count_ > enough) floor = std::max(floor, lane.keep_best(enough));
  }
  scan_rows(problem_.sample_rows(), problem_.rows());
  for (Lane& lane : lanes_) {
    if (lane.count_ > lane.most_) lane.keep_best(lane.most_);
  }
  floors_.fill(kIdle);
}

void Scanner::scan_rows(int32_t begin, int32_t end) {
  alignas(64) int16_t scores[kScanRows * kLanes];
  uint16_t cells[kScanRows * kLanes + 4];
  const PackedRows rows = problem_.packed();
  for (int64_t first = begin; first < end; first += kScanRows) {
    for (Lane& lane : lanes_) {
      if (lane.rows_.size() > lane.count_ + kScanRows) continue;
      lane.rows_.resize(2 * (lane.count_ + kScanRows));
      lane.scores_.resize(lane.rows_.size());
    }
    const int count =
        problem_.kernels().scan(rows, first, std::min<int64_t>(first + kScanRows, end), block_.data(),
                                lanes_.size(), floors_.data(), hidden_.data(), scores, cells);
    for (const uint16_t cell : std::span(cells, count)) {
      Lane& lane = lanes_[cell % kLanes];
      lane.rows_[lane.count_] = first + cell / kLanes;
      lane.scores_[lane.count_++] = scores[cell];
    }
  }
}

}  // namespace gofast::svm
