#include "match/abbreviations.hpp"

#include <algorithm>
#include <bitset>
#include <optional>
#include <string>
#include <unordered_map>

#include "match/overlaps.hpp"
#include "match/spelling.hpp"

namespace gofast::match {
namespace {

constexpr size_t kMostLetters = 10, kMostWords = 3;  // An abbreviation may have dashes, as IL-2 has.

struct Definition {
  std::vector<Mention> meanings;
  std::vector<int32_t> related;  // The codes that are mentioned within the long form.
};

struct Words {
  text::Text text;
  std::span<const text::Token> tokens;

  bool dashed_to_next(size_t word) const {
    return word + 1 < tokens.size() && tokens[word + 1].start == tokens[word].end + 1 &&
           !is_blank(text[tokens[word].end]);
  }

  // Words `first` to `end` run together, with their capitals and without a plural s.
  std::string short_form(size_t first, size_t end) const {
    std::string letters;
    for (size_t i = first; i < end; i++) letters += with_capitals(text, tokens[i]);
    if (letters.size() > 2 && letters.back() == 's' && is_capital(letters.end()[-2])) letters.pop_back();
    return letters;
  }

  // The first word of the long form that ends just before word `end`.
  std::optional<size_t> long_form(const std::string& letters, size_t end) const {
    const size_t most = std::min({letters.size() + 5, letters.size() * 2, end});
    size_t wanted = letters.size() - 1;
    for (size_t word = end; word-- > end - most;) {
      const std::string_view spelling = tokens[word].word;
      for (size_t i = spelling.size(); i-- > 0;) {
        if (spelling[i] != letters[wanted]) continue;
        if (wanted == 0 && i == 0) return word;
        wanted -= wanted > 0;
      }
      if (word > 0 && gap_between(text, tokens[word - 1].end, tokens[word].start) == Gap::kBreak) break;
    }
    return std::nullopt;
  }
};

auto first_from(std::span<Mention> mentions, size_t word) {
  return std::ranges::lower_bound(mentions, word, {}, &Mention::start);
}

Definition define(std::span<Mention> mentions, size_t first, size_t end) {
  Definition definition;
  for (auto at = first_from(mentions, first); at != mentions.end() && at->start < end; at++) {
    if (at->end > end || (at->flags & kLoose)) continue;
    definition.related.push_back(at->code);
    if (at->start == first && at->end == end) definition.meanings.push_back(*at);
  }
  return definition;
}

}  // namespace

void resolve_abbreviations(text::Text text, std::span<const text::Token> tokens,
                           std::vector<Mention>& mentions) {
  const Words words{text, tokens};
  std::unordered_map<std::string, Definition> definitions;
  std::bitset<128> initials;
  for (size_t first = 1; first < tokens.size(); first++) {
    const uint32_t start = tokens[first].start;
    if (start < 2 || text[start - 1] != '(' || !is_blank(text[start - 2])) continue;
    size_t end = first + 1;
    while (end - first < kMostWords && words.dashed_to_next(end - 1)) end++;
    const uint32_t after = tokens[end - 1].end;
    if (after == text.length || (text[after] != ')' && text[after] != ';')) continue;
    const std::string letters = words.short_form(first, end);
    if (letters.size() < 2 || letters.size() > kMostLetters || std::ranges::none_of(letters, is_capital))
      continue;
    if (const auto long_form = words.long_form(lower_case(letters), first)) {
      definitions.try_emplace(letters, define(mentions, *long_form, first));
      initials.set(text[start] % initials.size());
    }
  }
  if (definitions.empty()) return;

  const size_t matched = mentions.size();
  for (uint32_t first = 0; first < tokens.size(); first++) {
    if (!initials[text[tokens[first].start] % initials.size()]) continue;
    for (uint32_t end = first + 1; end - first <= kMostWords; end++) {
      if (const auto found = definitions.find(words.short_form(first, end)); found != definitions.end()) {
        const auto& [meanings, related] = found->second;
        const std::span<Mention> own(mentions.data(), matched);
        for (auto at = first_from(own, first); at != own.end() && at->start == first; at++) {
          if (at->end == end && std::ranges::count(related, at->code) == 0) at->flags |= kOverruled;
        }
        for (const Mention& meaning : meanings) {
          mentions.push_back(
              {meaning.entry, meaning.code, first, end, meaning.cost, meaning.flags | kAbbreviated});
        }
      }
      if (!words.dashed_to_next(end - 1)) break;
    }
  }
  if (mentions.size() > matched) keep_cheapest(mentions, 0);
}

}  // namespace gofast::match
