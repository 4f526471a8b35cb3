// Choosing among the mentions that share words.
#pragma once

#include <cstddef>
#include <vector>

#include "match/mention.hpp"

namespace gofast::match {

// Of the mentions from `first` on, keeps the cheapest for each code and span, and puts them in order: by
// start, then the longest first, then by cost and code.
void keep_cheapest(std::vector<Mention>& mentions, size_t first);

// Takes mentions in that order. A firm mention, one that is not kLoose, is overruled by a firm one that
// covers it: one around it, or a cheaper one with the same span. A loose one is overruled by a standing firm
// one that shares a word with it and has several words or the same code; then by a standing loose one that
// covers it.
void mark_overruled(std::vector<Mention>& mentions);

}  // namespace gofast::match
