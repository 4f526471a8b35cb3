#include "match/matcher.hpp"

#include <algorithm>
#include <stdexcept>

#include "match/scanner.hpp"

namespace gofast::match {

Matcher::Matcher(std::string_view words, std::span<const NearSlot> near, std::span<const State> states,
                 std::span<const Ending> endings, const Settings& settings)
    : lexicon_(text::WordTable::from_lines(words), near, settings),
      states_(states),
      endings_(endings),
      settings_(settings) {
  const auto stray = [&](const State& state) { return state.first_ending >= std::ssize(endings); };
  const auto empty = [](const State& state) { return state.parent == kNoState; };
  if (std::ranges::any_of(states, stray) || std::ranges::none_of(states, empty) ||
      !(endings.empty() || endings.back().last)) {
    throw std::invalid_argument("the matcher's states do not fit its endings");
  }
}

Found Matcher::find(std::span<const text::Text> texts, bool keep_overruled, const Run& run) const {
  std::vector<std::vector<Mention>> each(texts.size());
  run_short_items(texts.size(), run, [&](WorkQueue& queue) {
    Scanner scanner(*this);
    while (const auto item = queue.take()) {
      const auto mentions = scanner.scan(texts[*item], keep_overruled);
      each[*item].assign(mentions.begin(), mentions.end());
      queue.finish();
    }
  });
  Found found;
  for (const auto& mentions : each) found.starts.push_back(found.starts.back() + std::ssize(mentions));
  found.mentions.reserve(found.starts.back());
  for (auto& mentions : each) {
    found.mentions.insert(found.mentions.end(), mentions.begin(), mentions.end());
    mentions = std::vector<Mention>();
  }
  return found;
}

}  // namespace gofast::match
