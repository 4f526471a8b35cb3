#include "match/compile.hpp"

#include <algorithm>
#include <stdexcept>
#include <tuple>

#include "match/english.hpp"
#include "match/spelling.hpp"

namespace gofast::match {
namespace {

// Longer terms are matched, but not with a deletion: those paths grow with the square of the length.
constexpr size_t kLongestWithDeletion = 32;
constexpr size_t kLongestAcronym = 6;

struct TermWord {
  // The range of its pieces, which are the parts that `pieces` in english.hpp cuts it into.
  size_t first, last;
  bool content, has_digit;
};

// One path through the trie: the words of an entry, perhaps with one deleted.
struct Path {
  size_t first, size;  // In the list of all paths' words.
  Ending ending;
  int32_t deleted_word;  // Its first piece, or -1.
};

// True for MAP, cAMP and Fe, but not for Map.
bool looks_like_acronym(const std::string& piece) {
  return piece.size() <= kLongestAcronym &&
         std::any_of(piece.begin() + (piece.size() > 2), piece.end(), is_capital);
}

class Compiler {
 public:
  explicit Compiler(const Settings& settings) : settings_(settings) {}

  // Returns the number of words in the term.
  size_t add(text::Text term, int32_t entry, int32_t code) {
    const auto tokens = tokenizer_.split(term);
    pieces_.clear();
    signs_.clear();
    term_.clear();
    size_t pauses = 0;
    for (size_t i = 0; i < tokens.size(); i++) {
      pauses += i > 0 && gap_between(term, tokens[i - 1].end, tokens[i].start) == Gap::kPause;
      add_word(term, tokens[i], tokens.size() == 1);
      signs_.resize(pieces_.size());
      signs_.back() = sign_of(term, tokens, i);
    }
    const size_t content = std::ranges::count_if(term_, &TermWord::content);
    if (content == 0) return tokens.size();
    Ending ending{entry, code, static_cast<uint16_t>(std::min<size_t>(pauses, UINT16_MAX)), false, false};
    add_path(ending, 0, 0);
    if (!settings_.deletions || content < 3 || term_.size() > kLongestWithDeletion) return tokens.size();
    ending.deleted = true;
    for (size_t i = 0; i < term_.size(); i++) {
      const bool inner = i > 0 && i + 1 < term_.size();
      if (!settings_.guard_deletions || (inner && !term_[i].has_digit && !is_negation(tokens[i].word))) {
        add_path(ending, term_[i].first, term_[i].last);
      }
    }
    return tokens.size();
  }

  void finish(Tables& tables) {
    if (settings_.guard_deletions) keep_rarest_words();
    std::ranges::sort(paths_, [&](const Path& a, const Path& b) {
      const auto left = words_of(a), right = words_of(b);
      const auto order =
          std::lexicographical_compare_three_way(left.begin(), left.end(), right.begin(), right.end());
      if (order != 0) return order < 0;
      return std::tie(a.ending.code, a.ending.deleted, a.ending.entry) <
             std::tie(b.ending.code, b.ending.deleted, b.ending.entry);
    });
    size_t states = 0;
    std::span<const int32_t> previous;
    for (const Path& path : paths_) {
      const auto words = words_of(path);
      states += words.end() - std::ranges::mismatch(words, previous).in1;
      previous = words;
    }
    if (states > INT32_MAX / 2) throw std::length_error("the vocabulary has too many words to compile");
    tables.states.resize(states * 3 / 2 + 1);
    for (auto first = paths_.begin(); first != paths_.end();) {
      const auto last = std::find_if_not(first, paths_.end(), [&](const Path& path) {
        return std::ranges::equal(words_of(path), words_of(*first));
      });
      add_endings({first, last}, tables);
      first = last;
    }
    tables.words = words_.lines();
    tables.near = index_near_words(settings_.character_edits ? words_ : text::WordTable());
  }

 private:
  static bool is_negation(std::string_view word) {
    return word == "non" || word == "not" || word == "no" || word == "anti" || word == "without";
  }

