// A matrix, prepared once for any number of tasks and threads.
//
// - Features are renumbered, commonest first, so that the weights in use share cache lines. One that occurs
//   in a single row only adds to that row's diagonal, so it is folded away until a solution is written out.
// - Rows are renumbered too: first an even sample, on which a scan sets its floors, then the rest. Each part
//   is sorted by length, which makes the scan's loops predictable. Rows that cost nothing are left out.
// - Values are multiplied by a power of two that brings the longest row's norm to between 1/2 and 1. That is
//   exact, and frees every constant of the solver from the data's units.
#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "common/sparse.hpp"
#include "svm/aligned.hpp"
#include "svm/coarse.hpp"
#include "svm/kernels.hpp"

namespace gofast::svm {

class Problem {
 public:
  static constexpr int kSampleStep = 16;

  // Copies what it needs. `costs` is empty, or has a finite value of 0 or more for each row.
  explicit Problem(SparseView x, std::span<const float> costs = {});

  int32_t rows() const { return static_cast<int32_t>(rows_.size()); }
  int32_t sample_rows() const { return (rows() + kSampleStep - 1) / kSampleStep; }
  const Row& row(int32_t index) const { return rows_[index]; }
  // Calls visit(our number) for each of the caller's rows that is not left out.
  void for_rows(std::span<const int32_t> given, auto visit) const {
    for (const int32_t row : given) {
      if (places_[row] >= 0) visit(places_[row]);
    }
  }
  int32_t given_row(int32_t index) const { return given_rows_[index]; }
  const int32_t* given_features() const { return given_features_.data(); }  // `width` of them.

  // The length of a weight vector. It ends in spare features, which padding points at.
  size_t width() const { return mean_.size(); }
  size_t shared_features() const { return shared_features_; }
  int32_t frequency(size_t feature) const { return frequencies_[feature]; }  // The rows that have it.
  bool has_negative_values() const { return has_negative_values_; }
  size_t longest_row() const { return longest_row_; }
  double mean_length() const { return static_cast<double>(values_.size()) / std::max(rows(), 1); }
  double scale() const { return scale_; }
  double norm_sum() const { return norm_sum_; }
  const Aligned<float>& mean() const { return mean_; }  // Of the rows, without their folded features.
  float mean_square() const { return mean_square_; }    // |mean|^2
  float spread() const { return spread_; }              // The mean of |x - mean|^2.

  const Kernels& kernels() const { return *kernels_; }
  PackedRows packed() const;
  const CoarseMatrix& coarse() const;                   // Made on first use.
  SparseView folded() const { return folded_.view(); }  // By the caller's rows and features.

  // Calls visit(place in its block, feature, value) for the row's entries that are not folded, padding too.
  template <class Visit>
  void for_entries(int32_t index, Visit visit) const {
    const auto walk = [&](const auto& features) {
      for (size_t k = size_t{row(index).begin} * kBlock; k < size_t{row(index).end} * kBlock; k += kBlock) {
        for (int place = 0; place < kBlock; place++) visit(place, features[k + place], values_[k + place]);
      }
    };
    wide_.empty() ? walk(narrow_) : walk(wide_);
  }

 private:
  struct Census;
  void order_rows(const Census& census, std::span<const float> costs);
  std::vector<int32_t> order_features(const Census& census);
  template <class Index>
  void pack(SparseView x, std::span<const int32_t> numbers, Aligned<Index>& features);

  std::vector<Row> rows_;
  std::vector<int32_t> places_, given_rows_, given_features_, frequencies_;
  Aligned<uint16_t> narrow_;
  Aligned<uint32_t> wide_;
  Aligned<float> values_, mean_;
  mutable std::optional<CoarseMatrix> coarse_;
  mutable std::once_flag coarsening_;
  bool has_negative_values_ = false;
  Sparse folded_;
  size_t shared_features_ = 0, longest_row_ = 0;
  double scale_ = 1, norm_sum_ = 0;
  float mean_square_ = 0, spread_ = 0;
  const Kernels* kernels_;
};

}  // namespace gofast::svm
