#include "text/digests.hpp"

#include <algorithm>
#include <stdexcept>

#include "text/unicode.hpp"

namespace gofast::text {
namespace {

constexpr char kHashMark = '#';  // No token has it.

bool is_hashed(WordView words) { return words.lines.starts_with(kHashMark); }

class HashedWord {
 public:
  explicit HashedWord(std::string_view word) {
    uint64_t hash = WordView::hash(word);
    for (size_t i = 1; i < sizeof spelling_; i++, hash >>= 4) spelling_[i] = "0123456789abcdef"[hash & 15];
  }
  operator std::string_view() const { return {spelling_, sizeof spelling_}; }

 private:
  char spelling_[17] = {kHashMark};
};

// Each ASCII letter in lower case, each digit as it is, and 0 for the other characters.
constexpr auto kAsciiLetters = [] {
  std::array<char, 0x80> letters{};
  for (char c = '0'; c <= '9'; c++) letters[c] = c;
  for (char c = 'a'; c <= 'z'; c++) letters[c] = letters[c - 'a' + 'A'] = c;
  return letters;
}();

// A run of ASCII is copied with no branch on the kind of character, which would be mispredicted at every
// word.
template <class Unit>
void append_letters(const Unit* units, size_t length, std::string& letters) {
  for (size_t i = 0; i < length; i++) {
    char run[256];
    size_t size = 0;
    for (const size_t end = std::min(length, i + sizeof run); i < end && units[i] < 0x80; i++) {
      const char letter = run[size] = kAsciiLetters[units[i]];
      size += letter != 0;
    }
    letters.append(run, size);
    if (i < length && kind_of(units[i]) != Kind::kSeparator) append_folded(units[i], letters);
  }
}

void append_letters(Text text, std::string& letters) {
  if (text.width == 1) return append_letters(static_cast<const uint8_t*>(text.data), text.length, letters);
  if (text.width == 2) return append_letters(static_cast<const uint16_t*>(text.data), text.length, letters);
  append_letters(static_cast<const uint32_t*>(text.data), text.length, letters);
}

Digest digest(std::string_view letters) { return {WordView::hash(letters), letters.size()}; }

}  // namespace

WordTable hashed_words(WordView words) {
  if (is_hashed(words)) return WordTable::from_lines(words.lines);
  WordTable hashed;
  for (int32_t number = 0; number < words.size(); number++) {
    // If two words have one hash, the later takes a name that no word has, and so is never found.
    if (hashed.add(HashedWord(words[number])) != number)
      hashed.add(std::to_string(~number).insert(0, 1, kHashMark));
  }
  return hashed;
}

int32_t find_word(WordView words, std::string_view word) {
  return is_hashed(words) ? words.find(HashedWord(word)) : words.find(word);
}

std::vector<std::array<Digest, 3>> digest_letters(std::span<const Text> titles,
                                                  std::span<const Text> abstracts) {
  if (titles.size() != abstracts.size()) throw std::invalid_argument("expected an abstract for each title");
  std::vector<std::array<Digest, 3>> digests(titles.size());
  std::string letters;
  for (size_t i = 0; i < titles.size(); i++) {
    letters.clear();
    append_letters(titles[i], letters);
    const size_t middle = letters.size();
    append_letters(abstracts[i], letters);
    const std::string_view whole = letters;
    digests[i] = {digest(whole.substr(0, middle)), digest(whole.substr(middle)), digest(whole)};
  }
  return digests;
}

}  // namespace gofast::text
