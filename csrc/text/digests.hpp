// What a model file holds in place of words and texts. A change to any of these is a change to its format.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "text/tokenizer.hpp"
#include "text/word_table.hpp"

namespace gofast::text {

// The same table with "#" and 16 hexadecimal digits for each word. One that is hashed already stays as it is.
WordTable hashed_words(WordView words);

// The word's number in a table, whether that is hashed or not.
int32_t find_word(WordView words, std::string_view word);

// A digest of a text's letters and digits alone, as the tokenizer spells them.
struct Digest {
  uint64_t hash, length;  // The length is in bytes of UTF-8.
};

// For each document: the digests of its title, of its abstract, and of the two together.
std::vector<std::array<Digest, 3>> digest_letters(std::span<const Text> titles,
                                                  std::span<const Text> abstracts);

}  // namespace gofast::text
