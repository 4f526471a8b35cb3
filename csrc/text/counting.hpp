// Texts to rows of word counts, a batch at a time.
#pragma once

#include <span>

#include "common/parallel.hpp"
#include "common/sparse.hpp"
#include "text/tokenizer.hpp"
#include "text/word_table.hpp"

namespace gofast::text {

// From a token to the feature that it counts for.
struct Analysis {
  WordView stop_words;  // As the tokenizer spells them, before stemming.
  bool stem = true;
};

// One row for each text, in ascending columns, which are the numbers of `features`. Others are left out.
Sparse count_known(std::span<const Text> texts, const Analysis& analysis, WordView features, const Run& run);

// The same, but new features are added to the table. Their numbers, and the order within a row, depend on
// the threads' timing until the table and the rows have been through sort_features and renumber.
Sparse count_all(std::span<const Text> texts, const Analysis& analysis, WordTable& features, const Run& run);

// For each list i of features, the words of texts[rows[i]] that first have those features, as they are
// written there and joined by "; ". It is quickest if a text's lists come together.
std::vector<std::u32string> spell_features(std::span<const Text> texts, const Analysis& analysis,
                                           WordView features, std::span<const int32_t> rows,
                                           SparseView lists);

// Leaves in the table the features marked in `keep`, in byte order. Returns each old number's new one, or
// WordTable::kAbsent.
std::vector<int32_t> sort_features(WordTable& features, std::span<const bool> keep);

// Rewrites compressed rows in place with those new numbers, each row in ascending order. The rows close up
// over what is dropped.
void renumber(std::span<int64_t> starts, std::span<int32_t> columns, std::span<float> values,
              std::span<const int32_t> numbers, const Run& run);

}  // namespace gofast::text
