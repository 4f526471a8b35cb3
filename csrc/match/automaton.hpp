// A finite-state machine over the lexicon's words: a trie of the terms, and of each with one word deleted.
// Its transitions are one hash table, so a step costs the same however many terms there are.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace gofast::match {

constexpr int32_t kRoot = -1, kNoState = -2;
constexpr uint32_t kDeletionCost = 2;

// A state is known by its slot in the table, where it is filed under the transition that leads to it.
struct State {
  int32_t parent = kNoState, word = 0;
  uint32_t successors = 0;  // Has bit (word % 32) set for each word that leads on: most steps end here.
  int32_t first_ending = -1;
};

// A term that a state accepts.
struct Ending {
  int32_t entry, code;
  uint16_t pauses;  // How many the term itself has, as in "E. coli". A match may cross no more.
  uint8_t deleted, last;
};

inline uint32_t successor_bit(int32_t word) { return uint32_t{1} << (word & 31); }

// The slot that holds the transition, or the empty one where it belongs.
inline size_t slot_of(std::span<const State> states, int32_t parent, int32_t word) {
  const uint64_t both = uint64_t{static_cast<uint32_t>(parent)} << 32 | static_cast<uint32_t>(word);
  const uint64_t mixed = both * 0x9E3779B97F4A7C15, hash = (mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15 >> 32;
  for (size_t at = hash * states.size() >> 32;; at = at + 1 < states.size() ? at + 1 : 0) {
    const State& state = states[at];
    if (state.parent == kNoState || (state.parent == parent && state.word == word)) return at;
  }
}

}  // namespace gofast::match
