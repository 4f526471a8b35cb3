// Many linear support vector machines over one matrix, solved exactly.
//
// A task gives each row x_i a label y_i of +1 or -1 and a cap U_i = C cost_i, times cost_factor for a
// positive. It is SVM Light's problem (Joachims 1999): hinge loss and a bias that is not regularised,
//
//     minimise |w|^2 / 2 + sum U_i max(0, 1 - y_i (w.x_i + b)),
//
// which is solved in its dual, with w = sum alpha_i y_i x_i:
//
//     minimise |w|^2 / 2 - sum alpha_i   subject to   0 <= alpha_i <= U_i  and  sum alpha_i y_i = 0.
//
// With the gradient g_i = y_i (w.x_i + b) - 1, a task has converged when, on every row,
// g_i >= -tolerance if alpha_i < U_i and g_i <= tolerance if alpha_i > 0, and the sum is balanced.
//
// Few rows end with alpha_i > 0, so a task alternates between two steps (fit.hpp): coordinate descent on a
// small working set (descent.hpp), and a scan of all other rows for violators, which up to 32 tasks share
// (scanner.hpp). Where many rows will, up to 16 tasks descend on all of them together (lockstep.hpp). Both
// work in single precision. Newton's method in double precision (newton.hpp) finishes the rare task on which
// they crawl, and reaches finer tolerances.
//
// A solution depends only on the matrix, the task, the settings and the instruction set: never on threads or
// on the other tasks.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "common/parallel.hpp"
#include "svm/problem.hpp"

namespace gofast::svm {

struct Settings {
  double C = 0;  // 0 means 1 / (mean |x_i|)^2 over the task's rows.
  double cost_factor = 1;
  double tolerance = 1e-3;
  bool bias = true;                // Without it b = 0, and the sum is unconstrained.
  int max_iterations = 10'000;     // Passes over a task's rows.
  float prune = 0;                 // Weights of this size or less are left out of the solution.
  bool estimate_held_out = false;  // See Solution.
};

// Rows of the caller's matrix, none twice in a list. Every row that is not listed is a negative.
struct Task {
  std::span<const int32_t> positives;
  std::span<const int32_t> omitted;  // Left out of this task, even if positive.
};

struct Solution {
  std::vector<int32_t> support;   // The rows with alpha > 0, in no particular order.
  std::vector<double> alphas;     // Their alpha y.
  std::vector<int32_t> features;  // In no particular order.
  std::vector<float> weights;
  // An estimate of the score that a support vector would get if it were left out, for the positives and for
  // the negatives that would rise well above -1. Its own term, alpha y x, comes off the weights before they
  // are pruned. Other rows would shift to fill its place, the more so the more positives there are.
  std::vector<int32_t> held_out_rows;
  std::vector<float> held_out_scores;
  double intercept = 0;  // A score is w.x + intercept.
  double C = 0;
  bool converged = true;
};

// Hands over the solutions in the order of the tasks, one at a time, from any of the threads. Putting the
// longest tasks first lets the threads end together.
void solve(const Problem& problem, std::span<const Task> tasks, const Settings& settings, const Run& run,
           const std::function<void(Solution&&)>& deliver);

std::vector<Solution> solve(const Problem& problem, std::span<const Task> tasks, const Settings& settings,
                            const Run& run);

}  // namespace gofast::svm
