// A finite-state machine over the lexicon's words: a trie of the terms, and of each with one word deleted.
// Its transitions are one hash table, so a step costs the same however many terms there are.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "match/signs.hpp"

namespace gofast::match {

constexpr int32_t kRoot = -1, kNoState = -2;
constexpr uint32_t kDeletionCost = 2;

// A state is known by its slot in the table, where it is filed under the transition that leads to it.
struct State {
  int32_t parent = kNoState, word = 0;
  uint32_t successors = 0;  // Bit (word % 32) is set for each word that has a transition from here.
  int32_t first_ending = -1;
};

// A term that a state accepts.
struct Ending {
  int32_t entry, code;
  uint16_t pauses;  // How many Gap::kPause the term itself has, as "E. coli" does. A match may cross no more.
  uint8_t deleted, last;
  Signs signs = 0;
};

inline uint32_t successor_bit(int32_t word) { return uint32_t{1} << (word & 31); }

inline uint64_t hash_of(int32_t parent, int32_t word) {
  const uint64_t both = uint64_t{static_cast<uint32_t>(parent)} << 32 | static_cast<uint32_t>(word);
  const uint64_t mixed = both * 0x9E3779B97F4A7C15;
  return (mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15;
}

inline size_t home_of(std::span<const State> states, int32_t parent, int32_t word) {
  return (hash_of(parent, word) >> 32) * states.size() >> 32;
}

// The slot that holds the transition, or the empty one where it belongs.
inline size_t slot_of(std::span<const State> states, int32_t parent, int32_t word) {
  for (size_t at = home_of(states, parent, word);; at = at + 1 < states.size() ? at + 1 : 0) {
    const State& state = states[at];
    if (state.parent == kNoState || (state.parent == parent && state.word == word)) return at;
  }
}

class Automaton {
 public:
  // The caller owns the arrays. Throws std::invalid_argument if they do not fit together.
  Automaton(std::span<const State> states, std::span<const Ending> endings);

  // False only if the state has no transition for the word. It has no branch, so the memory reads of many
  // calls can overlap.
  bool may_step(int32_t from, int32_t word) const {
    const uint64_t hash = hash_of(from, word);
    return !(~filter_[filter_slot(hash)] & filter_bits(hash));
  }
  // The state that a word leads to, or kNoState.
  int32_t step(int32_t from, int32_t word) const {
    if (!may_step(from, word)) return kNoState;
    const size_t slot = slot_of(states_, from, word);
    return states_[slot].parent == kNoState ? kNoState : static_cast<int32_t>(slot);
  }
  const State* first_probe(int32_t from, int32_t word) const {
    return &states_[home_of(states_, from, word)];
  }
  const State& state(int32_t number) const { return states_[number]; }
  const Ending* endings(int32_t first) const { return &endings_[first]; }

 private:
  size_t filter_slot(uint64_t hash) const { return (hash >> 32) * filter_.size() >> 32; }
  static uint64_t filter_bits(uint64_t hash) {
    return uint64_t{1} << (hash >> 26 & 63) | uint64_t{1} << (hash >> 20 & 63) |
           uint64_t{1} << (hash >> 14 & 63);
  }

  std::span<const State> states_;
  std::span<const Ending> endings_;
  // A Bloom filter of the transitions. Most steps fail, and it is small enough to say so from the cache.
  std::vector<uint64_t> filter_;
};

}  // namespace gofast::match
