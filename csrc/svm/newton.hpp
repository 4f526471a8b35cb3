// Finishes a task in double precision, where coordinate descent crawls or cannot reach the tolerance.
//
// This is the augmented Lagrangian method, with Newton's method on its inner problems. Given the last alphas
// a_i and a step sigma, let each row's alpha follow from the model:
//
//     alpha_i(w, b) = a_i + sigma (1 - y_i (w.x_i + b)), clipped to [0, U_i].
//
// The inner problem asks for the model with w = sum alpha_i y_i x_i and sum alpha_i y_i = 0. That is the
// minimum of a convex function, piecewise quadratic, whose Hessian is I + sigma sum x_i x_i' over the rows
// that are not clipped. Its alphas become the next a_i, until they meet the optimality conditions.
//
// Newton's steps come from conjugate gradients, on centred features that are scaled by the Hessian's
// diagonal, so a feature's units do not slow them. The weights are variables of their own, since on badly
// scaled rows the terms of sum alpha_i y_i x_i cancel beyond what even doubles hold. No matrix is stored, so
// the number of support vectors is not limited.
#pragma once

#include <span>

#include "svm/passes.hpp"
#include "svm/writer.hpp"

namespace gofast::svm {

// Roughly what finishing would cost, in visits of coordinate descent.
double newton_cost(const Problem& problem, size_t members, size_t free_members);

// Goes on from any working set that holds the positives, and from any model. The new weights replace `w`.
Model finish_by_newton(const Problem& problem, const Terms& terms, const Task& task,
                       std::span<const Member> members, float* w, double intercept, Allowance& allowance);

}  // namespace gofast::svm
