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

  // Whether many spellings or a very long text have made it so large that it should be replaced.
  bool is_oversized() const { return memo_.size() + words_.capacity() > 250'000; }

 private:
  // A match that has begun and may continue.
  struct Partial {
    int32_t state;
    uint32_t successors;
    int32_t first_ending;
    uint8_t cost, inserted, flags;
    uint32_t skipped = 0;  // A bit for each inserted word, counted from the first of the match.
  };

  static constexpr int32_t kSeveral = -3;

  // What is cached for each spelling of a word. It is enough to decide whether a term can start there.
  struct Spelling {
    uint32_t lists;  // Its place in lists_.
    // The reading of its first piece, and the state that the word leads to from the root. Either is kSeveral
    // if there is more than one.
    int32_t word, state;
    uint32_t bits;        // The successor bits of all those readings.
    uint32_t successors;  // The successor bits of all those states.
    bool content, is_term;
    Gap gap;  // The gap before the word. This alone differs from one use to the next.
  };

  struct Lists {
    uint32_t first_reading, last_reading;  // In readings_, for each piece in turn.
    uint32_t first_opening, last_opening;  // In openings_: the states that it leads to from the root.
    bool one_piece;
  };

  struct Start {
    // `first` is the word at which a match may start. Its second word is at most `reach` words later.
    uint32_t first, reach;
  };

  void read_words(text::Text text, std::span<const text::Token> tokens);
  Spelling learn(text::Text text, const text::Token& token);
  std::span<const Start> find_starts();
  void step(const Partial& partial, const Reading& reading);
  void advance(const Partial& partial, const Lists& word);
  void match_from(Start start);
  void accept(const Partial& partial, uint32_t first, uint32_t end, uint32_t pauses);
  bool contradicts(Signs signs, const Partial& partial, uint32_t first, uint32_t end) const;

  const Lexicon& lexicon_;
  const Automaton& automaton_;
  const Settings settings_;
  text::Tokenizer tokenizer_;
  text::Text text_;  // The one being scanned.
  std::span<const text::Token> tokens_;
  Memo<Spelling> memo_;
  std::vector<Lists> lists_{{}};  // The first is empty, for the words that no term has.
  std::vector<Reading> readings_;
  std::vector<Partial> openings_, live_, next_;
  std::vector<uint64_t> fingerprints_;
  std::vector<Spelling> words_;
  std::vector<uint32_t> reaches_;
  std::vector<Start> starts_;
  std::vector<Mention> mentions_;
};

}  // namespace gofast::match
