// Computing scores, in pieces that suit the caches.
//
// The product is bound by memory, not by arithmetic, so the aim is to read each weight few times. Documents
// go in blocks and targets in panels. For a block and a panel, each dense tile is read once and used by every
// document; then each document adds its lists to its own row of the panel, which fits the first-level cache.
// Where nearly all weights are in lists, a panel is as wide as the second-level cache allows.
#pragma once

#include <functional>
#include <memory>

#include "score/index.hpp"

namespace gofast::score {

inline size_t parts_of(size_t total, size_t part) { return (total + part - 1) / part; }

// What the threads of one call share.
struct Plan {
  Plan(const Index& index, SparseView documents, std::span<const float> intercepts, int threads);

  size_t blocks() const { return parts_of(documents.rows(), block_size); }

  const Index& index;
  const SparseView documents;
  const Kernels& kernels;
  std::vector<float> base;  // The intercepts, padded to whole tiles with minus infinity.
  size_t block_size, panel_size;
};

// One thread's scratch space.
class BlockScorer {
 public:
  // Takes a document's place in the block, and its padded scores for one panel.
  using Use = std::function<void(size_t document, size_t first_target, std::span<const float> scores)>;

  explicit BlockScorer(const Plan& plan);

  // Scores one block, and returns the number of its documents.
  size_t score(size_t block, const Use& use);
  // Whether any target weighs any feature of this document of the current block.
  bool is_weighed(size_t document) const {
    return dense_starts_[document + 1] > dense_starts_[document] ||
           list_starts_[document + 1] > list_starts_[document];
  }

 private:
  // The entries that later panels have yet to add, from the list of one of a document's features.
  struct Cursor {
    int64_t next, end;
    float value;
  };
  static constexpr std::align_val_t kAlignment{64};
  struct Release {
    void operator()(float* memory) const { operator delete[](memory, kAlignment); }
  };

  void sort_features(size_t first, size_t count);
  void add_dense(size_t first_target, size_t size, size_t count);
  void add_lists(size_t document, size_t first_target, size_t size, float* scores);

  const Plan& plan_;
  const size_t stride_;
  std::unique_ptr<float[], Release> scores_;
  std::vector<DenseEntry> dense_;
  std::vector<Cursor> lists_;
  std::vector<size_t> dense_starts_, list_starts_;
};

}  // namespace gofast::score
