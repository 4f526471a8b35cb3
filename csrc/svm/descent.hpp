// Dual coordinate descent with shrinking (Hsieh et al. 2008, algorithm 3) on a working set, with a free bias.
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

#include <span>
#include <vector>

#include "svm/passes.hpp"
#include "svm/terms.hpp"

namespace gofast::svm {

inline constexpr float kRho = 0.025;       // As a share of the mean |x - m|^2.
inline constexpr float kDrift = 2;         // Over one pass the bias moves by this times rho s.
inline constexpr float kRelaxation = 1.2;  // Steps overshoot by this factor, except at first.
inline constexpr float kNegligible =
    0.25;  // A violation of this share of the tolerance is not worth an update.
inline constexpr float kCalmWorst =
    1.8;  // After a pass that met no more tolerances than this, the proof is worth trying.
inline constexpr int kRevisits = 8;     // Short passes over the worst rows, after each whole one.
inline constexpr float kImbalance = 4;  // The sum is balanced within this many tolerances.

inline Centring centring_of(const Problem& problem, bool bias, float rho_share = kRho) {
  const float rho = rho_share * std::max(problem.spread(), 1e-6f);
  return bias ? Centring{1, rho, rho + problem.mean_square()} : Centring{};
}

class Descent {
 public:
  explicit Descent(const Problem& problem);

  // Empties the working set.
  void reset(const Terms& terms);
  // Replaces the candidates with these rows, at alpha = 0.
  void nominate(std::span<const int32_t> rows, float y, std::vector<Member>& candidates) const;
  // Takes in the candidates with a gradient of `cut` or less, and returns them.
  std::span<const Member> admit(std::vector<Member>& candidates, float cut);
  // Gives back the negatives with alpha = 0 and a gradient over `margin`, and returns them.
  std::span<const Member> release(std::vector<Member>& candidates, float margin);
  // For when other tasks have pushed the weights out of the cache.
  void warm_cache() const;

  // Leaves in the weights the direction from the mean row to the members' mean. `start` clears it.
  void point_at_members();
  void start();
  // Descends until the violations are about `tolerance`, or it is no longer worth it. With `strictly`, until
  // that is proven for every member, with the sum balanced. Returns whether it got there.
  bool run(float tolerance, bool strictly, Allowance& allowance);
  // Sets these rows' exact gradients, and returns their worst violation.
  float measure(std::span<Member> rows) const;
  bool bias_is_pinned() const;

  std::span<const Member> members() const { return members_; }
  const float* weights() const { return w_.data(); }
  float intercept() const { return offset_ + centring_.rho * sum_; }

 private:
  struct Pass {
    float worst, typical;  // Of the violations met: the largest, and the root mean square.
  };

  void lead_with_newcomers(float tolerance);
  bool converge(float tolerance, bool strictly, float calm_worst, Allowance& allowance);
  Pass sweep(std::vector<int32_t>& order, float negligible, float far, float relaxation);
  void revisit_worst(float cut, float negligible, float relaxation);
  void list_worst(const std::vector<int32_t>& among, float cut);
  void rebalance(float far);
  void wake(float far);
  bool balanced(float tolerance) const;
  bool is_crawling() const;

  const Problem& problem_;
  const PackedRows rows_;
  Terms terms_{};
  std::vector<Member> members_;
  std::vector<int32_t> active_, worst_;  // Members' indices: those not shrunk away, and the worst of those.
  Aligned<float> w_, scratch_;
  Centring centring_{};
  float offset_ = 0, sum_ = 0;
  float typical_ = 0;  // The last pass's typical violation.
  size_t visits_ = 0;
  Shuffler shuffle_;
};

}  // namespace gofast::svm
