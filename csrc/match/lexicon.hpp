// The words of a vocabulary's terms, and which of them a word of a text can be read as.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "match/settings.hpp"
#include "text/word_table.hpp"

namespace gofast::match {

struct Reading {
  int32_t word;
  uint8_t cost, traits;
  bool ends_piece = false;
};

// A slot of the hash table that finds words one edit away. A long word is filed under itself and under each
// string that dropping one letter leaves, so two words an edit apart always share a key.
struct NearSlot {
  uint32_t key = 0;
  int32_t word = -1;
};

// The form in which a piece of a term is filed, if its case does not matter. If it does, that is the piece
// itself, which has a capital and so cannot be mistaken for one of these.
std::string key_of(const std::string& piece, const Settings& settings);

std::vector<NearSlot> index_near_words(const text::WordTable& words);

class Lexicon {
 public:
  // The caller owns `near`. Throws std::invalid_argument if it does not fit the words.
  Lexicon(text::WordTable words, std::span<const NearSlot> near, const Settings& settings);

  // Appends the readings of one piece of a text. The work depends on its length, not on the lexicon's size.
  void read(const std::string& piece, std::vector<Reading>& readings) const;

 private:
  text::WordTable words_;
  std::span<const NearSlot> near_;
  Settings settings_;
};

}  // namespace gofast::match
