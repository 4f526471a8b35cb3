#include "svm/descent.hpp"

#include <algorithm>
#include <cmath>

#include "svm/active_set.hpp"

namespace gofast::svm {
namespace {

constexpr float kRho = 0.025;
constexpr float kDrift = 2;
constexpr float kRelaxation = 1.2;
constexpr float kSkipLoose = 0.1;
constexpr float kSkipStrict = 0.3;
constexpr float kShrink = 0.3;
constexpr float kFirstTypical = 0.03;
constexpr float kLead = 2;
constexpr float kSub = 2;
constexpr float kSubPasses = 8;
constexpr float kSubTol = 0.25;
constexpr float kStop = 1.2;
constexpr float kTypicalStop = 0.3;
constexpr float kBalance = 4;
constexpr float kBalanceLoose = 10;
constexpr float kWake = 0.3;
constexpr float kNever = 1e30f;

float violation(const Member& member) { return svm::violation(member.gradient, member.alpha, member.cap); }

}  // namespace

Descent::Descent(const Problem& problem)
    : problem_(problem), rows_(problem.packed()), w_(problem.width()), scratch_(problem.longest_row()) {}

void Descent::reset(const Terms& terms) {
  terms_ = terms;
  members_.clear();
  rho_ = terms.bias ? kRho * std::max(problem_.spread(), 1e-6f) : 0;
  mean_square_ = terms.bias ? problem_.mean_square() : 0;
  offset_ = terms.bias ? -1 : 0;  // Where the bias ends up when positives are rare.
  sum_ = 0;
  typical_ = kFirstTypical;
  visits_ = 0;
  shuffle_ = {};
}

void Descent::admit(int32_t index, float y, float gradient) {
  const Problem::Row& row = problem_.row(index);
  const float overlap = terms_.bias ? row.overlap : 0;
  const float curvature = std::max(row.square - 2 * overlap + mean_square_, 1e-20f) + rho_;
  const float cap = std::min<double>((y > 0 ? terms_.positive_cap : terms_.negative_cap) * row.cost, kNever);
  members_.push_back({row.begin, row.end, y, 0, cap, row.own, overlap, 1 / curvature, gradient, index});
}

void Descent::release(float margin, std::vector<int32_t>& released) {
  released.resize(members_.size());
  size_t kept = 0, gone = 0;
  for (const Member member : members_) {
    const bool idle = (member.alpha == 0) & (member.y < 0) & (member.gradient > margin);
    members_[kept] = member;
    released[gone] = member.row;
    kept += !idle;
    gone += idle;
  }
  members_.resize(kept);
  released.resize(gone);
}

void Descent::point_at_members() {
  std::ranges::transform(problem_.mean(), w_.begin(), std::negate());
  problem_.kernels().add(rows_, members_.data(), members_.size(), 1.f / members_.size(), w_.data());
}

void Descent::start() { std::ranges::fill(w_, 0.f); }

float Descent::measure(size_t first) {
  const auto measured = std::span(members_).subspan(first);
  problem_.kernels().measure(rows_, measured.data(), measured.size(), w_.data(), intercept());
  float worst = 0;
  for (const Member& member : measured) worst = std::max(worst, violation(member));
  return worst;
}

bool Descent::run(float tolerance, bool strictly, Allowance& allowance) {
  wake(kNever);
  if (visits_ &&
      kLead) {  // The newcomers that are far out go first, or their big steps would undo a whole pass.
    float squares = 0;
    for (const Member& member : members_)
      squares += member.alpha == 0 ? violation(member) * violation(member) : typical_ * typical_;
    typical_ = std::sqrt(squares / std::max<size_t>(members_.size(), 1));
    revisit_worst(kLead * typical_, tolerance * kSkipLoose, 1, 1);
  }
  for (float far = tolerance; converge(tolerance, strictly, allowance); far *= 2) {
    if (!strictly) return true;
    double sum = 0;  // Afresh, without the rounding errors of all the updates.
    for (const Member& member : members_) sum += member.alpha * member.y;
    sum_ = sum;
    if (measure() <= tolerance && balanced(tolerance * kBalance)) return std::isfinite(offset_);
    wake(far);
  }
  return false;
}

bool Descent::converge(float tolerance, bool strictly, Allowance& allowance) {
  const float relaxation = visits_ ? kRelaxation : 1;
  const float negligible = tolerance * (strictly ? kSkipStrict : kSkipLoose);
  int stuck = 0;  // Passes in a row that left the sum where it was.
  bool only_unbalanced = false;
  while (!is_crawling() && allowance.take_pass()) {
    const float sum_before = sum_;
    shuffle_(active_);
    const Pass pass = sweep(active_, only_unbalanced ? 0 : negligible,
                            std::max(typical_ * kShrink, strictly ? tolerance : 0), relaxation);
    typical_ = pass.typical;
    const bool calm = strictly ? pass.worst < tolerance * kStop
                               : pass.worst < tolerance || pass.typical < tolerance * kTypicalStop;
    const bool even = balanced(tolerance * (strictly ? kBalance : kBalanceLoose));
    if (even && (calm || active_.empty())) return true;

    stuck = !even && sum_ * sum_before > 0 && std::abs(sum_) > 0.7f * std::abs(sum_before) ? stuck + 1 : 0;
    only_unbalanced = !even && (only_unbalanced || stuck || calm);
    if (stuck >= 2 || active_.empty()) {
      rebalance(std::max<float>(typical_, terms_.tolerance));
      stuck = 0;
    } else {
      revisit_worst(std::max(kSub * typical_, tolerance * kSubTol), negligible, kSubPasses, relaxation);
    }
  }
  return false;
}

Descent::Pass Descent::sweep(std::vector<int32_t>& order, float negligible, float far, float relaxation) {
  const float drift = kDrift * rho_ / std::max<size_t>(active_.size(), 1);
  const size_t count = order.size();
  Sweep state{offset_, sum_, rho_ + mean_square_, drift, relaxation, negligible, far};
  order.resize(problem_.kernels().sweep(rows_, members_.data(), order.data(), count, w_.data(),
                                        scratch_.data(), state));
  offset_ = state.offset;
  sum_ = state.sum;
  visits_ += count;
  return {state.worst, std::sqrt(state.squares / std::max<size_t>(count, 1))};
}

// Short passes over the rows whose violation was over `cut`. Near-duplicates push each other back and forth
// long after the rest have settled, and this lets them do so without a whole pass each time.
void Descent::revisit_worst(float cut, float negligible, int passes, float relaxation) {
  const auto keep_over = [&](const std::vector<int32_t>& from, float floor) {
    worst_.resize(from.size());
    size_t kept = 0;
    for (const int32_t index : from) {
      worst_[kept] = index;
      kept += violation(members_[index]) > floor;
    }
    worst_.resize(kept);
  };
  keep_over(active_, cut);
  if (passes == 1) shuffle_(worst_);
  for (; passes && !worst_.empty(); passes--) {
    sweep(worst_, negligible, kNever, relaxation);
    keep_over(worst_, cut / 2);
  }
}

// When few alphas are free, the sum stays put and the bias only creeps. So jump, by bisection, to the bias at
// which one step on every member would balance the sum.
void Descent::rebalance(float far) {
  measure();
  float low = 0, high = 0;
  for (Member& member : members_) {
    member.gradient += member.y * ((mean_square_ - member.overlap - rho_) * sum_);
    high = std::max(high, std::abs(member.gradient) + member.alpha / member.step);
  }
  low = -high;
  for (int halving = 0; halving < 24; halving++) {
    const float shift = (low + high) / 2;
    float sum = 0;
    for (const Member& m : members_) {
      sum += m.y * std::min(std::max(m.alpha - (m.gradient + m.y * shift) * m.step, 0.f), m.cap);
    }
    (sum > 0 ? low : high) = shift;
  }
  offset_ += low;
  for (Member& member : members_) member.gradient += member.y * low;
  wake(far + std::abs(rho_ * sum_));
}

// Makes every member active, unless a gradient beyond `far` holds it at a bound.
void Descent::wake(float far) {
  active_.resize(members_.size());
  size_t kept = 0;
  for (size_t index = 0; index < members_.size(); index++) {
    active_[kept] = index;
    kept += std::abs(members_[index].gradient) - violation(members_[index]) <= far;
  }
  active_.resize(kept);
}

// An imbalance must be small beside the caps, and small in its effect on a score.
bool Descent::balanced(float tolerance) const {
  const double unit = std::min({terms_.positive_cap, terms_.negative_cap, 1.0 / problem_.spread()});
  return !terms_.bias || std::abs(sum_) <= tolerance * unit;
}

bool Descent::bias_is_pinned() const {
  return !terms_.bias || std::ranges::any_of(members_, [&](const Member& member) {
    return std::min(member.alpha, member.cap - member.alpha) > 2 * std::abs(sum_) + 1e-3f * member.alpha;
  });
}

// Whether descent has already cost more than the active-set method is likely to.
bool Descent::is_crawling() const {
  if (visits_ < 30 * members_.size()) return false;
  const auto free =
      std::ranges::count_if(members_, [](const Member& m) { return m.alpha > 0 && m.alpha < m.cap; });
  return !std::isfinite(offset_ + sum_) || visits_ > active_set_cost(problem_, free);
}

}  // namespace gofast::svm
