// Abbreviations that a text defines, as in "endoplasmic reticulum (ER)". The long form is found by the rule
// of A. S. Schwartz and M. A. Hearst (Pacific Symposium on Biocomputing, 2003): it is the shortest run of
// words that has the abbreviation's letters in order, and starts with the first of them.
#pragma once

#include <span>
#include <vector>

#include "match/mention.hpp"
#include "text/tokenizer.hpp"

namespace gofast::match {

// Each use of a defined abbreviation, anywhere in the text, becomes a mention of what its long form matched.
// Any other code that the abbreviation matches is marked kOverruled, unless the long form mentions it too.
// Offsets count words, and the mentions are in the order of keep_cheapest both before and after.
void resolve_abbreviations(text::Text text, std::span<const text::Token> tokens,
                           std::vector<Mention>& mentions);

}  // namespace gofast::match
