#include "match/overlaps.hpp"

#include <algorithm>
#include <ranges>
#include <tuple>

namespace gofast::match {
namespace {

// Overrules each mention that another covers. It considers only those not yet overruled, and of those either
// the loose ones or the firm ones.
void mark_covered(std::vector<Mention>& mentions, bool loose) {
  Mention furthest{};  // The first of the mentions so far that end furthest to the right.
  for (Mention& mention : mentions) {
    if ((mention.flags & (kLoose | kOverruled)) != (loose ? +kLoose : 0)) continue;
    if (mention.end > furthest.end) {
      furthest = mention;
    } else if (mention.start > furthest.start || mention.end < furthest.end || mention.cost > furthest.cost) {
      mention.flags |= kOverruled;
    }
  }
}

}  // namespace

void keep_cheapest(std::vector<Mention>& mentions, size_t first) {
  const auto rest = [&] { return std::ranges::subrange(mentions.begin() + first, mentions.end()); };
  std::ranges::sort(rest(), {}, [](const Mention& m) {
    return std::tuple(m.start, ~m.end, m.code, m.cost, m.flags, m.entry);
  });
  const auto costlier =
      std::ranges::unique(rest(), {}, [](const Mention& m) { return std::tie(m.start, m.end, m.code); });
  mentions.erase(costlier.begin(), costlier.end());
  std::ranges::sort(rest(), {}, [](const Mention& m) { return std::tuple(m.start, ~m.end, m.cost, m.code); });
}

void mark_overruled(std::vector<Mention>& mentions) {
  mark_covered(mentions, false);
  if (std::ranges::none_of(mentions, [](const Mention& mention) { return mention.flags & kLoose; })) return;
  std::vector<Mention> firm;  // None covers another, so their ends are in order too.
  std::ranges::copy_if(mentions, std::back_inserter(firm),
                       [](const Mention& mention) { return !(mention.flags & (kLoose | kOverruled)); });
  auto first = firm.begin();
  for (Mention& mention : mentions) {
    if (!(mention.flags & kLoose)) continue;
    while (first != firm.end() && first->end <= mention.start) first++;
    for (auto rival = first; rival != firm.end() && rival->start < mention.end; rival++) {
      if (rival->end - rival->start > 1 || rival->code == mention.code) mention.flags |= kOverruled;
    }
  }
  mark_covered(mentions, true);
}

}  // namespace gofast::match
