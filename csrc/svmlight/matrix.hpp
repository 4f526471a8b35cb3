// Multi-label matrix files, whose rows are like "3,17 0:0.5 9:1.2". Those of the extreme-classification
// repository start with a line of three counts: rows, features and labels. LIBSVM's have no such header.
#pragma once

#include "svmlight/lines.hpp"

namespace gofast::svmlight {

struct Matrix {
  Sparse features;  // The columns are the ids as written, ascending.
  std::vector<int64_t> label_starts{0}, labels;
  bool has_header = false;
};

// A line of blanks is a row with no labels and no features. An empty line, or a comment alone, is no row.
Matrix read_matrix(Lines& lines);

// The rows from `begin` to `end`, with the columns of `labels` as their labels. Every float reads back
// exactly.
std::string print_matrix_rows(SparseView features, SparseView labels, int32_t begin, int32_t end,
                              int first_id);

}  // namespace gofast::svmlight
