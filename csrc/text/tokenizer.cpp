// Branching on each character is mispredicted at every word's edge. So one vectorised loop folds the text,
// and the edges are then read off bit masks of 64 characters. Only words outside ASCII go one by one.
#include "text/tokenizer.hpp"

#include <bit>
#include <cstring>
#include <stdexcept>

#include "text/unicode.hpp"

namespace gofast::text {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr size_t kBlock = 64, kMaxLength = size_t{1} << 31;
constexpr char kForeign = 0x20;  // Every ASCII digit and small letter has this bit too.

// Writes an ASCII letter in lower case, a digit as it is, kForeign for any other character of a word, and 0
// for a separator. Returns whether there are characters outside ASCII.
template <class Unit>
bool sketch(const Unit* __restrict units, size_t length, char* __restrict bytes) {
  Unit all = 0;
  for (size_t i = 0; i < length; i++) {
    const Unit unit = units[i], lower = unit | 0x20;
    const bool in_word = (static_cast<Unit>(lower - 'a') < 26) | (static_cast<Unit>(unit - '0') < 10);
    bytes[i] = in_word ? static_cast<char>(lower) : 0;
    all |= unit;
  }
  if (all < 0x80) return false;
  for (size_t i = 0; i < length; i++) {
    if (units[i] >= 0x80 && kind_of(units[i]) != Kind::kSeparator) bytes[i] = kForeign;
  }
  return true;
}

bool sketch(Text text, char* bytes) {
  if (text.width == 1) return sketch(static_cast<const uint8_t*>(text.data), text.length, bytes);
  if (text.width == 2) return sketch(static_cast<const uint16_t*>(text.data), text.length, bytes);
  return sketch(static_cast<const uint32_t*>(text.data), text.length, bytes);
}

// Bit i says whether byte i of a block is in a word. The product gathers one bit from each of eight bytes.
uint64_t word_mask(const char* block) {
  uint64_t mask = 0;
  for (size_t i = 0; i < kBlock; i += 8) {
    uint64_t eight;
    std::memcpy(&eight, block + i, 8);
    mask |= (eight >> 5 & 0x0101010101010101) * 0x0102040810204080 >> 56 << i;
  }
  return mask;
}

}  // namespace

std::span<const Token> Tokenizer::split(Text text) {
  if (text.length > kMaxLength) throw std::length_error("a text has more than 2,147,483,648 characters");
  tokens_.clear();
  foreign_.clear();
  // It ends in separators, which close the last word.
  sketch_.assign(((text.length + Token::kReadable) / kBlock + 1) * kBlock, 0);
  const bool any_foreign = sketch(text, sketch_.data());

  uint64_t previous = 0;  // Whether the character before the block is in a word.
  uint32_t start = 0;
  for (size_t block = 0; block < sketch_.size(); block += kBlock) {
    const uint64_t mask = word_mask(sketch_.data() + block), shifted = mask << 1 | previous;
    uint64_t starts = mask & ~shifted;
    const auto take_first = [block](uint64_t& bits) {
      const auto position = static_cast<uint32_t>(block + std::countr_zero(bits));
      bits &= bits - 1;
      return position;
    };
    bool open = previous;
    for (uint64_t ends = ~mask & shifted; ends; open = false) {
      if (!open) start = take_first(starts);
      const uint32_t end = take_first(ends);
      const std::string_view word(sketch_.data() + start, end - start);
      if (any_foreign && word.find(kForeign) != word.npos) {
        add_foreign(text, start, end);
      } else {
        Token& token = tokens_.emplace_back();
        token = {word, start, end};
      }
    }
    if (starts) start = take_first(starts);
    previous = mask >> 63;
  }
  return tokens_;
}

void Tokenizer::add_foreign(Text text, uint32_t start, uint32_t end) {
  const auto stands_alone = [&](uint32_t i) { return kind_of(text[i]) == Kind::kIdeograph; };
  std::string word;
  for (uint32_t i = start; i < end; i++) {
    append_folded(text[i], word);
    if (i + 1 < end && !stands_alone(i) && !stands_alone(i + 1)) continue;
    if (!word.empty()) {
      const std::string& padded = foreign_.emplace_back(word + std::string(Token::kReadable - 1, 0));
      tokens_.push_back({{padded.data(), word.size()}, start, i + 1});
    }
    word.clear();
    start = i + 1;
  }
}

}  // namespace gofast::text
