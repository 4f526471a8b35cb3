// The signs that tell CD4+ from CD4-, p53+/- from p53-/-, and (+)-menthol from (-)-menthol.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "text/tokenizer.hpp"

namespace gofast::match {

enum class Sign : uint8_t { kNone, kPlus, kMinus, kBoth };

// The signs of a phrase's first pieces, in two bits each. A word's sign is that of its last piece.
using Signs = uint32_t;
constexpr size_t kSignedPieces = 16;

inline Signs placed(Sign sign, size_t piece) {
  return piece < kSignedPieces ? static_cast<Signs>(sign) << 2 * piece : 0;
}

// A sign follows its word, bare, in brackets or as "positive" or "negative"; or it goes before, in brackets.
// A hyphen that joins two words is not a sign, except between signed markers, as in CD4-CD8+.
Sign sign_of(text::Text text, std::span<const text::Token> tokens, size_t word);

// For each i, whether terms[i] has a signed word that texts[i] has only with other signs. It is quickest when
// equal texts are together. Throws std::invalid_argument unless there are as many of each.
std::vector<uint8_t> contradicted(std::span<const text::Text> terms, std::span<const text::Text> texts);

}  // namespace gofast::match
