#include "score/block_scorer.hpp"

#include <algorithm>
#include <limits>

#include "common/isa.hpp"

namespace gofast::score {
namespace {

constexpr size_t kBlockDocuments = 1024, kPanelTiles = 64;
// Where the sparse lists do most of the work, each panel boundary within a list costs a cache miss. So panels
// are then wide, and blocks are small enough for their scores to stay in cache.
constexpr size_t kListBlockDocuments = 8, kListPanelTiles = 1024;
constexpr size_t kFewDenseFeatures = 128;
constexpr size_t kFewDocuments = 16;  // Too few to start another thread for.
constexpr int64_t kFetchedEntries = 128;

bool is_mostly_lists(const Index& index) {
  return index.tile_size() <= kFewDenseFeatures * kTile && index.dense.size() <= index.sparse.values.size();
}

const Kernels& chosen_kernels() {
  [[maybe_unused]] const Isa isa = chosen_isa();
#ifdef __x86_64__
  if (isa == Isa::avx512) return avx512::kernels;
  if (isa == Isa::avx2) return avx2::kernels;
#endif
  return baseline::kernels;
}

// The size of equal parts that are no larger than `largest`, and whose number is a multiple of `multiple`.
size_t even_part(size_t total, size_t largest, size_t multiple) {
  return total ? parts_of(total, parts_of(total, largest * multiple) * multiple) : 1;
}

}  // namespace

Plan::Plan(const Index& index, SparseView documents, std::span<const float> intercepts, int threads)
    : index(index),
      documents(documents),
      kernels(chosen_kernels()),
      base(index.tiles() * kTile, -std::numeric_limits<float>::infinity()),
      block_size(even_part(documents.rows(), is_mostly_lists(index) ? kListBlockDocuments : kBlockDocuments,
                           std::min<size_t>(threads, parts_of(documents.rows(), kFewDocuments)))),
      panel_size(kTile *
                 even_part(index.tiles(), is_mostly_lists(index) ? kListPanelTiles : kPanelTiles, 1)) {
  std::fill_n(base.begin(), index.targets(), 0.0f);
  std::ranges::copy(intercepts, base.begin());
}

// The extra line keeps the rows from sharing cache sets when a panel's size is a power of two.
BlockScorer::BlockScorer(const Plan& plan)
    : plan_(plan),
      stride_(plan.index.dense.empty() ? 0 : plan.panel_size + kLine),
      scores_(new (kAlignment) float[plan.panel_size + stride_ * (plan.block_size - 1)]) {}

size_t BlockScorer::score(size_t block, const Use& use) {
  const size_t first = block * plan_.block_size;
  const size_t count = std::min<size_t>(plan_.block_size, plan_.documents.rows() - first);
  sort_features(first, count);
  for (size_t first_target = 0; first_target < plan_.base.size(); first_target += plan_.panel_size) {
    const size_t size = std::min(plan_.panel_size, plan_.base.size() - first_target);
    if (stride_) add_dense(first_target, size, count);
    for (size_t document = 0; document < count; document++) {
      float* scores = &scores_[document * stride_];
      if (!stride_) std::copy_n(&plan_.base[first_target], size, scores);
      add_lists(document, first_target, size, scores);
      use(document, first_target, {scores, size});
    }
  }
  return count;
}

void BlockScorer::sort_features(size_t first, size_t count) {
  const SparseView& documents = plan_.documents;
  const Index& index = plan_.index;
  dense_.clear();
  lists_.clear();
  dense_starts_.assign(1, 0);
  list_starts_.assign(1, 0);
  for (size_t document = first; document < first + count; document++) {
    for (int64_t i = documents.starts[document]; i < documents.starts[document + 1]; i++) {
      const int32_t feature = documents.columns[i];
      const float value = documents.values[i];
      if (value == 0) continue;
      if (index.slots[feature] >= 0) {
        dense_.push_back({index.slots[feature], value});
      } else if (index.sparse.starts[feature + 1] > index.sparse.starts[feature]) {
        lists_.push_back({index.sparse.starts[feature], index.sparse.starts[feature + 1], value});
      }
    }
    dense_starts_.push_back(dense_.size());
    list_starts_.push_back(lists_.size());
  }
  // An empty extra entry lets the last document prefetch for a next one.
  list_starts_.push_back(lists_.size());
}

void BlockScorer::add_dense(size_t first_target, size_t size, size_t count) {
  const size_t tile_size = plan_.index.tile_size();
  // Fetching the whole of the next tile in order pays when the block will use most of it.
  const size_t ahead = dense_.size() * kLine >= tile_size ? tile_size : 0;
  for (size_t place = 0; place < size; place += kTile) {
    const float* tile = &plan_.index.dense[(first_target + place) / kTile * tile_size];
    plan_.kernels.score_tile(tile, &plan_.base[first_target + place], dense_.data(), dense_starts_.data(),
                             count, &scores_[place], stride_, tile + tile_size,
                             place + kTile < size ? ahead : 0);
  }
}

void BlockScorer::add_lists(size_t document, size_t first_target, size_t size, float* __restrict scores) {
  const int32_t* targets = plan_.index.sparse.columns.data();
  const float* weights = plan_.index.sparse.values.data();
  // Lists are short and far apart, so the processor's own prefetching starts too late for them.
  for (size_t i = list_starts_[document + 1]; i < list_starts_[document + 2]; i++) {
    for (int64_t j = lists_[i].next; j < std::min(lists_[i].end, lists_[i].next + kFetchedEntries);
         j += kLine) {
      __builtin_prefetch(targets + j, 0, 2);
      __builtin_prefetch(weights + j, 0, 2);
    }
  }
  for (size_t i = list_starts_[document]; i < list_starts_[document + 1]; i++) {
    auto [next, end, value] = lists_[i];
    for (; next < end && targets[next] - first_target < size; next++) {
      scores[targets[next] - first_target] += value * weights[next];
    }
    lists_[i].next = next;
  }
}

}  // namespace gofast::score
