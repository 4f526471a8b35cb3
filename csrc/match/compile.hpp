// From a vocabulary's names and synonyms to the tables that a Matcher reads.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "match/automaton.hpp"
#include "match/lexicon.hpp"
#include "text/tokenizer.hpp"

namespace gofast::match {

struct Tables {
  std::string words;  // One on each line.
  std::vector<NearSlot> near;
  std::vector<State> states;
  std::vector<Ending> endings;
  std::vector<int32_t> lengths;  // The number of words in each entry.
};

// Entry i is terms[i], a name of codes[i]. Where several of one code match alike, the first is reported.
Tables compile(std::span<const text::Text> terms, std::span<const int32_t> codes, const Settings& settings);

}  // namespace gofast::match
