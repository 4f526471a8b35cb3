// Numbers as printf's %g writes them, in any locale.
#pragma once

#include <string>

#include "common/sparse.hpp"

namespace gofast::svmlight {

void print_number(std::string& text, double value, int digits);

// Appends " id:value" for each entry of a row, where id is the column plus `first_id`. `digits` is 8 or
// 9; a value that 8 would change gets 9.
void print_pairs(std::string& text, SparseView rows, int32_t row, int first_id, int digits);

}  // namespace gofast::svmlight
