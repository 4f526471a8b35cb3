// The steps of dual coordinate descent with shrinking (Hsieh et al. 2008, algorithm 3), with a free bias.
//
// One alpha cannot move alone under the constraint s = sum alpha_i y_i = 0, so the constraint becomes an
// augmented Lagrangian, b s + rho s^2 / 2, whose multiplier b is the bias. Where s = 0 it changes nothing to
// subtract the mean row m from every row, and that removes the Gram matrix's one huge eigenvalue, so we do
// so implicitly. With t = sum alpha_i y_i (x_i . m), the gradient and curvature along alpha_i become
//
//     g_i = y_i (w.x_i + (b - t) + (rho + |m|^2 - x_i . m) s) - 1,        |x_i - m|^2 + rho.
//
// Only the offset b - t is stored. It drifts with s on every visit: moving it only when an alpha changes can
// stall. Without a bias, m, rho and the offset are zero.
#pragma once

#include <algorithm>
#include <cmath>

#include "svm/problem.hpp"

namespace gofast::svm {

inline constexpr float kRho = 0.025;       // As a share of the mean |x - m|^2.
inline constexpr float kDrift = 2;         // Over one pass the bias moves by this times rho s.
inline constexpr float kRelaxation = 1.2;  // Steps overshoot by this factor, except at first.
inline constexpr int kRevisits = 8;        // Short passes over the worst rows, after each whole one.
inline constexpr float kOutlier = 1.8;     // A row is among the worst from this many typical violations.
// As multiples of the tolerance:
inline constexpr float kNegligible = 0.25;  // A violation that is not worth an update.
inline constexpr float kCalmWorst = 1.8;    // After a pass that met none worse, the proof is worth trying.
inline constexpr float kImbalance = 4;      // The sum counts as zero within this.

// A descent that has needed many passes is badly conditioned, and gains from a longer overshoot.
inline constexpr int kManyPasses = 12;
inline float relaxation_after(int passes) { return passes < kManyPasses ? kRelaxation : 1.5; }

// A proof costs a pass over every row, so after each that fails, kCalmWorst is lowered.
inline float calmer(float calm_worst) { return std::max(0.75f * calm_worst, 0.7f); }

inline Centring centring_of(const Problem& problem, bool bias, float rho_share = kRho) {
  const float rho = rho_share * std::max(problem.spread(), 1e-6f);
  return bias ? Centring{1, rho, rho + problem.mean_square()} : Centring{};
}

// What the offset gains on each visit of a pass over this many rows, as a multiple of s.
inline float drift(const Centring& centring, size_t rows) {
  return kDrift * centring.rho / std::max<size_t>(rows, 1);
}

// The root mean square.
inline float typical_violation(float squares, size_t rows) {
  return std::sqrt(squares / std::max<size_t>(rows, 1));
}

}  // namespace gofast::svm
