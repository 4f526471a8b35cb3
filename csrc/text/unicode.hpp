// What a character is to the tokenizer, and how it is spelled in a token.
#pragma once

#include <string>

namespace gofast::text {

enum class Kind {
  kSeparator,
  kLetter,     // Also digits, combining marks, and what is invisible inside a word, such as a soft hyphen.
  kIdeograph,  // A word by itself, since Chinese is written without spaces.
};

Kind kind_of(char32_t character);

// Appends, in UTF-8, a character that is no separator, without its case, accents and typographic form: "É"
// gives "e", "ﬁ" gives "fi", "²" gives "2", and a combining accent gives nothing.
void append_folded(char32_t character, std::string& word);

}  // namespace gofast::text
