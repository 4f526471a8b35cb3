// The method of last resort: an active-set method in double precision, after Scheinberg (2006).
//
// It keeps a basis of rows exactly on their margins, with a Cholesky factor of their Gram matrix. A violator
// joins the basis, a Newton step solves for all the basis's alphas at once, and a row that the step drives to
// a bound leaves. The objective never rises, and neither bad scaling nor duplicates slow it, but a step costs
// the square of the basis, which holds at most one row more than there are features.
#pragma once

#include "svm/passes.hpp"
#include "svm/precise.hpp"

namespace gofast::svm {

// A rough cost of finishing with this many free alphas, in visits of coordinate descent. Infinite if their
// basis would not fit.
double active_set_cost(const Problem& problem, size_t free);

// Goes on from a feasible task, and returns whether it converged.
bool finish_by_active_set(PreciseTask& task, Allowance& allowance);

}  // namespace gofast::svm
