#include "text/porter.hpp"

#include <algorithm>
#include <span>
#include <string_view>

namespace gofast::text {
namespace {

struct Rule {
  std::string_view suffix, replacement = "";
};

// In each step only the longest suffix that fits is tried, so one that ends another comes after it.
constexpr Rule kStep1a[] = {{"sses", "ss"}, {"ies", "i"}, {"ss", "ss"}, {"s"}};
constexpr Rule kStep2[] = {{"ational", "ate"}, {"tional", "tion"}, {"enci", "ence"},   {"anci", "ance"},
                           {"izer", "ize"},    {"abli", "able"},   {"alli", "al"},     {"entli", "ent"},
                           {"eli", "e"},       {"ousli", "ous"},   {"ization", "ize"}, {"ation", "ate"},
                           {"ator", "ate"},    {"alism", "al"},    {"iveness", "ive"}, {"fulness", "ful"},
                           {"ousness", "ous"}, {"aliti", "al"},    {"iviti", "ive"},   {"biliti", "ble"}};
constexpr Rule kStep3[] = {{"icate", "ic"}, {"ative"}, {"alize", "al"}, {"iciti", "ic"},
                           {"ical", "ic"},  {"ful"},   {"ness"}};
constexpr Rule kStep4[] = {{"al"},   {"ance"}, {"ence"},  {"er"},   {"ic"},  {"able"},
                           {"ible"}, {"ant"},  {"ement"}, {"ment"}, {"ent"}, {"ou"},
                           {"ism"},  {"ate"},  {"iti"},   {"ous"},  {"ive"}, {"ize"}};

// While a word is being stemmed, a "y" that is a consonant is written "Y".
bool is_vowel(char c) { return c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u' || c == 'y'; }
bool is_one_of(char c, std::string_view letters) { return letters.find(c) != letters.npos; }
bool has_vowel(std::string_view stem) { return std::ranges::any_of(stem, is_vowel); }

// The paper's *o: consonant, vowel, and a consonant other than w, x or y.
bool ends_short(std::string_view stem) {
  const size_t n = stem.size();
  return n >= 3 && !is_vowel(stem[n - 3]) && is_vowel(stem[n - 2]) && !is_vowel(stem[n - 1]) &&
         !is_one_of(stem[n - 1], "wxY");
}

// Where the first vowel and consonant from `start` on end. A stem that reaches this place has m > 0.
size_t after_syllable(std::string_view word, size_t start) {
  for (size_t i = start + 1; i < word.size(); i++) {
    if (is_vowel(word[i - 1]) && !is_vowel(word[i])) return i + 1;
  }
  return word.size();
}

std::string_view without(std::string_view word, size_t letters) {
  return word.substr(0, word.size() - letters);
}

// Applies the first rule that fits, provided that it leaves a stem of `shortest` letters.
void apply(std::span<const Rule> rules, size_t shortest, std::string& word) {
  for (const auto& [suffix, replacement] : rules) {
    if (word.back() != suffix.back() || !word.ends_with(suffix)) continue;
    if (word.size() - suffix.size() >= shortest) {
      word.resize(word.size() - suffix.size());
      word += replacement;
    }
    return;
  }
}

void strip_ed_or_ing(size_t measure_1, std::string& word) {
  if (word.ends_with("eed")) {
    if (word.size() - 3 >= measure_1) word.pop_back();
    return;
  }
  const size_t letters = word.ends_with("ed") ? 2 : word.ends_with("ing") ? 3 : 0;
  if (letters == 0 || !has_vowel(without(word, letters))) return;
  const std::string_view stem = without(word, letters);
  const bool doubled =
      stem.size() >= 2 && stem.back() == stem.end()[-2] && is_one_of(stem.back(), "bdfgmnprt");
  const bool lost_e = stem.ends_with("at") || stem.ends_with("bl") || stem.ends_with("iz") ||
                      (stem.size() == measure_1 && ends_short(stem));
  word.resize(stem.size() - doubled);
  if (lost_e) word += 'e';
}

}  // namespace

void porter_stem(std::string& word) {
  if (word.size() <= 2) return;
  for (size_t i = 0; i < word.size(); i++) {
    if (word[i] == 'y' && (i == 0 || is_vowel(word[i - 1]))) word[i] = 'Y';
  }
  // The shortest stems with the paper's m > 0 and m > 1.
  const size_t measure_1 = after_syllable(word, 0), measure_2 = after_syllable(word, measure_1);

  apply(kStep1a, 0, word);
  strip_ed_or_ing(measure_1, word);
  if (is_one_of(word.back(), "yY") && has_vowel(without(word, 1))) word.back() = 'i';
  apply(kStep2, measure_1, word);
  apply(kStep3, measure_1, word);
  if (word.ends_with("sion") || word.ends_with("tion")) {
    if (word.size() - 3 >= measure_2) word.resize(word.size() - 3);
  } else {
    apply(kStep4, measure_2, word);
  }
  if (word.back() == 'e' && word.size() > (ends_short(without(word, 1)) ? measure_2 : measure_1))
    word.pop_back();
  if (word.ends_with("ll") && word.size() > measure_2) word.pop_back();
  std::ranges::replace(word, 'Y', 'y');
}

}  // namespace gofast::text
