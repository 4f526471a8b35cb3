// One thread's pass of the automaton over texts.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "match/matcher.hpp"
#include "match/spelling.hpp"

namespace gofast::match {

class Scanner {
 public:
  explicit Scanner(const Matcher& matcher) : matcher_(matcher) {}

  // The mentions last until the next call.
  std::span<const Mention> scan(text::Text text, bool keep_overruled);

 private:
  // A term under way.
  struct Partial {
    int32_t state;
    uint32_t successors;
    int32_t first_ending;
    uint8_t cost, inserted, traits;
  };

  // All that depends only on how a word is spelled, worked out once for each spelling.
  struct Spelling {
    uint32_t first_piece, last_piece;
    uint32_t first_opening, last_opening;  // Where the word leads from the root.
    uint32_t bits;                         // The successor bits of its first piece's readings.
    bool content;
  };

  struct Word {
    Spelling spelling;
    Gap gap;  // Before it.
  };

  // Spellings by their raw bytes, which mean something else for each width of character.
  struct Known {
    text::WordTable numbers;
    std::vector<Spelling> spellings;
  };

  Spelling learn(text::Text text, const text::Token& token);
  void advance(Partial partial, uint32_t piece, uint32_t last_piece, std::vector<Partial>& reached) const;
  void match_from(uint32_t first);
  void accept(const Partial& partial, uint32_t first, uint32_t end, uint32_t pauses);
  void forget();

  const Matcher& matcher_;
  text::Tokenizer tokenizer_;
  std::array<Known, 3> known_;
  std::vector<uint32_t> piece_starts_{0};  // Piece i has readings piece_starts_[i] to piece_starts_[i + 1].
  std::vector<Reading> readings_;
  std::vector<Partial> openings_, live_, next_;
  std::vector<Word> words_;
  std::vector<Mention> mentions_;
};

}  // namespace gofast::match
