// Cutting a text into passages that can stand as evidence.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "text/tokenizer.hpp"

namespace gofast::match {

constexpr uint32_t kLongestSentence = 600;  // Characters. A longer one is cut at a space.

struct Sentence {
  uint32_t text, start, end;  // Without the space around it.
};

// A sentence ends at a form feed, a blank line or 。; or at one of . ! ? when a space follows and the next
// word has a capital or a digit in its first two characters, as "The" and "p53" have. An initial, "et al."
// and "e.g." end none.
std::vector<Sentence> sentences(std::span<const text::Text> texts);

}  // namespace gofast::match
