#include "svm/descent.hpp"

#include <algorithm>
#include <cmath>

#include "svm/newton.hpp"

namespace gofast::svm {
namespace {

// These decide only how fast the optimum is reached. They were tuned on text, and checked on dense rows.
constexpr float kShrink = 0.3;  // A row at a bound is set aside beyond this share of the typical violation.
constexpr float kFirstTypical = 0.025;  // The typical violation, until one is known.
// As multiples of a round's tolerance:
constexpr float kLooseNegligible = 0.1;  // A violation that is not worth an update in a loose round.
constexpr float kCalmTypical = 0.7;      // A typical violation that ends a loose round.
constexpr float kLooseImbalance = 10;    // In a loose round, the sum counts as zero within this.

float violation(const Member& member) { return svm::violation(member.gradient, member.alpha, member.cap); }

// Returns the rows that it moved, in their new place. The choice is too even to be worth a branch.
std::span<const Member> move_if(std::vector<Member>& from, std::vector<Member>& to, auto moves) {
  const size_t first = to.size();
  size_t kept = 0, end = first;
  to.resize(first + std::ranges::count_if(from, moves) + 1);
  for (const Member member : from) {
    from[kept] = to[end] = member;
    const bool moving = moves(member);
    kept += !moving;
    end += moving;
  }
  from.resize(kept);
  to.resize(end);
  return std::span(to).subspan(first);
}

}  // namespace

Descent::Descent(const Problem& problem, const Terms& terms, float* w)
    : problem_(problem),
      rows_(problem.packed()),
      terms_(terms),
      w_(w),
      scratch_(problem.longest_row()),
      centring_(centring_of(problem, terms.bias)),
      offset_(terms.bias ? -1 : 0),  // Where the bias ends up when positives are rare.
      typical_(kFirstTypical) {}

void Descent::nominate(std::span<const int32_t> rows, float y, std::vector<Member>& candidates) const {
  candidates.resize(rows.size());
  std::ranges::transform(rows, candidates.begin(), [&](int32_t index) {
    const Row& row = problem_.row(index);
    const float step = 1 / centring_.curvature(row);
    const float cap = std::min<double>(terms_.cap(row, y > 0), kUnbounded);
    return Member{row.begin, row.end, y, 0, cap, row.own, centring_.overlap(row), step, 0, index};
  });
}

std::span<const Member> Descent::admit(std::vector<Member>& candidates, float cut) {
  return move_if(candidates, members_, [&](const Member& member) { return member.gradient <= cut; });
}

std::span<const Member> Descent::release(std::vector<Member>& candidates, float margin) {
  return move_if(members_, candidates, [&](const Member& member) {
    return (member.alpha == 0) & (member.y < 0) & (member.gradient > margin);
  });
}

// The mean of the other features is too small to matter.
void Descent::point_at_members() {
  for (size_t j = 0; j < std::min(problem_.width(), kFirstPosted); j++) w_[j] = -problem_.mean()[j];
  for (Member& member : members_) member.alpha = 1.f / members_.size();
  problem_.kernels().add(rows_, members_.data(), members_.size(), w_);
  for (Member& member : members_) member.alpha = 0;
}

void Descent::start_from(const Model& start) {
  double sum = 0;
  for (Member& member : members_) {
    const auto found = std::ranges::lower_bound(start.support, member.row);
    if (found == start.support.end() || *found != member.row) continue;
    member.alpha = std::min<float>(std::abs(start.alphas[found - start.support.begin()]), member.cap);
    sum += member.alpha * member.y;
  }
  problem_.kernels().add(rows_, members_.data(), members_.size(), w_);
  sum_ = sum;
  offset_ = start.intercept - centring_.rho * sum_;
}

float Descent::measure(std::span<Member> measured) const {
  problem_.kernels().measure(rows_, measured.data(), measured.size(), w_, intercept());
  float worst = 0;
  for (const Member& member : measured) worst = std::max(worst, violation(member));
  return worst;
}

bool Descent::run(float tolerance, bool strictly, Allowance& allowance) {
  for (float calm = kCalmWorst;; calm = calmer(calm)) {
    wake(kUnbounded);
    if (!converge(tolerance, strictly, calm, allowance)) return false;
    if (!strictly) return true;
    double sum = 0;  // Afresh, without the rounding errors of all the updates.
    for (const Member& member : members_) sum += member.alpha * member.y;
    sum_ = sum;
    if (measure(members_) <= tolerance && balanced(tolerance * kImbalance)) return std::isfinite(offset_);
  }
}

bool Descent::converge(float tolerance, bool strictly, float calm_worst, Allowance& allowance) {
  const bool first_round = visits_ == 0;
  const float negligible = (strictly ? kNegligible : kLooseNegligible) * tolerance;
  int stuck = 0;                 // Passes in a row that left the sum where it was.
  bool only_unbalanced = false;  // Then even the smallest steps are needed, to carry the sum.
  for (int passes = 0; !is_crawling(allowance) && allowance.take_pass(); passes++) {
    const float relaxation = first_round ? 1 : relaxation_after(passes);
    const float sum_before = sum_, far = std::max(kShrink * typical_, strictly ? tolerance : 0);
    shuffle_(active_);
    const Pass pass = sweep(active_, only_unbalanced ? 0 : negligible, far, relaxation);
    typical_ = pass.typical;
    const bool calm = strictly ? pass.worst < calm_worst * tolerance
                               : pass.worst < tolerance || typical_ < kCalmTypical * tolerance;
    const bool even = balanced(tolerance * (strictly ? kImbalance : kLooseImbalance));
    if (even && (calm || active_.empty())) return true;

    stuck = !even && sum_ * sum_before > 0 && std::abs(sum_) > 0.7f * std::abs(sum_before) ? stuck + 1 : 0;
    only_unbalanced = !even && (only_unbalanced || stuck || calm);
    if (stuck >= 2 || active_.empty()) {
      rebalance(std::max<float>(typical_, terms_.tolerance));
      stuck = 0;
    } else {
      revisit_worst(std::max(kOutlier * typical_, kNegligible * tolerance), negligible, relaxation);
    }
  }
  return false;
}

Descent::Pass Descent::sweep(std::vector<int32_t>& order, float negligible, float far, float relaxation) {
  const size_t count = order.size();
  Sweep state{offset_,    sum_, centring_.stiffness, drift(centring_, active_.size()), relaxation,
              negligible, far};
  order.resize(
      problem_.kernels().sweep(rows_, members_.data(), order.data(), count, w_, scratch_.data(), state));
  offset_ = state.offset;
  sum_ = state.sum;
  visits_ += count;
  return {state.worst, typical_violation(state.squares, count)};
}

// Near-duplicates push each other back and forth long after the rest have settled. Short passes over the
// worst rows let them do so without a whole pass each time: a few, and more while they cost little.
void Descent::revisit_worst(float cut, float negligible, float relaxation) {
  const size_t limit = visits_ + active_.size() / 6;
  list_worst(active_, cut);
  for (int pass = 0; !worst_.empty() && (pass < kRevisits || visits_ < limit); pass++) {
    sweep(worst_, negligible, kUnbounded, relaxation);
    list_worst(worst_, cut / 2);
  }
}

void Descent::list_worst(const std::vector<int32_t>& among, float cut) {
  worst_.resize(among.size());
  size_t kept = 0;
  for (const int32_t index : among) {
    worst_[kept] = index;
    kept += violation(members_[index]) > cut;
  }
  worst_.resize(kept);
}

// When few alphas are free, the sum stays put and the bias only creeps. So jump, by bisection, to the bias at
// which one step on every member would balance the sum.
void Descent::rebalance(float far) {
  measure(members_);
  float high = 0;
  for (Member& member : members_) {
    // From the plain gradient to that of steps.hpp, less its term in rho s.
    member.gradient += member.y * ((centring_.stiffness - 2 * centring_.rho - member.overlap) * sum_);
    high = std::max(high, std::abs(member.gradient) + member.alpha / member.step);
  }
  float low = -high;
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
  wake(far + std::abs(centring_.rho * sum_));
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

bool Descent::balanced(float tolerance) const { return terms_.is_balanced(sum_, tolerance, active_.size()); }

bool Descent::bias_is_pinned() const {
  double free = 0;
  for (const Member& member : members_) free += freedom(member.alpha, member.cap);
  if (terms_.pins_bias(free, sum_)) return true;
  // Rows at their bounds pin it too, if some on the margin stop it from rising and others from falling.
  bool stops[2] = {};
  for (const Member& member : members_) {
    const bool stops_rising = (member.y > 0) == (member.alpha > member.cap / 2);
    stops[stops_rising] |= std::abs(member.gradient) <= terms_.goal();
  }
  return stops[0] && stops[1];
}

// Whether descent has already cost more than Newton's method is likely to. Passes over a few rows
// of a large matrix can run out before that, and then that method is the only hope.
bool Descent::is_crawling(const Allowance& allowance) const {
  if (visits_ < 30 * members_.size() && !allowance.running_out()) return false;
  const auto free =
      std::ranges::count_if(members_, [](const Member& m) { return m.alpha > 0 && m.alpha < m.cap; });
  const double cost = newton_cost(problem_, members_.size(), free);
  return !std::isfinite(offset_ + sum_) || visits_ > cost || allowance.running_out();
}

}  // namespace gofast::svm
