// Numbers distinct words 0, 1, ... in the order in which they are added.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gofast::text {

// A table by open addressing, in arrays that the caller owns. Models hold these arrays, so a change to the
// hash or the probing is a change to their format.
struct WordView {
  static constexpr int32_t kAbsent = -1;

  struct Slot {
    uint32_t code = 0;
    int32_t number = kAbsent;
  };

  std::string_view lines;            // The words in order, each followed by a newline.
  std::span<const uint32_t> starts;  // Where each line starts, and then where the last ends.
  std::span<const Slot> slots;       // Their number is a power of two, and at least one is empty.

  int32_t size() const { return static_cast<int32_t>(starts.size() - 1); }
  std::string_view operator[](int32_t number) const {
    return {lines.data() + starts[number], starts[number + 1] - starts[number] - 1};
  }
  int32_t find(std::string_view word) const {
    return slots[slot_of(word, static_cast<uint32_t>(hash(word)))].number;
  }

  // The slot that holds the word, or the empty one where it belongs.
  size_t slot_of(std::string_view word, uint32_t code) const {
    for (size_t at = code;; at++) {
      at &= slots.size() - 1;
      const Slot slot = slots[at];
      if (slot.number == kAbsent || (slot.code == code && (*this)[slot.number] == word)) return at;
    }
  }

  template <class Integer>
  static uint64_t load(const char* bytes) {
    Integer value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
  }

  // Overlapping loads cover a word of any length with few branches and never read past it.
  static uint64_t hash(std::string_view word) {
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
    return mix(state);
  }
};

// Owns the arrays, and grows. Any number of threads may read a table that none is changing.
class WordTable {
 public:
  static constexpr int32_t kAbsent = WordView::kAbsent;

  // The inverse of lines(). Throws std::invalid_argument if a word repeats or the last line is not ended.
  static WordTable from_lines(std::string_view lines);

  // The word's number, which is the old size() if it is new.
  int32_t add(std::string_view word) {
    const auto code = static_cast<uint32_t>(WordView::hash(word));
    const size_t slot = view().slot_of(word, code);
    return slots_[slot].number != kAbsent ? slots_[slot].number : insert(word, code, slot);
  }

  // The view and the words are valid until the next add().
  WordView view() const { return {lines_, starts_, slots_}; }
  std::string_view operator[](int32_t number) const { return view()[number]; }
  int32_t find(std::string_view word) const { return view().find(word); }
  int32_t size() const { return view().size(); }
  const std::string& lines() const { return lines_; }

 private:
  using Slot = WordView::Slot;

  int32_t insert(std::string_view word, uint32_t code, size_t slot);

  std::string lines_;
  std::vector<uint32_t> starts_{0};
  std::vector<Slot> slots_ = std::vector<Slot>(64);  // At most half full.
};

}  // namespace gofast::text
