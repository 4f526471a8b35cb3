#include "match/lexicon.hpp"

#include <algorithm>
#include <stdexcept>

#include "match/english.hpp"
#include "match/mention.hpp"
#include "match/spelling.hpp"

namespace gofast::match {
namespace {

// A character is edited only if one of the two words is longer than kShort.
constexpr size_t kShort = 8, kLongest = 64;

// A word with a digit is never edited, so that no edit changes a number.
bool is_editable(std::string_view word) {
  return word.size() >= kShort && word.size() <= kLongest &&
         std::ranges::all_of(word, [](char letter) { return letter >= 'a' && letter <= 'z'; });
}

// The hashes of the word, and of the word without each letter but the first.
template <class Visit>
void for_each_key(std::string_view word, Visit visit) {
  constexpr uint64_t kBase = 0x9E3779B97F4A7C15;
  const auto finish = [](uint64_t hash) { return static_cast<uint32_t>((hash ^ hash >> 29) * kBase >> 32); };
  uint64_t prefixes[kLongest + 1] = {0};
  for (size_t i = 0; i < word.size(); i++) prefixes[i + 1] = prefixes[i] * kBase + word[i];
  visit(finish(prefixes[word.size()]));
  if (word.size() <= kShort) return;
  uint64_t suffix = 0, power = 1;
  for (size_t i = word.size() - 1; i > 0; i--) {
    visit(finish(prefixes[i] * power + suffix));
    suffix += word[i] * power;
    power *= kBase;
  }
}

size_t home_of(uint32_t key, size_t slots) { return uint64_t{key} * slots >> 32; }

}  // namespace

std::string key_of(const std::string& piece, const Settings& settings) {
  std::string word = lower_case(piece);
  return settings.variants && !is_function_word(word) ? standard_form(std::move(word)) : word;
}

std::vector<NearSlot> index_near_words(const text::WordTable& words) {
  std::vector<NearSlot> filed;
  for (int32_t word = 0; word < words.size(); word++) {
    if (is_editable(words[word]))
      for_each_key(words[word], [&](uint32_t key) { filed.push_back({key, word}); });
  }
  std::vector<NearSlot> slots(filed.size() * 3 / 2 + 1);
  for (const NearSlot slot : filed) {
    size_t at = home_of(slot.key, slots.size());
    while (slots[at].word >= 0) at = at + 1 < slots.size() ? at + 1 : 0;
    slots[at] = slot;
  }
  return slots;
}

Lexicon::Lexicon(text::WordTable words, std::span<const NearSlot> near, const Settings& settings)
    : words_(std::move(words)), near_(near), settings_(settings) {
  if (std::ranges::any_of(near, [&](NearSlot slot) { return slot.word >= words_.size(); }) ||
      std::ranges::none_of(near, [](NearSlot slot) { return slot.word < 0; })) {
    throw std::invalid_argument("the table of near words does not fit the lexicon");
  }
}

void Lexicon::read(const std::string& piece, std::vector<Reading>& readings) const {
  const size_t first = readings.size();
  const auto add = [&](int32_t word, uint8_t flags) {  // The cheaper readings come first.
    if (word != text::WordTable::kAbsent &&
        std::none_of(readings.begin() + first, readings.end(), [&](Reading r) { return r.word == word; })) {
      readings.push_back({word, flags != 0, flags});
    }
  };
  const std::string word = lower_case(piece), key = key_of(word, settings_);
  add(words_.find(key), 0);
  if (settings_.variants) {
    if (word != piece) add(words_.find(piece), 0);
    if (piece.size() > 2 && piece.back() == 's' && is_capital(piece.end()[-2])) {
      add(words_.find(piece.substr(0, piece.size() - 1)), 0);
      add(words_.find(word.substr(0, word.size() - 1)), 0);
    }
    for (Relative& relative : relatives(word)) {
      if (relative.derived && !settings_.derivations) break;
      add(words_.find(standard_form(std::move(relative.word))), relative.derived ? +kDerived : 0);
    }
  }
  // A word that the vocabulary has is never taken as a typo for another.
  if (!settings_.character_edits || readings.size() > first || !is_editable(key)) return;
  uint32_t hashes[kLongest];
  size_t count = 0;
  for_each_key(key, [&](uint32_t hash) {
    hashes[count++] = hash;
    __builtin_prefetch(&near_[home_of(hash, near_.size())]);
  });
  for (const uint32_t hash : std::span(hashes, count)) {
    for (size_t at = home_of(hash, near_.size()); near_[at].word >= 0;
         at = at + 1 < near_.size() ? at + 1 : 0) {
      if (near_[at].key != hash) continue;
      const std::string_view other = words_[near_[at].word];
      if (std::max(key.size(), other.size()) > kShort && is_slip(key, other)) add(near_[at].word, kMisspelt);
    }
  }
}

}  // namespace gofast::match
