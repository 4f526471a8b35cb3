// Scoring chosen pairs of a term and a text. The shared index would search a long list for each word of the
// pair; here a text's weights are laid out once, and each term's few words are looked up in them.
#pragma once

#include "common/sparse.hpp"

namespace gofast::match {

// Row numbers[i] of `terms` times row rows[i] of `texts`. It is quickest when equal rows are together.
// Throws std::invalid_argument for a row that does not exist.
std::vector<float> products(SparseView terms, SparseView texts, std::span<const int32_t> numbers,
                            std::span<const int32_t> rows);

}  // namespace gofast::match
