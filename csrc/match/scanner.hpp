// One thread's pass of the automaton over texts.
#pragma once

#include <span>
#include <vector>

#include "match/automaton.hpp"
#include "match/lexicon.hpp"
#include "match/memo.hpp"
#include "match/mention.hpp"
#include "match/spelling.hpp"

namespace gofast::match {

class Scanner {
 public:
  Scanner(const Lexicon& lexicon, const Automaton& automaton, const Settings& settings)
      : lexicon_(lexicon), automaton_(automaton), settings_(settings) {}

  // The mentions last until the next call.
  std::span<const Mention> scan(text::Text text, bool keep_overruled);

  // Whether it holds so much, from many spellings or a very long text, that a new one should take over.
  bool is_bloated() const { return memo_.size() + words_.capacity() > 250'000; }

 private:
  // A term under way.
  struct Partial {
    int32_t state;
    uint32_t successors;
    int32_t first_ending;
    uint8_t cost, inserted, traits;
  };

  // All that depends only on how a word is spelled.
  struct Spelling {
    uint32_t first_reading, last_reading;  // Of each piece in turn; none if a piece has none.
    uint32_t first_opening, last_opening;  // Where the word leads from the root.
    uint32_t bits;                         // The successor bits of its first piece's readings.
    bool content, one_piece;
    Gap gap;  // Before the word. Only this differs from one use to the next.
  };

  void read_words(text::Text text, std::span<const text::Token> tokens);
  Spelling learn(text::Text text, const text::Token& token);
  void step(const Partial& partial, const Reading& reading);
  void advance(const Partial& partial, const Spelling& word);
  inline void prefetch_from(uint32_t first) const;
  void match_from(uint32_t first);
  void accept(const Partial& partial, uint32_t first, uint32_t end, uint32_t pauses);

  const Lexicon& lexicon_;
  const Automaton& automaton_;
  const Settings settings_;
  text::Tokenizer tokenizer_;
  Memo<Spelling> memo_;
  std::vector<Reading> readings_;
  std::vector<Partial> openings_, live_, next_;
  std::vector<uint64_t> fingerprints_;
  std::vector<Spelling> words_;
  std::vector<Mention> mentions_;
};

}  // namespace gofast::match
