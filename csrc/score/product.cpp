#include "score/product.hpp"

#include <algorithm>
#include <limits>
#include <memory>

#include "common/isa.hpp"

namespace gofast::score {
namespace {

using Limits = std::numeric_limits<float>;

constexpr size_t kBlockDocuments = 256;   // Enough to use a tile many times once it is in cache,
constexpr size_t kBlockScores = 4 << 20;  // unless their scores would be more than this.
constexpr size_t kBlockPairs = 4096;

size_t parts_of(size_t total, size_t part) { return (total + part - 1) / part; }

const Kernels& chosen_kernels() {
  [[maybe_unused]] const Isa isa = chosen_isa();
#ifdef __x86_64__
  if (isa == Isa::avx512) return avx512::kernels;
  if (isa == Isa::avx2) return avx2::kernels;
#endif
  return baseline::kernels;
}

// What the threads of one call share: the operands, and how the documents are cut into blocks.
struct Product {
  Product(const Index& index, SparseView documents, std::span<const float> intercepts, int threads)
      : index(index), documents(documents), base(index.tiles() * kTile, -Limits::infinity()) {
    std::fill_n(base.begin(), index.targets(), 0.0f);
    std::ranges::copy(intercepts, base.begin());
    const size_t share = parts_of(documents.rows(), threads);
    block_size = std::clamp<size_t>(std::min(kBlockScores / (base.size() + 1), share), 1, kBlockDocuments);
    if (documents.rows() <= 16) block_size = std::max<size_t>(block_size, documents.rows());
  }

  size_t blocks() const { return parts_of(documents.rows(), block_size); }

  const Index& index;
  const SparseView documents;
  const Kernels& kernels = chosen_kernels();
  std::vector<float> base;  // The intercepts, padded with minus infinity.
  size_t block_size;
};

// One thread's scores for a block of documents.
class BlockScorer {
 public:
  explicit BlockScorer(const Product& product)
      : product_(product),
        // With no dense features there is nothing to share, and one row serves every document in turn.
        stride_(product.index.dense.empty() ? 0 : product.base.size()),
        scores_(new (kAlignment) float[product.base.size() + stride_ * (product.block_size - 1)]) {}

  // Calls use(document, padded scores, whether any of its features has a weight) for each, in order.
  template <class Use>
  void score(size_t block, Use use) {
    const size_t first = block * product_.block_size;
    const size_t count = std::min<size_t>(product_.block_size, product_.documents.rows() - first);
    add_dense(first, count);
    for (size_t d = 0; d < count; d++) {
      float* scores = scores_.get() + d * stride_;
      if (stride_ == 0) std::ranges::copy(product_.base, scores);
      const bool weighed = add_sparse(first + d, scores) || starts_[d + 1] > starts_[d];
      use(first + d, scores, weighed);
    }
  }

 private:
  static constexpr std::align_val_t kAlignment{64};
  struct Release {
    void operator()(float* memory) const { operator delete[](memory, kAlignment); }
  };

  void add_dense(size_t first, size_t count) {
    const Index& index = product_.index;
    const SparseView& documents = product_.documents;
    entries_.clear();
    starts_.assign(1, 0);
    for (size_t document = first; document < first + count; document++) {
      for (int64_t i = documents.starts[document]; i < documents.starts[document + 1]; i++) {
        const int32_t slot = index.slots[documents.columns[i]];
        if (slot >= 0 && documents.values[i] != 0) entries_.push_back({slot, documents.values[i]});
      }
      starts_.push_back(entries_.size());
    }
    for (size_t tile = 0; tile * kTile < stride_; tile++) {
      product_.kernels.score_tile(&index.dense[tile * index.tile_size()], &product_.base[tile * kTile],
                                  entries_.data(), starts_.data(), count, &scores_[tile * kTile], stride_);
    }
  }

  bool add_sparse(size_t document, float* __restrict scores) const {
    const SparseView& documents = product_.documents;
    const SparseView& lists = product_.index.sparse;
    bool weighed = false;
    for (int64_t i = documents.starts[document]; i < documents.starts[document + 1]; i++) {
      const float value = documents.values[i];
      const int64_t start = lists.starts[documents.columns[i]], end = lists.starts[documents.columns[i] + 1];
      weighed |= value != 0 && end > start;
#pragma GCC unroll 4
      for (int64_t j = start; j < end; j++) scores[lists.columns[j]] += value * lists.values[j];
    }
    return weighed;
  }

