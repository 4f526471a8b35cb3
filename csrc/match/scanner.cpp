#include "match/scanner.hpp"

#include <algorithm>
#include <tuple>

#include "match/abbreviations.hpp"
#include "match/english.hpp"
#include "match/overlaps.hpp"

namespace gofast::match {
namespace {

// Whether the word labels a section of a structured abstract, as "METHODS:" does. Acronyms are shorter.
bool is_section_label(text::Text text, const text::Token& token) {
  if (token.end == text.length || text[token.end] != ':' || token.end - token.start < 6) return false;
  return std::ranges::all_of(with_capitals(text, token), is_capital);
}

// Whether a match skips one number to reach another, as one of IL-1 would in "IL-6 at 1". A list, such as
// "IL-6 and 1" or "IL-6/1", does mean both.
bool passes_over_a_number(text::Text text, std::span<const text::Token> tokens, const Mention& mention) {
  if (!(mention.flags & kLoose) || mention.end - mention.start < 3) return false;
  const text::Token &before = tokens[mention.end - 2], &last = tokens[mention.end - 1];
  const bool listed = before.word == "and" || before.word == "or" || text[before.end] == '/';
  return is_digit(tokens[mention.start + 1].word[0]) && is_digit(last.word[0]) && !listed;
}

}  // namespace

std::span<const Mention> Scanner::scan(text::Text text, bool keep_overruled) {
  const auto tokens = tokenizer_.split(text);
  text_ = text;
  tokens_ = tokens;
  read_words(text, tokens);
  mentions_.clear();
  for (const Start start : find_starts()) match_from(start);
  if (settings_.variants) {
    std::erase_if(mentions_, [&](const Mention& mention) {
      return is_section_label(text, tokens[mention.end - 1]) || passes_over_a_number(text, tokens, mention);
    });
  }
  if (settings_.abbreviations) resolve_abbreviations(text, tokens, mentions_);
  mark_overruled(mentions_);
  if (!keep_overruled) {
    std::erase_if(mentions_, [](const Mention& mention) { return mention.flags & kOverruled; });
  }

  const auto joins = [&](uint32_t boundary, uint32_t neighbour) {
    return words_[boundary].gap == Gap::kNone && words_[neighbour].content;
  };
  for (Mention& mention : mentions_) {
    if (mention.start > 0 && joins(mention.start, mention.start - 1)) mention.flags |= kOpenBefore;
    if (mention.end < words_.size() && joins(mention.end, mention.end)) mention.flags |= kOpenAfter;
    mention.start = tokens[mention.start].start;
    mention.end = tokens[mention.end - 1].end;
  }
  return mentions_;
}

void Scanner::read_words(text::Text text, std::span<const text::Token> tokens) {
  fingerprints_.resize(tokens.size());
  words_.resize(tokens.size());
  for (size_t i = 0; i < tokens.size(); i++) {
    fingerprints_[i] = memo_.fingerprint(text, tokens[i]);
    memo_.prefetch(fingerprints_[i]);
  }
  uint32_t previous_end = 0;
  for (size_t i = 0; i < tokens.size(); i++) {
    const text::Token& token = tokens[i];
    Spelling& word = words_[i] = memo_.get(fingerprints_[i], [&] { return learn(text, token); });
    if (token.start != previous_end + 1 || text[previous_end] != ' ') {
      word.gap = gap_between(text, previous_end, token.start);
    }
    previous_end = token.end;
  }
}

Scanner::Spelling Scanner::learn(text::Text text, const text::Token& token) {
  const auto pieces = pieces_of(text, token, settings_.variants);
  const auto size = [](const auto& list) { return static_cast<uint32_t>(list.size()); };
  Spelling word{};
  word.content = !is_function_word(token.word);
  Lists lists{size(readings_), 0, size(openings_), 0, pieces.size() == 1};
  for (const std::string& piece : pieces) {
    const size_t known = readings_.size();
    lexicon_.read(piece, readings_);
    if (readings_.size() == known) {
      readings_.resize(lists.first_reading);
      return word;
    }
    readings_.back().ends_piece = true;
  }
  lists.last_reading = size(readings_);
  const Reading* reading = &readings_[lists.first_reading];
  word.word = reading->ends_piece ? reading->word : kSeveral;
  do word.bits |= successor_bit(reading->word);
  while (!reading++->ends_piece);

  next_.clear();
  advance({kRoot, ~0u, -1, 0, 0, 0}, lists);
  for (const Partial& opening : next_) {
    openings_.push_back(opening);
    word.is_term |= opening.first_ending >= 0;
    if (opening.successors) word.state = word.successors ? kSeveral : opening.state;
    word.successors |= opening.successors;
  }
  lists.last_opening = size(openings_);
  word.lists = size(lists_);
  lists_.push_back(lists);
  return word;
}

// Finds the words at which a match can start. Most words open some term, but few are followed by its second
// word. Running the automaton from each would cost a mispredicted branch and a cache miss, so these filters
// have no branch that depends on a word.
std::span<const Scanner::Start> Scanner::find_starts() {
  const uint32_t size = static_cast<uint32_t>(words_.size());
  starts_.resize(size);
  reaches_.assign(size, 0);
  for (uint32_t distance = 1; distance <= settings_.insertions + 1u && distance < size; distance++) {
    size_t plausible = 0;
    for (uint32_t first = 0; first < size - distance; first++) {
      starts_[plausible].first = first;
      plausible += (words_[first].successors & words_[first + distance].bits) != 0;
    }
    for (const Start start : std::span(starts_.data(), plausible)) {
      const int32_t state = words_[start.first].state, word = words_[start.first + distance].word;
      const bool possible = (state == kSeveral) | (word == kSeveral) | automaton_.may_step(state, word);
      reaches_[start.first] = std::max(reaches_[start.first], distance * possible);
    }
  }
  size_t count = 0;
  for (uint32_t first = 0; first < size; first++) {
    starts_[count] = {first, reaches_[first]};
    count += words_[first].is_term | (reaches_[first] > 0);
  }
  for (const auto [first, reach] : std::span(starts_.data(), count)) {
    const Spelling &opening = words_[first], &next = words_[first + reach];
    __builtin_prefetch(&lists_[opening.lists]);
    __builtin_prefetch(&lists_[next.lists]);
    __builtin_prefetch(automaton_.first_probe(opening.state * (reach > 0), next.word * (reach > 0)));
  }
  for (const auto [first, reach] : std::span(starts_.data(), count)) {
    __builtin_prefetch(&openings_[lists_[words_[first].lists].first_opening]);
    __builtin_prefetch(&readings_[lists_[words_[first + reach].lists].first_reading]);
  }
  return {starts_.data(), count};
}

// Appends to next_ the state that one reading leads to, if there is one.
inline void Scanner::step(const Partial& partial, const Reading& reading) {
  const int32_t number = automaton_.step(partial.state, reading.word);
  const int cost = partial.cost + reading.cost;
  if (number == kNoState || cost > settings_.max_cost) return;
  const State& state = automaton_.state(number);
  next_.push_back({number, state.successors, state.first_ending, static_cast<uint8_t>(cost), partial.inserted,
                   static_cast<uint8_t>(partial.flags | reading.flags), partial.skipped});
}

// Appends to next_ the states that all the pieces of one word lead to.
inline void Scanner::advance(const Partial& partial, const Lists& word) {
  if (word.one_piece) {
    for (uint32_t i = word.first_reading; i < word.last_reading; i++) step(partial, readings_[i]);
    return;
  }
  const size_t first = next_.size();
  size_t from = first;
  next_.push_back(partial);
  for (uint32_t i = word.first_reading; i < word.last_reading && from < next_.size();) {
    const size_t end = next_.size();
    do {
      for (size_t before = from; before < end; before++) step(Partial(next_[before]), readings_[i]);
    } while (!readings_[i++].ends_piece);
    from = end;
  }
  next_.erase(next_.begin() + first, next_.begin() + from);
}

// Runs every partial match that begins at one word, side by side, until none is left.
void Scanner::match_from(Start start) {
  const uint32_t first = start.first;
  const size_t first_mention = mentions_.size();
  const Lists& lists = lists_[words_[first].lists];
  live_.clear();
  for (uint32_t i = lists.first_opening; i < lists.last_opening; i++) {
    if (openings_[i].first_ending >= 0) accept(openings_[i], first, first + 1, 0);
    if (start.reach && openings_[i].successors) live_.push_back(openings_[i]);
  }
  const size_t limit =
      settings_.window ? std::min(words_.size(), size_t{first} + settings_.window) : words_.size();
  uint32_t pauses = 0;
  for (uint32_t at = first + 1; !live_.empty() && at < limit && words_[at].gap != Gap::kBreak; at++) {
    const Spelling& word = words_[at];
    pauses += word.gap == Gap::kPause;
    next_.clear();
    for (const Partial& partial : live_) {
      if (partial.successors & word.bits) {
        const size_t known = next_.size();
        advance(partial, lists_[word.lists]);
        for (size_t i = known; i < next_.size(); i++) {
          if (next_[i].first_ending >= 0) accept(next_[i], first, at + 1, pauses);
        }
      }
      const bool dead_end =
          !partial.successors || (partial.inserted + 1u == at - first && at - first >= start.reach);
      if (!dead_end && pauses == 0 && partial.inserted < settings_.insertions &&
          partial.cost < settings_.max_cost && !(partial.flags & kDerived)) {
        Partial& skipping = next_.emplace_back(partial);
        skipping.inserted++;
        skipping.cost++;
        skipping.skipped |= at - first < 32 ? uint32_t{1} << (at - first) : 0;
        skipping.flags |= word.content ? +kLoose : 0;
      }
    }
    // Repeated words reach one state by many routes. Keeping one of each keeps the work in bounds.
    if (next_.size() > 8) {
      // Past two insertions there are too many routes to tell apart by the words that they skip.
      const auto identity = [](const Partial& p) {
        return std::tuple(p.state, p.inserted, p.cost, p.flags, p.inserted <= 2 ? p.skipped : 0);
      };
      std::ranges::sort(next_, {}, identity);
      next_.erase(std::ranges::unique(next_, {}, identity).begin(), next_.end());
    }
    live_.swap(next_);
  }
  if (mentions_.size() > first_mention + 1) keep_cheapest(mentions_, first_mention);
}

void Scanner::accept(const Partial& partial, uint32_t first, uint32_t end, uint32_t pauses) {
  for (const Ending* ending = automaton_.endings(partial.first_ending);; ending++) {
    const uint32_t cost = partial.cost + ending->deleted * kDeletionCost;
    const bool allowed = partial.inserted ? !ending->deleted && pauses == 0 : pauses <= ending->pauses;
    const bool too_loose = (partial.flags & kDerived) && (partial.inserted || ending->deleted);
    if (allowed && !too_loose && cost <= static_cast<uint32_t>(settings_.max_cost) &&
        !(ending->signs && contradicts(ending->signs, partial, first, end))) {
      const uint32_t flags = partial.flags | (ending->deleted ? +kLoose : 0);
      mentions_.push_back({ending->entry, ending->code, first, end, cost, flags});
    }
    if (ending->last) return;
  }
}

// Few terms have a sign, so a text's signs are read only where such a term is otherwise matched.
bool Scanner::contradicts(Signs signs, const Partial& partial, uint32_t first, uint32_t end) const {
  size_t pieces = 0;
  for (uint32_t at = first; at < end && at - first < 32; at++) {
    if (partial.skipped >> (at - first) & 1) continue;
    const Lists& lists = lists_[words_[at].lists];
    for (uint32_t i = lists.first_reading; i < lists.last_reading; i++) pieces += readings_[i].ends_piece;
    const Signs wanted = signs & placed(Sign::kBoth, pieces - 1);  // kBoth has both bits.
    const Signs written = wanted ? placed(sign_of(text_, tokens_, at), pieces - 1) : 0;
    if (written && written != wanted) return true;
  }
  return false;
}

}  // namespace gofast::match
