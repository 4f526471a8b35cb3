// Finds, for many tasks in one pass over the matrix, the rows whose scores may exceed each task's floor.
//
// Each task has a lane of a features-by-lanes block of 16-bit weights, so an entry of the matrix costs one
// load, one multiply and one add for all of them. A lane's weights are scaled to a norm of kReach, and each
// row's values to a norm of 2^15 or just under; a product is divided by 2^15 and rounded. For a row of n
// entries, the sum is then within
//
//     n / 2 (products) + sqrt(n) / 2 (weights) + sqrt(n) / 2 (values)
//
// of its exact value, by Cauchy-Schwarz. A last product, with the row's norm, brings all rows to one unit.
// A row is reported unless its score plus that error is under the floor, so none is ever missed. Being
// integers, a lane's results are the same on every instruction set, whatever the other lanes hold.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "svm/problem.hpp"

namespace gofast::svm {

// Writes a row's 16-bit values. `square` is at least their squared norm, and under 0.999.
CoarseRow coarsen(std::span<const float> values, float square, int16_t* coarse);

class Scanner {
 public:
  static constexpr size_t kAll = SIZE_MAX / 4;

  // One task's place in the scan.
  class Lane {
   public:
    // Asks the next scan for the rows with w.x > floor, or about the best `most` of them.
    void ask(const float* w, float floor, size_t most);
    // A hidden row is never reported. A lane is handed on with none hidden.
    void hide(int32_t row) { scanner_->hidden_[row] |= bit(); }
    void show(int32_t row) { scanner_->hidden_[row] &= ~bit(); }
    bool is_hidden(int32_t row) const { return scanner_->hidden_[row] & bit(); }

    // What the last scan found.
    std::span<const int32_t> rows() const { return {rows_.data(), count_}; }
    bool is_complete() const { return complete_; }  // Or else only the best were kept.
    float score(size_t hit) const { return scores_[hit] * unit_; }
    float score_of_rank(size_t rank) const;  // The best is 1.

   private:
    friend Scanner;
    uint32_t bit() const { return 1u << number_; }
    int16_t keep_best(size_t most);

    Scanner* scanner_ = nullptr;
    int number_ = 0;
    float unit_ = 1;
    bool complete_ = true;
    size_t most_ = 0, count_ = 0;
    std::vector<int32_t> rows_;
    std::vector<int16_t> scores_;
  };

  // `lanes` is kLanes or kFewLanes.
  Scanner(const Problem& problem, int lanes);
  Scanner(const Scanner&) = delete;

  Lane& lane(int number) { return lanes_[number]; }
  // Answers every lane that has asked since the last scan.
  void scan();

 private:
  void scan_rows(int32_t begin, int32_t end);

  const Problem& problem_;
  std::vector<Lane> lanes_;
  std::array<int16_t, kLanes> floors_;
  std::vector<uint32_t> hidden_;  // For each row, a bit for each lane.
  Aligned<int16_t> coarse_, block_;
};

}  // namespace gofast::svm
