// A scanner's cache, with one value for each spelling of a word.
#pragma once

#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "text/tokenizer.hpp"

namespace gofast::match {

// A spelling is known by a 64-bit fingerprint, kept beside its value, so that a look-up touches one cache
// line and can be prefetched. Among 2^18 spellings, any two share one with a chance of 2^-29.
template <class Value>
class Memo {
 public:
  // A hash of the token's characters as they are in memory. It is never 0, which marks an empty slot.
  static uint64_t fingerprint(text::Text text, const text::Token& token) {
    const char* const begin = static_cast<const char*>(text.data);
    const char *bytes = begin + size_t{token.start} * text.width, *end = begin + text.length * text.width;
    size_t left = size_t{token.end - token.start} * text.width;
    uint64_t state = (left * 8 + text.width) * 0x9E3779B97F4A7C15, eight = 0;
    for (; left > 8; bytes += 8, left -= 8) {
      std::memcpy(&eight, bytes, 8);
      state = mix(state ^ eight);
    }
    if (end - bytes >= 8) {
      std::memcpy(&eight, bytes, 8);
    } else {
      std::memcpy(&eight, bytes, left);
    }
    const uint64_t hash = mix(state ^ eight << (64 - 8 * left));
    return hash ? hash : 1;
  }

  void prefetch(uint64_t fingerprint) const {
    __builtin_prefetch(&slots_[fingerprint & (slots_.size() - 1)]);
  }

  template <class Learn>
  Value get(uint64_t fingerprint, Learn learn) {
    Slot& slot = slot_of(fingerprint);
    if (slot.fingerprint) return slot.value;
    const Value value = learn();
    slot = {fingerprint, value};
    if (++size_ * 2 > slots_.size()) {
      for (const Slot& moved : std::exchange(slots_, std::vector<Slot>(4 * slots_.size()))) {
        if (moved.fingerprint) slot_of(moved.fingerprint) = moved;
      }
    }
    return value;
  }

  size_t size() const { return size_; }

 private:
  struct alignas(32) Slot {
    uint64_t fingerprint = 0;
    Value value{};
  };

  // SplitMix64's finaliser, which is one to one: spellings of one length up to eight bytes never collide.
  static uint64_t mix(uint64_t value) {
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9;
    value = (value ^ value >> 27) * 0x94D049BB133111EB;
    return value ^ value >> 31;
  }

  Slot& slot_of(uint64_t fingerprint) {
    for (size_t at = fingerprint;; at++) {
      Slot& slot = slots_[at & (slots_.size() - 1)];
      if (slot.fingerprint == fingerprint || !slot.fingerprint) return slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(1024);  // A power of two, at most half full.
  size_t size_ = 0;
};

}  // namespace gofast::match
