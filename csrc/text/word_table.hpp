// Numbers distinct words 0, 1, ... in the order in which they are added.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace gofast::text {

// Open addressing over one block of text. Any number of threads may read a table that none is changing.
class WordTable {
 public:
  static constexpr int32_t kAbsent = -1;

  // The inverse of lines(). Throws std::invalid_argument if a word repeats or the last line is not ended.
  static WordTable from_lines(std::string_view lines);

  int32_t find(std::string_view word) const { return slots_[slot_of(word, hash(word))].number; }

  // The word's number, which is the old size() if it is new.
  int32_t add(std::string_view word) {
    const uint32_t code = hash(word);
    const size_t slot = slot_of(word, code);
    return slots_[slot].number != kAbsent ? slots_[slot].number : insert(word, code, slot);
  }

  // Valid until the next add().
  std::string_view operator[](int32_t number) const {
    return {lines_.data() + starts_[number], starts_[number + 1] - starts_[number] - 1};
  }
  int32_t size() const { return static_cast<int32_t>(starts_.size() - 1); }
  // The words in order, each followed by a newline.
  const std::string& lines() const { return lines_; }

 private:
  struct Slot {
    uint32_t code = 0;
    int32_t number = kAbsent;
  };

  template <class Integer>
  static uint64_t load(const char* bytes) {
    Integer value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
  }

  // Overlapping loads cover a word of any length with few branches and never read past it.
  static uint32_t hash(std::string_view word) {
    const auto mix = [](uint64_t value) {
      const unsigned __int128 product = static_cast<unsigned __int128>(value) * 0x9E3779B97F4A7C15;
      return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
    };
    const char* bytes = word.data();
    size_t left = word.size();
    uint64_t state = mix(left);
    for (; left > 8; bytes += 8, left -= 8) state = mix(state ^ load<uint64_t>(bytes));
    if (left >= 4) {
      state ^= load<uint32_t>(bytes) << 32 | load<uint32_t>(bytes + left - 4);
    } else if (left > 0) {
      state ^=
          load<uint8_t>(bytes) << 16 | load<uint8_t>(bytes + left / 2) << 8 | load<uint8_t>(bytes + left - 1);
    }
    return static_cast<uint32_t>(mix(state));
  }

  // The slot that holds the word, or the empty one where it belongs.
  size_t slot_of(std::string_view word, uint32_t code) const {
    for (size_t at = code;; at++) {
      at &= slots_.size() - 1;
      const Slot slot = slots_[at];
      if (slot.number == kAbsent || (slot.code == code && (*this)[slot.number] == word)) return at;
    }
  }

  int32_t insert(std::string_view word, uint32_t code, size_t slot);

  std::vector<Slot> slots_ = std::vector<Slot>(64);  // A power of two, at most half full.
  std::vector<uint32_t> starts_{0};
  std::string lines_;
};

}  // namespace gofast::text
