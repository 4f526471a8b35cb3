#include "match/spelling.hpp"

#include "match/english.hpp"
#include "text/unicode.hpp"

namespace gofast::match {

std::string lower_case(std::string word) {
  for (char& letter : word) letter += is_capital(letter) ? 'a' - 'A' : 0;
  return word;
}

std::string with_capitals(text::Text text, const text::Token& token) {
  std::string word;
  for (uint32_t i = token.start; i < token.end; i++) {
    if (const char32_t character = text[i]; character < 0x80) {
      word += static_cast<char>(character);
    } else {
      text::append_folded(character, word);
    }
  }
  return word;
}

std::vector<std::string> pieces_of(text::Text text, const text::Token& token, bool variants) {
  std::string word = with_capitals(text, token);
  return variants ? pieces(word) : std::vector{std::move(word)};
}

Gap gap_between(text::Text text, uint32_t end_of_previous, uint32_t start) {
  constexpr std::u32string_view kMarks = U",.;:!?";
  bool marked = false, paused = false;
  int lines = 0;
  for (uint32_t i = end_of_previous; i < start; i++) {
    const char32_t character = text[i];
    lines += character == '\n';
    if (lines > 1 || character == '\t' || character == '\f' || character == 0x2029) return Gap::kBreak;
    paused |= (marked && is_blank(character)) || character == U'。' || character == U'，';
    marked |= kMarks.find(character) != kMarks.npos;
  }
  return paused ? Gap::kPause : Gap::kNone;
}

}  // namespace gofast::match
