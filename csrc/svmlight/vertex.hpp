// Where free support vectors are linearly dependent, many sets of alphas give the same model. SVM Light ends
// with one of them at a bound, and the solver anywhere between. That matters only to `-i 1`, which drops the
// rows whose alphas are at their upper bounds.
#pragma once

#include <vector>

#include "common/sparse.hpp"

namespace gofast::svmlight {

struct FreeRow {
  int32_t row;
  double sign, alpha, bound;
};

// Follows each dependence once, without changing the model, if the first alpha to stop it meets its upper
// bound. Returns the rows that get there, which may not be all that could. It takes cubic time, so
// it leaves more than 200 rows as they are.
std::vector<int32_t> push_to_bounds(SparseView x, bool bias, std::vector<FreeRow> free);

}  // namespace gofast::svmlight
