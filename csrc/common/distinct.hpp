// A labelled matrix in a canonical form, which is the same however its rows were ordered or repeated.
#pragma once

#include "common/sparse.hpp"

namespace gofast {

struct Distinct {
  Sparse features, labels;      // Each different row once, in an order that only their contents decide.
  std::vector<int32_t> places;  // Where each of the given rows is.
};

// Two rows are the same if their features, their values and the columns of their labels are.
Distinct distinct_rows(SparseView features, SparseView labels);

}  // namespace gofast
