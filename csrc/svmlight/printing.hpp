// Numbers as printf's %g writes them, in any locale.
#pragma once

#include <charconv>
#include <string>

#include "common/sparse.hpp"

namespace gofast::svmlight {

inline void print_number(std::string& text, double value, int digits) {
  char buffer[64];
  text.append(buffer, std::to_chars(buffer, std::end(buffer), value, std::chars_format::general, digits).ptr);
}

// Appends " id:value" for each entry of a row, where id is the column plus `first_id`.
inline void print_pairs(std::string& text, SparseView rows, int32_t row, int first_id, int digits) {
  for (int64_t entry = rows.starts[row]; entry < rows.starts[row + 1]; entry++) {
    text += ' ';
    text += std::to_string(rows.columns[entry] + first_id);
    text += ':';
    print_number(text, rows.values[entry], digits);
  }
}

}  // namespace gofast::svmlight
