// What the matcher knows of scientific English. Words are in UTF-8, and in lower case except for `pieces`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gofast::match {

// Articles, prepositions, conjunctions, pronouns and auxiliaries. All others are content words.
bool is_function_word(std::string_view word);

// Cuts a word into pieces wherever writers may or may not put a dash: around numbers and Greek letters. It
// keeps the case, and spells out Greek letters. "IL2" gives IL and 2; "IκB" and "IkappaB" both give I, kappa
// and B.
std::vector<std::string> pieces(std::string_view word);

// One key for a word, its regular plural and their British spellings. It need not be a word itself.
std::string standard_form(std::string word);

struct Relative {
  std::string word;
  bool derived;  // True for another part of speech, and false for a plural.
};

// The nouns that a word may be a form of. "nuclei" and "nuclear" both give "nucleus", and some non-words.
std::vector<Relative> relatives(std::string_view word);

// Whether two words differ by one letter (added, dropped, changed, or swapped with the next) in a way that is
// likelier a typo than another meaning. The first letter must stay (symmetric, asymmetric); the first three
// may not be changed or swapped (adduction, abduction); and neither may a contrast (nitrate, nitrite) or a
// listed pair of real words (lability, liability). In a word of under eleven letters, only letters that sound
// alike or are hardly heard may differ.
bool is_slip(std::string_view first, std::string_view second);

}  // namespace gofast::match
