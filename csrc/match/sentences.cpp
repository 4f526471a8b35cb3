#include "match/sentences.hpp"

#include <algorithm>
#include <string_view>

#include "match/spelling.hpp"
#include "text/unicode.hpp"

namespace gofast::match {
namespace {

bool is_in_word(char32_t character) { return text::kind_of(character) != text::Kind::kSeparator; }

// The place after up to `most` of these characters.
size_t after_some(text::Text text, size_t at, std::u32string_view characters, size_t most) {
  for (; most > 0 && at < text.length && characters.find(text[at]) != characters.npos; most--) at++;
  return at;
}

bool is_abbreviation(text::Text text, size_t stop) {
  const auto opens_word = [&](size_t at) { return at == 0 || !is_in_word(text[at - 1]); };
  const auto is_before_stop = [&](std::u32string_view word) {
    if (word.size() > stop || !opens_word(stop - word.size())) return false;
    size_t at = stop - word.size();
    return std::ranges::all_of(word, [&](char32_t letter) { return text[at++] == letter; });
  };
  constexpr std::u32string_view kAbbreviations[] = {U"al", U"vs", U"Fig", U"e.g", U"i.e"};
  return (stop > 0 && is_capital(text[stop - 1]) && opens_word(stop - 1)) ||
         std::ranges::any_of(kAbbreviations, is_before_stop);
}

bool another_follows(text::Text text, size_t end) {
  size_t at = end;
  while (at < text.length && is_blank(text[at])) at++;
  if (at == end) return false;
  at = after_some(text, at, U"\"([", 1);
  const auto stands_out = [&](size_t i) {
    return i < text.length && (is_capital(text[i]) || is_digit(text[i]));
  };
  return stands_out(at) || (stands_out(at + 1) && is_in_word(text[at]));
}

// Where the sentence that starts here ends.
size_t end_from(text::Text text, size_t start) {
  for (size_t at = start; at < text.length; at++) {
    const char32_t character = text[at];
    if (character == '\f' || character == U'。') return at + 1;
    if (character == '\n') {
      const size_t next = after_some(text, at + 1, U" \r", 3);
      if (next < text.length && text[next] == '\n') return next + 1;
    } else if (character == '!' || character == '?' || (character == '.' && !is_abbreviation(text, at))) {
      const size_t end = after_some(text, at + 1, U"\"')]", 3);
      if (another_follows(text, end)) return end;
    }
  }
  return text.length;
}

// Where a passage that begins at `start` ends: after its last whole word within the limit, if it has one. The
// character at `start` must not be a space.
size_t cut(text::Text text, size_t start, size_t end) {
  const size_t limit = std::min(end, start + kLongestSentence);
  for (size_t at = limit; at > start; at--) {
    if (!is_blank(text[at - 1]) && (at == end || is_blank(text[at]))) return at;
  }
  return limit;
}

}  // namespace

std::vector<Sentence> sentences(std::span<const text::Text> texts) {
  std::vector<Sentence> found;
  for (uint32_t number = 0; number < texts.size(); number++) {
    const text::Text text = texts[number];
    for (size_t at = 0; at < text.length;) {
      for (const size_t end = end_from(text, at); at < end;) {
        if (is_blank(text[at])) {
          at++;
        } else {
          found.push_back({number, static_cast<uint32_t>(at), static_cast<uint32_t>(cut(text, at, end))});
          at = found.back().end;
        }
      }
    }
  }
  return found;
}

}  // namespace gofast::match
