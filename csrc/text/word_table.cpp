#include "text/word_table.hpp"

#include <limits>
#include <stdexcept>
#include <utility>

namespace gofast::text {

WordTable WordTable::from_lines(std::string_view lines) {
  WordTable table;
  for (int32_t number = 0; !lines.empty(); number++) {
    const size_t end = lines.find('\n');
    if (end == lines.npos || table.add(lines.substr(0, end)) != number) {
      throw std::invalid_argument("expected distinct words, each followed by a newline");
    }
    lines.remove_prefix(end + 1);
  }
  return table;
}

int32_t WordTable::insert(std::string_view word, uint32_t code, size_t slot) {
  if (lines_.size() + word.size() >= std::numeric_limits<uint32_t>::max()) {
    throw std::length_error("the distinct words take more than 4 GB");
  }
  const int32_t number = size();
  lines_.append(word).push_back('\n');
  starts_.push_back(static_cast<uint32_t>(lines_.size()));
  slots_[slot] = {code, number};
  if (2 * starts_.size() > slots_.size()) {
    for (const Slot moved : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (moved.number == kAbsent) continue;
      size_t at = moved.code & (slots_.size() - 1);
      while (slots_[at].number != kAbsent) at = (at + 1) & (slots_.size() - 1);
      slots_[at] = moved;
    }
  }
  return number;
}

}  // namespace gofast::text