  // Case matters in an acronym that is the whole term, and in one that is spelled like a function word.
  void add_word(text::Text term, const text::Token& token, bool alone) {
    TermWord word{pieces_.size(), 0, !is_function_word(token.word), false};
    const auto pieces = pieces_of(term, token, settings_.variants);
    for (const std::string& piece : pieces) {
      const bool capitals = std::ranges::all_of(piece, is_capital);
      const bool cased = settings_.variants && pieces.size() == 1 &&
                         (word.content ? alone && looks_like_acronym(piece) : capitals);
      pieces_.push_back(words_.add(cased ? piece : key_of(piece, settings_)));
      word.content |= cased;
    }
    word.last = pieces_.size();
    word.has_digit = std::ranges::any_of(token.word, is_digit);
    term_.push_back(word);
  }

  void add_path(Ending ending, size_t first_omitted, size_t last_omitted) {
    for (size_t i = 0, kept = 0; i < signs_.size(); i++) {
      if (i < first_omitted || i >= last_omitted) ending.signs |= placed(signs_[i], kept++);
    }
    paths_.push_back({path_words_.size(), pieces_.size() - (last_omitted - first_omitted), ending,
                      ending.deleted ? pieces_[first_omitted] : -1});
    path_words_.insert(path_words_.end(), pieces_.begin(), pieces_.begin() + first_omitted);
    path_words_.insert(path_words_.end(), pieces_.begin() + last_omitted, pieces_.end());
  }

  std::span<const int32_t> words_of(const Path& path) const { return {&path_words_[path.first], path.size}; }

  // Drops the paths that delete a term's rarest word, since that word best tells the term from others.
  void keep_rarest_words() {
    std::vector<size_t> uses(words_.size());
    for (const Path& path : paths_) {
      if (path.ending.deleted) continue;
      for (const int32_t word : words_of(path)) uses[word]++;
    }
    std::erase_if(paths_, [&](const Path& path) {
      const auto commoner = [&](int32_t word) { return uses[word] > uses[path.deleted_word]; };
      return path.ending.deleted && std::ranges::all_of(words_of(path), commoner);
    });
  }

  // The paths all have the same words, and are in order of code and then of preference.
  void add_endings(std::span<const Path> paths, Tables& tables) const {
    const bool ambiguous = paths.front().ending.code != paths.back().ending.code;
    const size_t first = tables.endings.size();
    for (const Path& path : paths) {
      const Ending& ending = path.ending;
      if (ending.deleted && ambiguous && settings_.guard_deletions) continue;
      const bool redundant = tables.endings.size() > first && tables.endings.back().code == ending.code &&
                             tables.endings.back().pauses >= ending.pauses &&
                             (!tables.endings.back().signs || tables.endings.back().signs == ending.signs);
      if (!redundant) tables.endings.push_back(ending);
    }
    if (tables.endings.size() == first) return;
    tables.endings.back().last = true;
    int32_t state = kRoot;
    for (const int32_t word : words_of(paths.front())) {
      const size_t next = slot_of(tables.states, state, word);
      tables.states[next].parent = state;
      tables.states[next].word = word;
      if (state != kRoot) tables.states[state].successors |= successor_bit(word);
      state = static_cast<int32_t>(next);
    }
    tables.states[state].first_ending = static_cast<int32_t>(first);
  }

  const Settings settings_;
  text::Tokenizer tokenizer_;
  text::WordTable words_;
  std::vector<int32_t> pieces_, path_words_;
  std::vector<Sign> signs_;  // One for each piece.
  std::vector<TermWord> term_;
  std::vector<Path> paths_;
};

}  // namespace

Tables compile(std::span<const text::Text> terms, std::span<const int32_t> codes, const Settings& settings) {
  if (terms.size() != codes.size()) throw std::invalid_argument("expected one code for each term");
  Tables tables;
  Compiler compiler(settings);
  for (size_t entry = 0; entry < terms.size(); entry++) {
    const size_t words = compiler.add(terms[entry], static_cast<int32_t>(entry), codes[entry]);
    tables.lengths.push_back(static_cast<int32_t>(words));
  }
  compiler.finish(tables);
  return tables;
}

}  // namespace gofast::match
