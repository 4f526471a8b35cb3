// The product of documents and an index: score = intercept + sum over features of value * weight.
//
// The order of a document's additions depends on that document alone, so its scores do not depend on the
// other documents or on the threads. `intercepts` and `thresholds` are empty, or have a value for each
// target.
#pragma once

#include "common/parallel.hpp"
#include "score/index.hpp"

namespace gofast::score {

// Each document's best k candidates and all others at or over their threshold: best first, ties by target.
//
// Without intercepts the scores are similarities, and the candidates are the targets that score over zero.
// With them, every target with a finite intercept is one. Either way a document has no candidates if no
// target weighs any of its features: nothing in it speaks for one target over another.
Sparse top_k(const Index& index, SparseView documents, size_t k, std::span<const float> intercepts,
             std::span<const float> thresholds, const Run& run);

// Fills `scores`, documents x targets.
void all_scores(const Index& index, SparseView documents, std::span<const float> intercepts,
                std::span<float> scores, const Run& run);

// The score, without intercept, of document rows[i] for target targets[i].
std::vector<float> pair_scores(const Index& index, SparseView documents, std::span<const int32_t> rows,
                               std::span<const int32_t> targets, const Run& run);

// For each of those pairs, the `most` features that add most to its score, best first. Only those that add
// more than zero are given. The result is pairs x features.
Sparse weightiest(const Index& index, SparseView documents, std::span<const int32_t> rows,
                  std::span<const int32_t> targets, size_t most);

}  // namespace gofast::score
