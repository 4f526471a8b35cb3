#include "match/automaton.hpp"

#include <stdexcept>

namespace gofast::match {

Automaton::Automaton(std::span<const State> states, std::span<const Ending> endings)
    : states_(states), endings_(endings), filter_(states.size() / 10 + 1) {
  bool has_room = false, fits = endings.empty() || endings.back().last;
  for (const State& state : states) {
    const uint64_t hash = hash_of(state.parent, state.word);
    filter_[filter_slot(hash)] |= filter_bits(hash);
    has_room |= state.parent == kNoState;
    fits &= state.first_ending < std::ssize(endings);
  }
  if (!has_room || !fits) throw std::invalid_argument("the matcher's states do not fit its endings");
}

}  // namespace gofast::match
