// The words of a vocabulary's terms, and which of them a word of a text can be read as.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "match/settings.hpp"
#include "text/word_table.hpp"

namespace gofast::match {

// A word of the lexicon that a piece of a text can stand for, and at what cost.
struct Reading {
  int32_t word;
  uint8_t cost, flags;
  bool ends_piece = false;
};

// A slot of the hash table that finds words one edit away. A long word is filed under itself and under each
// string that dropping one letter leaves, so two words an edit apart always share a key.
struct NearSlot {
  uint32_t key = 0;
  int32_t word = -1;
};

// The key under which a piece of a term is stored if its case does not matter. A piece whose case matters is
// its own key: it has a capital, so it cannot collide with these.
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
