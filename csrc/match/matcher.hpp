// Finds a vocabulary's terms in texts, allowing for edits (P. Ruch, Bioinformatics 22(6), 2006, section 3.1).
//
// Boundaries. A match begins and ends with whole words of the text that are words of the term. It crosses no
// break, and no more pauses than the term has (see spelling.hpp).
//
// Signs. A word with a sign does not match the same word with another (see signs.hpp).
//
// Costs. Words inserted between those of the term cost 1 each. Instead, one word of the term may be deleted,
// at 2. A typo of one character costs 1, and so does a derived form, which allows no word to be inserted or
// deleted. For each code and span the cheapest match is kept.
//
// Overlaps. Every match is found, and those that a better one covers are marked kOverruled: see overlaps.hpp.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <span>
#include <vector>

#include "common/parallel.hpp"
#include "match/automaton.hpp"
#include "match/lexicon.hpp"
#include "match/mention.hpp"
#include "text/tokenizer.hpp"

namespace gofast::match {

// Text i has mentions starts[i] to starts[i + 1], by start, then the longest first, then by cost and code.
struct Found {
  std::vector<int64_t> starts{0};
  std::vector<Mention> mentions;
};

class Scanner;

class Matcher {
 public:
  // Takes the parts of a Tables, and the settings that it was compiled with. The caller owns the arrays.
  // Throws std::invalid_argument if they do not fit together.
  Matcher(std::string_view words, std::span<const NearSlot> near, std::span<const State> states,
          std::span<const Ending> endings, const Settings& settings);
  ~Matcher();

  // Safe to call from several threads.
  Found find(std::span<const text::Text> texts, bool keep_overruled, const Run& run) const;

 private:
  std::unique_ptr<Scanner> borrow_scanner() const;
  void return_scanner(std::unique_ptr<Scanner> scanner) const;

  Lexicon lexicon_;
  Automaton automaton_;
  Settings settings_;
  // Idle scanners, which keep their cache of spellings for the next call. There is no lock, because a forked
  // process could inherit it while it was held.
  mutable std::array<std::atomic<Scanner*>, 16> idle_{};
};

}  // namespace gofast::match
