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
// A row is reported unless its score plus that error is under the floor, so none is ever missed. A lane's
// results are the same whatever the other lanes hold.
//
// Only common features are worth a place in the block (coarse.hpp). A rare feature's weight reaches its few
// rows through their postings. Where the matrix has no negative value, a negative weight can only lower a
// score, so the rare features' negative weights are passed over, and what is left still bounds the score from
// above. Only the words of a task's positives have positive weights, so a rare code follows few postings.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "svm/problem.hpp"
#include "svm/sparse_vector.hpp"

namespace gofast::svm {

class Scanner {
 public:
  static constexpr size_t kAll = SIZE_MAX / 8;

  // One task's place in the scan.
  class Lane {
   public:
    // Asks the next scan for the rows with w.x > floor, or about the best `most` of them. `w` must last.
    void ask(const SparseVector& w, float floor, size_t most);
    // Without a scan, finds about `most` rows that score highly by the rarest of the positive weights.
    // Returns false where those say too little.
    bool guess(const SparseVector& w, size_t most);
    // A hidden row is never reported. A lane is handed on with none hidden.
    void hide(int32_t row) { scanner_->hidden_[row] |= bit(); }
    void show(int32_t row) { scanner_->hidden_[row] &= ~bit(); }
    bool is_hidden(int32_t row) const { return scanner_->hidden_[row] & bit(); }

    // What the last scan or guess found.
    std::span<const int32_t> rows() const { return {rows_.data(), count_}; }
    bool is_complete() const { return complete_; }  // Or else only the best were kept.
    float score(size_t hit) const { return scores_[hit] * unit_; }
    float score_of_rank(size_t rank) const;  // The best is 1.

   private:
    friend Scanner;
    uint32_t bit() const { return 1u << number_; }
    void share_out(const SparseVector& w);
    void make_room(size_t hits);
    void add_posted_sums(int32_t begin, int32_t end, int16_t* scores);
    int16_t keep_best(size_t most);

    Scanner* scanner_ = nullptr;
    int number_ = 0;
    const SparseVector* weights_ = nullptr;  // Null unless it has asked.
    int tiers_ = 0;                          // The tiers of features that its weights are seated in,
    size_t seated_ = 0;                      // and how many of its weights those are.
    SparseVector posted_sums_;               // By rows, what its other weights add to the sums.
    size_t next_posted_ = 0;
    float unit_ = 1;
    bool complete_ = true;
    size_t most_ = 0, count_ = 0;
    std::vector<int32_t> rows_;
    std::vector<int16_t> scores_;
  };

  // `lanes` is kLanes or kFewLanes. `dense` has room for the rows, and is all zeros whenever a lane is
  // called.
  Scanner(const Problem& problem, int lanes, float* dense);
  Scanner(const Scanner&) = delete;

  Lane& lane(int number) { return lanes_[number]; }
  // Answers every lane that has asked since the last scan.
  void scan();

 private:
  size_t list_for_postings(const SparseVector& w, size_t begin, size_t end, float floor);
  void follow_postings(const SparseVector& w, float factor);
  void seat(const Lane& lane);
  void scan_rows(int32_t begin, int32_t end, bool is_sample);

  const Problem& problem_;
  const CoarseMatrix& matrix_;
  float* const dense_;
  std::vector<Lane> lanes_;
  std::array<int16_t, kLanes> floors_;
  std::vector<uint32_t> hidden_;  // For each row, a bit for each lane.
  int tiers_ = 0;                 // The most that any lane is seated in.
  Aligned<int16_t> block_;        // Features by lanes. All zeros between scans.
  std::vector<int32_t>
      listed_;  // The places, in a list of weights, of those whose postings will be followed.
};

}  // namespace gofast::svm
