// How a word is written, and what stands between it and the word before.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "text/tokenizer.hpp"

namespace gofast::match {

inline bool is_capital(char32_t letter) { return letter >= 'A' && letter <= 'Z'; }
inline bool is_digit(char32_t character) { return character >= '0' && character <= '9'; }
inline bool is_blank(char32_t character) {
  return character <= ' ' || character == 0xA0 || (character >= 0x2000 && character <= 0x200A) ||
         character == 0x202F || character == 0x3000;
}

std::string lower_case(std::string word);

// The token's word with the capitals that it has in the text.
std::string with_capitals(text::Text text, const text::Token& token);

// The token's pieces with their capitals: one, unless `variants` is on.
std::vector<std::string> pieces_of(text::Text text, const text::Token& token, bool variants);

enum class Gap : uint8_t {
  kNone,   // Spaces, dashes, brackets, one line break, or punctuation with no space, as in 1,4-dioxane.
  kPause,  // One of , . ; : ! ? and then a space.
  kBreak,  // A blank line, a tab, or a form feed.
};

Gap gap_between(text::Text text, uint32_t end_of_previous, uint32_t start);

}  // namespace gofast::match
