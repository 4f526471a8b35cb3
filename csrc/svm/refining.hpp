// Goes on with coordinate descent in double precision, to a tolerance that single precision cannot reach.
#pragma once

#include "svm/passes.hpp"
#include "svm/precise.hpp"

namespace gofast::svm {

// Starts from a feasible task that is near its optimum, and leaves it feasible. Returns whether it converged
// before the active-set method would have.
bool refine(PreciseTask& task, Allowance& allowance);

}  // namespace gofast::svm
