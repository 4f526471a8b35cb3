// Choosing among the mentions that share words.
#pragma once

#include <cstddef>
#include <vector>

#include "match/mention.hpp"

namespace gofast::match {

// Of the mentions from `first` on, keeps the cheapest for each code and span, and puts them in order: by
// start, then the longest first, then by cost and code.
void keep_cheapest(std::vector<Mention>& mentions, size_t first);

// Marks the mentions that lose to another, given them in that order. A mention is firm if it is not kLoose.
// One mention covers another if it has a wider span around it, or the same span at a lower cost. There are
// three rules, and a mention that is overruled takes no part in the later ones. First, a firm mention
// overrules the firm ones that it covers. Second, it overrules a loose one that shares a word with it, if it
// has several words or the same code. Third, a loose mention overrules the loose ones that it covers.
void mark_overruled(std::vector<Mention>& mentions);

}  // namespace gofast::match
