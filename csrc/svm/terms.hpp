// A task's side of the dual problem, in the units of the Problem, and the tests of an optimum.
#pragma once

#include <algorithm>
#include <cmath>

#include "svm/solver.hpp"

namespace gofast::svm {

struct Terms {
  Terms() = default;
  Terms(const Problem& problem, const Settings& settings, const Task& task);

  // The most that a row's alpha can be.
  double cap(const Row& row, bool positive) const {
    return (positive ? positive_cap : negative_cap) * row.cost;
  }

  // Single precision cannot be trusted with a finer tolerance than this.
  static constexpr double kFinestSingle = 2e-5;
  // Nor with alphas so large that the rounding of their terms, which stays in the weights, exceeds the
  // tolerance.
  bool needs_doubles(std::span<const double> signed_alphas) const {
    const auto too_large = [&](double alpha) { return 1e-7 * std::abs(alpha) > tolerance; };
    return tolerance < kFinestSingle || std::ranges::any_of(signed_alphas, too_large);
  }
  // A little inside the tolerance, so that it still holds after the weights' last roundings.
  float goal() const { return 0.98 * std::max(tolerance, kFinestSingle); }

  // Whether sum alpha y is near enough to zero. It must be small beside the caps, and small in its effect on
  // a score, which the active rows share.
  bool is_balanced(double sum, double within, size_t active) const;
  // Whether the alphas are far enough from their bounds to fix the bias, given the total of their `freedom`.
  // If none is free at the optimum, those that look free only carry the imbalance and rounding errors.
  bool pins_bias(double freedom, double sum) const { return !bias || freedom > 2 * std::abs(sum); }

  size_t rows = 0;  // Those that are not omitted.
  double positive_cap = 0, negative_cap = 0;
  double tolerance = 0;
  bool bias = false;
  double usual_alpha = 0;  // The lower cap, or about what a free alpha comes to if that is less.
};

// How far a row is from its optimality condition.
template <class Real>
Real violation(Real gradient, Real alpha, Real cap) {
  return std::max(gradient * (alpha > 0), -gradient * (alpha < cap));
}

// How far an alpha is from its bounds, beyond rounding.
inline float freedom(float alpha, float cap) {
  return std::max(std::min(alpha, cap - alpha) - 1e-5f * alpha, 0.f);
}

}  // namespace gofast::svm
