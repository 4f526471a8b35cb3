#include "match/signs.hpp"

#include <algorithm>
#include <stdexcept>

#include "match/spelling.hpp"

namespace gofast::match {
namespace {

char32_t character_at(text::Text text, size_t at) { return at < text.length ? text[at] : ' '; }

bool is_dash(char32_t character) { return character == '-' || (character >= 0x2010 && character <= 0x2013); }

Sign sign_in(char32_t character) {
  if (character == '+' || character == U'⁺' || character == U'＋') return Sign::kPlus;
  if (is_dash(character) || character == U'−' || character == U'⁻' || character == U'－') return Sign::kMinus;
  return character == U'±' ? Sign::kBoth : Sign::kNone;
}

// One sign, or two with a slash between them.
Sign sign_at(text::Text text, size_t at) {
  const Sign first = sign_in(character_at(text, at));
  if (first == Sign::kNone || character_at(text, at + 1) != '/') return first;
  const Sign second = sign_in(character_at(text, at + 2));
  return second == Sign::kNone || second == first ? first : Sign::kBoth;
}

// A sign that fills the brackets which open here.
Sign bracketed_sign(text::Text text, size_t at) {
  if (character_at(text, at) != '(') return Sign::kNone;
  const size_t close = at + (character_at(text, at + 2) == '/' ? 4 : 2);
  return character_at(text, close) == ')' ? sign_at(text, at + 1) : Sign::kNone;
}

Sign sign_before(text::Text text, std::span<const text::Token> tokens, size_t word) {
  const size_t start = tokens[word].start, free = word > 0 ? tokens[word - 1].end + 1 : 0;
  for (const size_t distance : {3, 4, 6}) {  // As in (+)x, (+)-x and (+/-)-x.
    if (start < free + distance || is_blank(text[start - 1])) break;
    if (const Sign sign = bracketed_sign(text, start - distance); sign != Sign::kNone) return sign;
  }
  return Sign::kNone;
}

bool is_marker(const text::Token& token) {
  return !is_digit(token.word.front()) && std::ranges::any_of(token.word, is_digit);
}

bool touches_next(std::span<const text::Token> tokens, size_t word) {
  return word + 1 < tokens.size() && tokens[word + 1].start == tokens[word].end + 1;
}

// Whether the word starts a run of markers, joined by hyphens, that ends in a sign.
bool starts_signed_markers(text::Text text, std::span<const text::Token> tokens, size_t word) {
  constexpr size_t kMostMarkers = 8;
  for (size_t at = word; at < word + kMostMarkers && is_marker(tokens[at]); at++) {
    const char32_t after = character_at(text, tokens[at].end);
    if (!is_dash(after) || !touches_next(tokens, at)) return sign_in(after) != Sign::kNone;
  }
  return false;
}

bool has_only_otherwise(text::Text text, std::span<const text::Token> tokens, std::string_view word,
                        Sign sign) {
  bool found = false;
  for (size_t at = 0; at < tokens.size(); at++) {
    if (tokens[at].word != word) continue;
    const Sign written = sign_of(text, tokens, at);
    if (written == Sign::kNone || written == sign) return false;
    found = true;
  }
  return found;
}

}  // namespace

Sign sign_of(text::Text text, std::span<const text::Token> tokens, size_t word) {
  if (const Sign sign = sign_before(text, tokens, word); sign != Sign::kNone) return sign;
  const size_t end = tokens[word].end;
  const char32_t after = character_at(text, end);
  if (touches_next(tokens, word) && (is_blank(after) || is_dash(after))) {
    if (tokens[word + 1].word == "positive") return Sign::kPlus;
    if (tokens[word + 1].word == "negative") return Sign::kMinus;
    return is_dash(after) && starts_signed_markers(text, tokens, word) ? Sign::kMinus : Sign::kNone;
  }
  if (after == '(') return bracketed_sign(text, end);
  const char32_t next = character_at(text, end + 1);
  const bool punctuates = is_dash(after) && (next == '(' || next == '[' || next == '>' || is_dash(next));
  return punctuates ? Sign::kNone : sign_at(text, end);
}

std::vector<uint8_t> contradicted(std::span<const text::Text> terms, std::span<const text::Text> texts) {
  if (terms.size() != texts.size()) throw std::invalid_argument("expected one text for each term");
  std::vector<uint8_t> found(terms.size());
  text::Tokenizer of_terms, of_texts;
  std::span<const text::Token> tokens;
  for (size_t i = 0; i < terms.size(); i++) {
    if (i == 0 || texts[i].data != texts[i - 1].data) tokens = of_texts.split(texts[i]);
    const auto words = of_terms.split(terms[i]);
    for (size_t word = 0; word < words.size(); word++) {
      const Sign sign = sign_of(terms[i], words, word);
      found[i] |= sign != Sign::kNone && has_only_otherwise(texts[i], tokens, words[word].word, sign);
    }
  }
  return found;
}

}  // namespace gofast::match
