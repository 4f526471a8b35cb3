// One place where a text names a term.
#pragma once

#include <cstdint>

namespace gofast::match {

// gofast.lexical.matcher.mentions.Flag has the same values.
enum Flag : uint32_t {
  kLoose = 1,        // A word of the term is missing, or a content word is inserted.
  kMisspelt = 2,     // A character is edited.
  kDerived = 4,      // A verb or an adjective stands for a noun.
  kAbbreviated = 8,  // An abbreviation that the text defines stands for the term.
  kOverruled = 16,   // A better match covers these words, or the text defines them as something else.
  kOpenBefore = 32,  // A content word comes just before, so the phrase may be longer than the term.
  kOpenAfter = 64,   // Or just after.
};

struct Mention {
  int32_t entry, code;
  uint32_t start, end;  // In words while a text is being scanned; in characters afterwards.
  uint32_t cost, flags;
};

}  // namespace gofast::match