  const Product& product_;
  const size_t stride_;
  std::unique_ptr<float[], Release> scores_;
  std::vector<DenseEntry> entries_;
  std::vector<size_t> starts_;
};

// Picks one document's best targets. Deal the scores into groups: the kth greatest of the groups' maxima is a
// floor that at least k scores reach, and with a few groups for each of k, hardly more do. Only those are
// sorted.
class Selector {
 public:
  Selector(const Kernels& kernels, size_t k, float lowest, std::span<const float> thresholds)
      : kernels_(kernels),
        k_(k),
        lowest_(lowest),
        thresholds_(thresholds),
        maxima_(std::min(parts_of(3 * k + 1, kTile) * kTile, thresholds.size())),
        targets_(new int32_t[thresholds.size()]) {}

  void select(const float* scores, Sparse& best) {
    const size_t count =
        kernels_.collect(scores, thresholds_.data(), thresholds_.size(), floor(scores), targets_.get());
    std::sort(targets_.get(), targets_.get() + count, [&](int32_t a, int32_t b) {
      return scores[a] > scores[b] || (scores[a] == scores[b] && a < b);
    });
    for (size_t rank = 0; rank < count; rank++) {
      const int32_t target = targets_[rank];
      if (rank < k_ || scores[target] >= thresholds_[target]) best.add(target, scores[target]);
    }
  }

 private:
  float floor(const float* scores) {
    if (k_ == 0) return Limits::infinity();
    if (k_ > maxima_.size()) return lowest_;
    kernels_.group_maxima(scores, thresholds_.size(), maxima_.data(), maxima_.size());
    std::ranges::nth_element(maxima_, maxima_.begin() + (k_ - 1), std::greater());
    return std::max(maxima_[k_ - 1], lowest_);
  }

  const Kernels& kernels_;
  const size_t k_;
  const float lowest_;  // The lowest score that a candidate can have.
  const std::span<const float> thresholds_;
  std::vector<float> maxima_;
  std::unique_ptr<int32_t[]> targets_;
};

}  // namespace

Sparse top_k(const Index& index, SparseView documents, size_t k, std::span<const float> intercepts,
             std::span<const float> thresholds, const Run& run) {
  const Product product(index, documents, intercepts, run.threads);
  const float lowest = intercepts.empty() ? Limits::denorm_min() : Limits::lowest();
  std::vector<float> padded(product.base.size(), Limits::infinity());
  std::ranges::transform(thresholds, padded.begin(), [&](float own) { return std::max(own, lowest); });
  std::vector<Sparse> parts(product.blocks());
  run_short_items(parts.size(), run, [&](WorkQueue& queue) {
    BlockScorer scorer(product);
    Selector selector(product.kernels, k, lowest, padded);
    while (const auto block = queue.take()) {
      scorer.score(*block, [&, &best = parts[*block]](size_t, const float* scores, bool weighed) {
        if (weighed) selector.select(scores, best);
        best.end_row();
      });
    }
  });
  return stack(std::move(parts), index.targets());
}

void all_scores(const Index& index, SparseView documents, std::span<const float> intercepts,
                std::span<float> scores, const Run& run) {
  const Product product(index, documents, intercepts, run.threads);
  run_short_items(product.blocks(), run, [&](WorkQueue& queue) {
    BlockScorer scorer(product);
    while (const auto block = queue.take()) {
      scorer.score(*block, [&](size_t document, const float* row, bool) {
        std::copy_n(row, index.targets(), scores.begin() + document * index.targets());
      });
    }
  });
}

std::vector<float> pair_scores(const Index& index, SparseView documents, std::span<const int32_t> rows,
                               std::span<const int32_t> targets, const Run& run) {
  std::vector<float> scores(rows.size());
  run_short_items(parts_of(rows.size(), kBlockPairs), run, [&](WorkQueue& queue) {
    while (const auto block = queue.take()) {
      for (size_t pair = *block * kBlockPairs; pair < std::min((*block + 1) * kBlockPairs, rows.size());
           pair++) {
        float sum = 0;
        for (int64_t i = documents.starts[rows[pair]]; i < documents.starts[rows[pair] + 1]; i++) {
          sum += documents.values[i] * index.weight(documents.columns[i], targets[pair]);
        }
        scores[pair] = sum;
      }
    }
  });
  return scores;
}

Sparse contributions(const Index& index, SparseView documents, std::span<const int32_t> rows,
                     std::span<const int32_t> targets) {
  Sparse terms;
  terms.width = documents.width;
  for (size_t pair = 0; pair < rows.size(); pair++) {
    for (int64_t i = documents.starts[rows[pair]]; i < documents.starts[rows[pair] + 1]; i++) {
      const float term = documents.values[i] * index.weight(documents.columns[i], targets[pair]);
      if (term != 0) terms.add(documents.columns[i], term);
    }
    terms.end_row();
  }
  return terms;
}

}  // namespace gofast::score
