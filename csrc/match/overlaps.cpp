#include "match/overlaps.hpp"

#include <algorithm>
#include <ranges>
#include <tuple>

namespace gofast::match {

void keep_cheapest(std::vector<Mention>& mentions, size_t first) {
  const auto rest = [&] { return std::ranges::subrange(mentions.begin() + first, mentions.end()); };
  std::ranges::sort(rest(), {}, [](const Mention& m) {
    return std::tuple(m.start, ~m.end, m.code, m.cost, m.traits, m.entry);
  });
  const auto dearer =
      std::ranges::unique(rest(), {}, [](const Mention& m) { return std::tie(m.start, m.end, m.code); });
  mentions.erase(dearer.begin(), dearer.end());
  std::ranges::sort(rest(), {}, [](const Mention& m) { return std::tuple(m.start, ~m.end, m.cost, m.code); });
}

void mark_overruled(std::vector<Mention>& mentions) {
  Mention furthest{};  // The first firm mention to reach as far as any has.
  for (Mention& mention : mentions) {
    if (mention.traits & (kLoose | kOverruled)) continue;
    if (mention.end > furthest.end) {
      furthest = mention;
    } else if (mention.start > furthest.start || mention.end < furthest.end || mention.cost > furthest.cost) {
      mention.traits |= kOverruled;
    }
  }
  const auto firm_phrase = [](const Mention& m) {
    return !(m.traits & (kLoose | kOverruled)) && m.end - m.start > 1;
  };
  uint32_t last_end = 0, next_start = UINT32_MAX;
  for (Mention& mention : mentions) {
    if (firm_phrase(mention)) last_end = mention.end;
    if ((mention.traits & kLoose) && mention.start < last_end) mention.traits |= kOverruled;
  }
  for (Mention& mention : std::views::reverse(mentions)) {
    if (firm_phrase(mention)) next_start = mention.start;
    if ((mention.traits & kLoose) && next_start < mention.end) mention.traits |= kOverruled;
  }
}

}  // namespace gofast::match
