#include "match/scanner.hpp"

#include <algorithm>
#include <tuple>

#include "match/abbreviations.hpp"
#include "match/english.hpp"
#include "match/overlaps.hpp"

namespace gofast::match {
namespace {

// Between texts, the spellings are forgotten once they have this many pieces, which bounds memory.
constexpr size_t kMostPieces = 1 << 19;

}  // namespace

std::span<const Mention> Scanner::scan(text::Text text, bool keep_overruled) {
  if (piece_starts_.size() > kMostPieces) forget();
  const auto tokens = tokenizer_.split(text);
  Known& known = known_[text.width / 2];
  words_.clear();
  uint32_t previous_end = 0;
  for (const text::Token& token : tokens) {
    const size_t width = text.width;
    const std::string_view bytes(static_cast<const char*>(text.data) + token.start * width,
                                 (token.end - token.start) * width);
    const size_t number = known.numbers.add(bytes);
    if (number == known.spellings.size()) known.spellings.push_back(learn(text, token));
    const bool plain = token.start == previous_end + 1 && text[previous_end] == ' ';
    words_.push_back(
        {known.spellings[number], plain ? Gap::kNone : gap_between(text, previous_end, token.start)});
    previous_end = token.end;
  }

  mentions_.clear();
  for (uint32_t first = 0; first < words_.size(); first++) {
    if (words_[first].spelling.first_opening < words_[first].spelling.last_opening) match_from(first);
  }
  if (matcher_.settings_.abbreviations) resolve_abbreviations(text, tokens, mentions_);
  mark_overruled(mentions_);
  if (!keep_overruled)
    std::erase_if(mentions_, [](const Mention& mention) { return mention.traits & kOverruled; });

  const auto joins = [&](uint32_t boundary, uint32_t neighbour) {
    return words_[boundary].gap == Gap::kNone && words_[neighbour].spelling.content;
  };
  for (Mention& mention : mentions_) {
    if (mention.start > 0 && joins(mention.start, mention.start - 1)) mention.traits |= kOpenBefore;
    if (mention.end < words_.size() && joins(mention.end, mention.end)) mention.traits |= kOpenAfter;
    mention.start = tokens[mention.start].start;
    mention.end = tokens[mention.end - 1].end;
  }
  return mentions_;
}

Scanner::Spelling Scanner::learn(text::Text text, const text::Token& token) {
  Spelling spelling{};
  spelling.content = !is_function_word(token.word);
  spelling.first_piece = static_cast<uint32_t>(piece_starts_.size() - 1);
  for (const std::string& piece : pieces_of(text, token, matcher_.settings_.variants)) {
    matcher_.lexicon_.read(piece, readings_);
    piece_starts_.push_back(static_cast<uint32_t>(readings_.size()));
  }
  spelling.last_piece = static_cast<uint32_t>(piece_starts_.size() - 1);
  for (uint32_t i = piece_starts_[spelling.first_piece]; i < piece_starts_[spelling.first_piece + 1]; i++) {
    spelling.bits |= successor_bit(readings_[i].word);
  }
  next_.clear();
  advance({kRoot, ~0u, -1, 0, 0, 0}, spelling.first_piece, spelling.last_piece, next_);
  spelling.first_opening = static_cast<uint32_t>(openings_.size());
  openings_.insert(openings_.end(), next_.begin(), next_.end());
  spelling.last_opening = static_cast<uint32_t>(openings_.size());
  return spelling;
}

// Appends where the pieces of one word lead from a partial match.
void Scanner::advance(Partial partial, uint32_t piece, uint32_t last_piece,
                      std::vector<Partial>& reached) const {
  size_t from = reached.size();
  const size_t first = from;
  reached.push_back(partial);
  for (; piece < last_piece && from < reached.size(); piece++) {
    for (const size_t end = reached.size(); from < end; from++) {
      const Partial before = reached[from];
      for (uint32_t i = piece_starts_[piece]; i < piece_starts_[piece + 1]; i++) {
        const Reading reading = readings_[i];
        const int cost = before.cost + reading.cost;
        if (!(before.successors & successor_bit(reading.word)) || cost > matcher_.settings_.max_cost)
          continue;
        const size_t slot = slot_of(matcher_.states_, before.state, reading.word);
        const State& state = matcher_.states_[slot];
        if (state.parent == kNoState) continue;
        reached.push_back({static_cast<int32_t>(slot), state.successors, state.first_ending,
                           static_cast<uint8_t>(cost), before.inserted,
                           static_cast<uint8_t>(before.traits | reading.traits)});
      }
    }
  }
  reached.erase(reached.begin() + first, reached.begin() + from);
}

// Runs every partial match that begins at one word, side by side, until none is left.
void Scanner::match_from(uint32_t first) {
  const Settings& settings = matcher_.settings_;
  const size_t first_mention = mentions_.size();
  const Spelling& opening = words_[first].spelling;
  live_.clear();
  for (uint32_t i = opening.first_opening; i < opening.last_opening; i++) {
    if (openings_[i].first_ending >= 0) accept(openings_[i], first, first + 1, 0);
    if (openings_[i].successors) live_.push_back(openings_[i]);
  }
  const size_t limit =
      settings.window ? std::min(words_.size(), size_t{first} + settings.window) : words_.size();
  uint32_t pauses = 0;
  for (uint32_t at = first + 1; !live_.empty() && at < limit && words_[at].gap != Gap::kBreak; at++) {
    const Spelling& word = words_[at].spelling;
    pauses += words_[at].gap == Gap::kPause;
    next_.clear();
    for (Partial partial : live_) {
      if (partial.successors & word.bits) {
        const size_t known = next_.size();
        advance(partial, word.first_piece, word.last_piece, next_);
        for (size_t i = known; i < next_.size(); i++) {
          if (next_[i].first_ending >= 0) accept(next_[i], first, at + 1, pauses);
        }
      }
      if (pauses == 0 && partial.inserted < settings.insertions && partial.cost < settings.max_cost) {
        partial.inserted++;
        partial.cost++;
        partial.traits |= word.content ? +kLoose : 0;
        next_.push_back(partial);
      }
    }
    // Repeated words reach one state by many routes. Keeping the cheapest keeps the work linear.
    if (next_.size() > 4) {
      std::ranges::sort(next_, {},
                        [](const Partial& p) { return std::tie(p.state, p.inserted, p.cost, p.traits); });
      const auto repeats =
          std::ranges::unique(next_, {}, [](const Partial& p) { return std::tie(p.state, p.inserted); });
      next_.erase(repeats.begin(), repeats.end());
    }
    live_.swap(next_);
  }
  if (mentions_.size() > first_mention + 1) keep_cheapest(mentions_, first_mention);
}

void Scanner::accept(const Partial& partial, uint32_t first, uint32_t end, uint32_t pauses) {
  for (const Ending* ending = &matcher_.endings_[partial.first_ending];; ending++) {
    const uint32_t cost = partial.cost + ending->deleted * kDeletionCost;
    const bool allowed = partial.inserted ? !ending->deleted && pauses == 0 : pauses <= ending->pauses;
    const bool far_fetched = (partial.traits & kDerived) && (partial.inserted || ending->deleted);
    if (allowed && !far_fetched && cost <= static_cast<uint32_t>(matcher_.settings_.max_cost)) {
      const uint32_t traits = partial.traits | (ending->deleted ? +kLoose : 0);
      mentions_.push_back({ending->entry, ending->code, first, end, cost, traits});
    }
    if (ending->last) return;
  }
}

void Scanner::forget() {
  known_ = {};
  piece_starts_.assign(1, 0);
  readings_.clear();
  openings_.clear();
}

}  // namespace gofast::match
