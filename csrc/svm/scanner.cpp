#include "svm/scanner.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

namespace gofast::svm {
namespace {

constexpr float kReach = 24000;  // Leaves room for the error twice: once made, and once added as a bound.

// These decide only how fast the rows are found.
//
// The second tier is left to the postings if the positive weights reach under this share of its entries.
constexpr float kPostedShare = 0.015;
// A guess follows so many postings for each row of the matrix, and needs this share of the weights' square.
constexpr float kGuessPostings = 0.14, kGuessShare = 0.14;

// Adding this constant leaves the nearest integer in a float's low bits.
int16_t rounded(float x) { return static_cast<int16_t>(std::bit_cast<int32_t>(x + 0x1.8p23f)); }

// How many hits to keep from the sample, so that the floor which they set lets through `most` of all the
// rows.
size_t share_of_sample(size_t most) { return most * 3 / 2 / Problem::kSampleStep + 4; }

}  // namespace

void Scanner::Lane::ask(const SparseVector& w, float floor, size_t most) {
  share_out(w);
  posted_sums_.clear();
  if (!scanner_->listed_.empty()) {
    const Problem& problem = scanner_->problem_;
    scanner_->follow_postings(w, 1 / unit_);
    posted_sums_.take(problem.kernels(), scanner_->dense_, 0, in_whole_steps(problem.rows()), 0.5);
  }
  scanner_->floors_[number_] = std::fmin(std::fmax(std::floor(floor / unit_) - 1, INT16_MIN), kIdleFloor - 2);
  weights_ = &w;
  most_ = most;
  complete_ = true;
  count_ = next_posted_ = 0;
}

// Chooses the weights that are seated in the lane, lists the others that count, and sets the unit.
void Scanner::Lane::share_out(const SparseVector& w) {
  const Problem& problem = scanner_->problem_;
  const auto values = w.values();
  const auto square = [&](size_t begin, size_t end) {
    return std::transform_reduce(values.begin() + begin, values.begin() + end, values.begin() + begin, 0.f);
  };
  const size_t end = w.count_before(problem.shared_features());
  const size_t first_end = std::min(w.count_before(kTierEnds[0]), end);
  const size_t second_end = std::min(w.count_before(kTierEnds[1]), end);
  float total = square(0, first_end);
  // A smaller weight would be rounded to zero.
  const float floor = problem.has_negative_values() ? -INFINITY : std::sqrt(total) / kReach / 2;

  // The lanes' sums are kept until the scan, so in a tall matrix their memory is the limit.
  const float most_postings =
      std::min<float>(kPostedShare * scanner_->matrix_.entries(1), 32'000 + problem.rows() / 64);
  scanner_->listed_.clear();
  const bool posted = scanner_->list_for_postings(w, first_end, second_end, floor) <= most_postings;
  if (!posted) {
    scanner_->listed_.clear();
    total += square(first_end, second_end);
  }
  tiers_ = posted ? 1 : 2;
  seated_ = posted ? first_end : second_end;
  scanner_->list_for_postings(w, second_end, end, floor);
  for (const int32_t k : scanner_->listed_) total += values[k] * values[k];
  unit_ = std::max(std::sqrt(total), 1e-15f) / kReach;
}

bool Scanner::Lane::guess(const SparseVector& w, size_t most) {
  const Problem& problem = scanner_->problem_;
  float whole = 0, square = 0, postings = 0;
  scanner_->listed_.clear();
  for (size_t k = w.count_before(problem.shared_features()); k--;) {
    const float weight = std::max(w.values()[k], 0.f);
    const size_t feature = w.places()[k];
    whole += weight * weight;
    if (weight == 0 || feature < kFirstPosted || postings > kGuessPostings * problem.rows()) continue;
    scanner_->listed_.push_back(k);
    square += weight * weight;
    postings += problem.frequency(feature);
  }
  if (square <= kGuessShare * whole + 1e-30f) return false;
  scanner_->follow_postings(w, kReach / std::sqrt(square));

  const auto collect = [&](size_t begin, size_t end, float floor, size_t enough) {
    posted_sums_.take(problem.kernels(), scanner_->dense_, begin, end, floor);
    make_room(posted_sums_.size());
    for (size_t k = 0; k < posted_sums_.size(); k++) {
      rows_[count_] = posted_sums_.places()[k];
      scores_[count_] = rounded(posted_sums_.values()[k]);
      count_ += !is_hidden(rows_[count_]);
    }
    return count_ > enough ? std::max<float>(keep_best(enough), 0) : 0;
  };
  const size_t sample = in_whole_steps(problem.sample_rows());
  count_ = 0;
  collect(sample, in_whole_steps(problem.rows()), collect(0, sample, 0, share_of_sample(most)), most);
  return count_ > most / 2;
}

float Scanner::Lane::score_of_rank(size_t rank) const {
  return rank > count_ ? -INFINITY
                       : unit_ * scanner_->problem_.kernels().kth_largest(scores_.data(), count_, rank);
}

void Scanner::Lane::make_room(size_t hits) {
  if (rows_.size() >= count_ + hits) return;
  rows_.resize((count_ + hits) * 5 / 4);
  scores_.resize(rows_.size());
}

// `scores` is these rows by kLanes.
void Scanner::Lane::add_posted_sums(int32_t begin, int32_t end, int16_t* scores) {
  const auto rows = posted_sums_.places();
  const auto sums = posted_sums_.values();
  size_t next = next_posted_;
  for (; next < rows.size() && rows[next] < end; next++) {
    scores[(rows[next] - begin) * kLanes + number_] = rounded(sums[next]);
  }
  next_posted_ = next;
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

Scanner::Scanner(const Problem& problem, int lanes, float* dense)
    : problem_(problem),
      matrix_(problem.coarse()),
      dense_(dense),
      lanes_(lanes),
      hidden_(problem.rows()),
      block_(std::min(problem.width(), kTierEnds.back()) * lanes) {
  floors_.fill(kIdleFloor);
  for (int number = 0; number < lanes; number++) {
    lanes_[number].scanner_ = this;
    lanes_[number].number_ = number;
  }
}

// Lists the places from `begin` to `end` whose weights are over `floor`, and returns their number of
// postings.
size_t Scanner::list_for_postings(const SparseVector& w, size_t begin, size_t end, float floor) {
  const size_t first = listed_.size();
  size_t count = first, postings = 0;
  listed_.resize(first + end - begin);
  for (size_t k = begin; k < end; k++) {
    listed_[count] = k;
    count += w.values()[k] > floor;
  }
  listed_.resize(count);
  for (const int32_t k : std::span(listed_).subspan(first)) postings += problem_.frequency(w.places()[k]);
  return postings;
}

// Leaves in dense_ each row's sum over the listed weights, which are multiplied by `factor`.
void Scanner::follow_postings(const SparseVector& w, float factor) {
  for (const int32_t k : listed_) __builtin_prefetch(matrix_.postings(w.places()[k]).data());
  for (const int32_t k : listed_) {
    const float weight = w.values()[k] * factor / kCoarseOne;
    for (const Posting posting : matrix_.postings(w.places()[k]))
      dense_[posting.row] += weight * posting.value;
  }
}

void Scanner::seat(const Lane& lane) {
  const auto features = lane.weights_->places().first(lane.seated_);
  const auto weights = lane.weights_->values();
  const float factor = 1 / lane.unit_;
  int16_t* const column = &block_[lane.number_];
  const size_t stride = lanes_.size();
  for (size_t k = 0; k < features.size(); k++) column[features[k] * stride] = rounded(weights[k] * factor);
  tiers_ = std::max(tiers_, lane.tiers_);
}

void Scanner::scan() {
  tiers_ = 1;
  for (const Lane& lane : lanes_) {
    if (lane.weights_) seat(lane);
  }
  scan_rows(0, problem_.sample_rows(), true);
  scan_rows(problem_.sample_rows(), problem_.rows(), false);
  for (Lane& lane : lanes_) lane.weights_ = nullptr;
  floors_.fill(kIdleFloor);
  std::fill_n(block_.begin(), std::min(block_.size(), kTierEnds[tiers_ - 1] * lanes_.size()), 0);
}

// A lane that has too many hits raises its floor. The sample comes first, so that it does so early.
void Scanner::scan_rows(int32_t begin, int32_t end, bool is_sample) {
  const auto limit_hits = [&](Lane& lane, size_t excess) {
    const size_t enough = is_sample ? share_of_sample(lane.most_) : lane.most_;
    int16_t& floor = floors_[lane.number_];
    if (lane.weights_ && lane.count_ > enough * excess) floor = std::max(floor, lane.keep_best(enough));
  };
  const ScanLanes lanes{static_cast<int>(lanes_.size()), tiers_, block_.data(), floors_.data(),
                        hidden_.data()};
  uint16_t cells[kScanRows * kLanes + 4];
  for (int64_t first = begin; first < end; first += kScanRows) {
    const int32_t last = std::min<int64_t>(first + kScanRows, end);
    alignas(64) int16_t scores[kScanRows * kLanes] = {};
    for (Lane& lane : lanes_) {
      if (!lane.weights_) continue;
      limit_hits(lane, is_sample ? 8 : 2);
      lane.make_room(kScanRows);
      lane.add_posted_sums(first, last, scores);
    }
    const int count = problem_.kernels().scan(matrix_.rows(), first, last, lanes, scores, cells);
    for (const uint16_t cell : std::span(cells, count)) {
      Lane& lane = lanes_[cell % kLanes];
      lane.rows_[lane.count_] = first + cell / kLanes;
      lane.scores_[lane.count_++] = scores[cell];
    }
  }
  for (Lane& lane : lanes_) limit_hits(lane, 1);
}

}  // namespace gofast::svm
