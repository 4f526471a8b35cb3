#include "score/product.hpp"

#include <algorithm>
#include <limits>

#include "score/block_scorer.hpp"

namespace gofast::score {
namespace {

using Limits = std::numeric_limits<float>;

constexpr size_t kBlockPairs = 4096;

// Picks the best targets for a block's documents, a panel at a time. A panel's scores are divided into
// groups. At least k scores reach the kth greatest of the groups' maxima, and with a few times k groups,
// hardly more do. Only those scores are kept and sorted.
class Selector {
 public:
  // `lowest` is the lowest score that a candidate can have. `thresholds` is padded, and none is under it.
  Selector(const Plan& plan, size_t k, float lowest, std::span<const float> thresholds)
      : kernels_(plan.kernels),
        k_(k),
        lowest_(lowest),
        thresholds_(thresholds),
        documents_(plan.block_size),
        maxima_(parts_of(3 * k + 1, kTile) * kTile),
        places_(new int32_t[plan.panel_size]) {}

  void offer(size_t document, size_t first_target, std::span<const float> scores) {
    auto& [floor, candidates] = documents_[document];
    floor = std::max(floor, panel_floor(scores));
    const size_t count =
        kernels_.collect(scores.data(), &thresholds_[first_target], scores.size(), floor, places_.get());
    for (const int32_t place : std::span(places_.get(), count)) {
      candidates.push_back({scores[place], static_cast<int32_t>(first_target + place)});
    }
  }

  // Adds the document's row to `best`, and clears its place for the next block.
  void finish(size_t document, Sparse& best) {
    auto& [floor, candidates] = documents_[document];
    const auto assigned = [&](Candidate c) { return c.score >= thresholds_[c.target]; };
    std::erase_if(candidates, [&, limit = floor](Candidate c) { return c.score < limit && !assigned(c); });
    std::ranges::sort(candidates, [](Candidate a, Candidate b) {
      return a.score > b.score || (a.score == b.score && a.target < b.target);
    });
    for (size_t rank = 0; rank < candidates.size(); rank++) {
      if (rank < k_ || assigned(candidates[rank])) best.add(candidates[rank].target, candidates[rank].score);
    }
    best.end_row();
    candidates.clear();
    floor = Limits::lowest();
  }

 private:
  struct Candidate {
    float score;
    int32_t target;
  };
  struct Found {
    float floor = Limits::lowest();
    std::vector<Candidate> candidates;
  };

  float panel_floor(std::span<const float> scores) {
    const size_t groups = std::min(maxima_.size(), scores.size());
    if (k_ == 0) return Limits::infinity();
    if (k_ > groups) return lowest_;
    kernels_.group_maxima(scores.data(), scores.size(), maxima_.data(), groups);
    std::nth_element(maxima_.begin(), maxima_.begin() + (k_ - 1), maxima_.begin() + groups, std::greater());
    return std::max(maxima_[k_ - 1], lowest_);
  }

  const Kernels& kernels_;
  const size_t k_;
  const float lowest_;
  const std::span<const float> thresholds_;
  std::vector<Found> documents_;
  std::vector<float> maxima_;
  std::unique_ptr<int32_t[]> places_;
};

}  // namespace

Sparse top_k(const Index& index, SparseView documents, size_t k, std::span<const float> intercepts,
             std::span<const float> thresholds, const Run& run) {
  const Plan plan(index, documents, intercepts, run.threads);
  const float lowest = intercepts.empty() ? Limits::denorm_min() : Limits::lowest();
  std::vector<float> padded(plan.base.size(), Limits::infinity());
  std::ranges::transform(thresholds, padded.begin(), [&](float own) { return std::max(own, lowest); });
  std::vector<Sparse> parts(plan.blocks());
  run_workers(parts.size(), run, [&](WorkQueue& queue) {
    BlockScorer scorer(plan);
    Selector selector(plan, k, lowest, padded);
    while (const auto block = queue.take()) {
      const size_t count = scorer.score(*block, [&](size_t document, size_t first_target, auto scores) {
        if (scorer.is_weighed(document)) selector.offer(document, first_target, scores);
      });
      for (size_t document = 0; document < count; document++) selector.finish(document, parts[*block]);
    }
  });
  return stack(std::move(parts), index.targets());
}

void all_scores(const Index& index, SparseView documents, std::span<const float> intercepts,
                std::span<float> scores, const Run& run) {
  const Plan plan(index, documents, intercepts, run.threads);
  const size_t width = index.targets();
  run_workers(plan.blocks(), run, [&](WorkQueue& queue) {
    BlockScorer scorer(plan);
    while (const auto block = queue.take()) {
      scorer.score(*block, [&](size_t document, size_t first_target, auto panel) {
        const size_t row = *block * plan.block_size + document;
        std::copy_n(panel.begin(), std::min(panel.size(), width - first_target),
                    &scores[row * width + first_target]);
      });
    }
  });
}

std::vector<float> pair_scores(const Index& index, SparseView documents, std::span<const int32_t> rows,
                               std::span<const int32_t> targets, const Run& run) {
  std::vector<float> scores(rows.size());
  run_workers(parts_of(rows.size(), kBlockPairs), run, [&](WorkQueue& queue) {
    while (const auto block = queue.take()) {
      const size_t end = std::min((*block + 1) * kBlockPairs, rows.size());
      for (size_t first = *block * kBlockPairs, count; first < end; first += count) {
        const int32_t row = rows[first];  // Consecutive pairs of one row are scored together.
        for (count = 1; count < kSearches && first + count < end && rows[first + count] == row;) count++;
        for (int64_t i = documents.starts[row]; i < documents.starts[row + 1]; i++) {
          float weights[kSearches];
          index.weights(documents.columns[i], targets.subspan(first, count), weights);
          for (size_t j = 0; j < count; j++) scores[first + j] += documents.values[i] * weights[j];
        }
      }
    }
  });
  return scores;
}

Sparse weightiest(const Index& index, SparseView documents, std::span<const int32_t> rows,
                  std::span<const int32_t> targets, size_t most) {
  Sparse best;
  best.width = documents.width;
  std::vector<std::pair<float, int32_t>> terms;  // Negated, so that they sort best first and ties by feature.
  for (size_t pair = 0; pair < rows.size(); pair++) {
    terms.clear();
    for (int64_t i = documents.starts[rows[pair]]; i < documents.starts[rows[pair] + 1]; i++) {
      float weight;
      index.weights(documents.columns[i], targets.subspan(pair, 1), &weight);
      const float term = documents.values[i] * weight;
      if (term > 0) terms.emplace_back(-term, documents.columns[i]);
    }
    const auto kept = std::span(terms).first(std::min(most, terms.size()));
    std::ranges::partial_sort(terms, terms.begin() + kept.size());
    for (const auto& [negated, feature] : kept) best.add(feature, -negated);
    best.end_row();
  }
  return best;
}

}  // namespace gofast::score
