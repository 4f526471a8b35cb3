#include "text/unicode.hpp"

#include <cstdint>

namespace gofast::text {
namespace {

// Made by unicode_table.py. A character's entry is its Kind if it is spelled as it stands; any higher entry
// is where its spelling starts in kSpellings.
#include "unicode_table.inc"

constexpr char32_t kBlock = 128, kLastCharacter = 0x10FFFF;
constexpr uint32_t kFirstSpelling = 3;

uint32_t entry_of(char32_t character) {
  return character > kLastCharacter ? 0
                                    : kEntries[kBlockOf[character / kBlock] * kBlock + character % kBlock];
}

void append_utf8(char32_t character, std::string& word) {
  const int following = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
  constexpr unsigned kLead[] = {0, 0xC0, 0xE0, 0xF0};
  word += static_cast<char>(kLead[following] | character >> 6 * following);
  for (int i = following - 1; i >= 0; i--) word += static_cast<char>(0x80 | (character >> 6 * i & 0x3F));
}

}  // namespace

Kind kind_of(char32_t character) {
  const uint32_t entry = entry_of(character);
  return entry < kFirstSpelling ? static_cast<Kind>(entry) : Kind::kLetter;
}

void append_folded(char32_t character, std::string& word) {
  const uint32_t entry = entry_of(character);
  if (entry < kFirstSpelling) return append_utf8(character, word);
  word += reinterpret_cast<const char*>(kSpellings + entry);
}

}  // namespace gofast::text
