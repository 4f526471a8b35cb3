// Coordinate descent (steps.hpp) for one task, on a working set of rows.
#pragma once

#include <span>
#include <vector>

#include "svm/passes.hpp"
#include "svm/steps.hpp"
#include "svm/writer.hpp"

namespace gofast::svm {

class Descent {
 public:
  // `w` is as wide as the problem, and holds this task's weights during each call.
  Descent(const Problem& problem, const Terms& terms, float* w);

  // Replaces the candidates with these rows, at alpha = 0.
  void nominate(std::span<const int32_t> rows, float y, std::vector<Member>& candidates) const;
  // Takes in the candidates with a gradient of `cut` or less, and returns them.
  std::span<const Member> admit(std::vector<Member>& candidates, float cut);
  // Gives back the negatives with alpha = 0 and a gradient over `margin`, and returns them.
  std::span<const Member> release(std::vector<Member>& candidates, float margin);

  // Leaves in the weights the direction from the mean row to the members' mean, for a first scan.
  void point_at_members();
  // Takes over the alphas and the bias of a model whose support vectors are members, and in order.
  void start_from(const Model& start);
  // Descends until the violations are about `tolerance`, or it is no longer worth it. With `strictly`, until
  // that is proven for every member, with the sum balanced. Returns whether it got there.
  bool run(float tolerance, bool strictly, Allowance& allowance);
  // Sets these rows' exact gradients, and returns their worst violation.
  float measure(std::span<Member> measured) const;
  bool bias_is_pinned() const;

  std::span<const Member> members() const { return members_; }
  float intercept() const { return offset_ + centring_.rho * sum_; }

 private:
  struct Pass {
    float worst, typical;  // Of the violations met: the largest, and the root mean square.
  };

  bool converge(float tolerance, bool strictly, float calm_worst, Allowance& allowance);
  Pass sweep(std::vector<int32_t>& order, float negligible, float far, float relaxation);
  void revisit_worst(float cut, float negligible, float relaxation);
  void list_worst(const std::vector<int32_t>& among, float cut);
  void rebalance(float far);
  void wake(float far);
  bool balanced(float tolerance) const;
  bool is_crawling(const Allowance& allowance) const;

  const Problem& problem_;
  const PackedRows rows_;
  const Terms& terms_;
  std::vector<Member> members_;
  std::vector<int32_t> active_, worst_;  // Members' indices: those not shrunk away, and the worst of those.
  float* const w_;
  Aligned<float> scratch_;
  const Centring centring_;
  float offset_, sum_ = 0;
  float typical_;  // The last pass's typical violation.
  size_t visits_ = 0;
  Shuffler shuffle_;
};

}  // namespace gofast::svm
