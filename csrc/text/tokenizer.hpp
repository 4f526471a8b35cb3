// Splits text into words. A word is a run of letters and digits in any script, or one ideograph; everything
// else, hyphens and apostrophes included, parts words. See unicode.hpp for how a word is spelled.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gofast::text {

// Characters of one width, which is how Python holds a string: it needs no copy, and offsets need no mapping.
struct Text {
  const void* data = nullptr;
  size_t length = 0;
  int width = 1;  // Bytes for each character: 1 (Latin-1), 2 or 4.

  char32_t operator[](size_t i) const {
    if (width == 1) return static_cast<const uint8_t*>(data)[i];
    return width == 2 ? static_cast<const uint16_t*>(data)[i] : static_cast<const uint32_t*>(data)[i];
  }
};

struct Token {
  static constexpr size_t kReadable = 16;  // This many bytes may be loaded from the start of any word.

  std::string_view word;  // Folded, in UTF-8, and never empty.
  uint32_t start, end;    // In characters of the text.
};

// Holds scratch space, so each thread needs its own.
class Tokenizer {
 public:
  // The tokens and their words last until the next call. Throws std::length_error past 2^31 characters.
  std::span<const Token> split(Text text);

 private:
  void add_foreign(Text text, uint32_t start, uint32_t end);

  std::string sketch_;               // One byte for each character: see sketch() in tokenizer.cpp.
  std::deque<std::string> foreign_;  // The words that are not ASCII. A deque never moves them.
  std::vector<Token> tokens_;
};

}  // namespace gofast::text
