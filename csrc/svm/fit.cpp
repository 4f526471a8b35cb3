#include "svm/fit.hpp"

#include <algorithm>
#include <cmath>

#include "svm/active_set.hpp"
#include "svm/refining.hpp"

namespace gofast::svm {
namespace {

// These decide only how fast the optimum is reached. A scan brings in so many rows, and so many more for each
// positive:
constexpr float kFirstRows = 170;
constexpr float kFirstRowsEach = 4;
constexpr float kLaterRows = 50;
constexpr float kLaterRowsEach = 4;
constexpr float kRowsShare = 0.002;  // And this share of all rows, since a larger matrix makes a scan dearer.
// Or, to prove the goal, so many more for each member:
constexpr float kStrictRows = 1000;
constexpr float kStrictRowsEach = 4;
// A large working set will change a lot, so its first round is a single rough pass.
constexpr float kLarge = 500;
constexpr float kLargeShare = 0.004;
constexpr float kFirstTolerance = 0.35;
constexpr float kFirstToleranceLarge = 1.5;
// The next tolerance is a share of the worst violation found, within shares of the last one.
constexpr float kOfWorst = 0.24;
constexpr float kAtMost = 0.3;
constexpr float kAtLeast = 0.045;
constexpr float kLastStep = 2.5;        // Within this factor of the goal, a round goes straight to it.
constexpr float kReserveShare = 0.005;  // The most rows in reserve, as a share of all.
constexpr float kReserveBand = 1;       // Their gradients reach this many of the last round's tolerances.
constexpr float kMovement = 0.1;  // A round moves other rows' gradients by this share of the worst violation.
constexpr float kKeep = 2;        // A row leaves the reserve when its gradient is this many worst violations.

}  // namespace

Fit::Fit(const Problem& problem, const Settings& settings, Scanner::Lane& lane, Writer& writer,
         const WorkQueue& queue)
    : problem_(problem),
      settings_(settings),
      lane_(lane),
      writer_(writer),
      queue_(queue),
      descent_(problem),
      allowance_(0, queue) {}

std::optional<Solution> Fit::begin(const Task& task) {
  task_ = task;
  terms_ = {problem_, settings_, task};
  allowance_ = {settings_.max_iterations, queue_};
  stage_ = Stage::first;
  descent_.reset(terms_);
  problem_.for_rows(task.omitted, [&](int32_t row) { lane_.hide(row); });
  std::vector<int32_t> positives;
  problem_.for_rows(task.positives, [&](int32_t row) {
    if (!lane_.is_hidden(row)) positives.push_back(row);
  });
  positives_ = positives.size();
  descent_.nominate(positives, 1, reserve_);
  admit(kUnbounded);
  if (terms_.bias && (positives_ == 0 || positives_ == terms_.rows)) {
    descent_.start();
    return finish({.w = descent_.weights(), .intercept = positives_ ? 1.0 : -1.0});
  }
  descent_.point_at_members();
  lane_.ask(descent_.weights(), -INFINITY,
            kFirstRows + kFirstRowsEach * positives_ + kRowsShare * terms_.rows);
  return std::nullopt;
}

std::optional<Solution> Fit::resume() {
  if (stage_ != Stage::first) descent_.warm_cache();
  const float worst = take_hits();
  if (stage_ == Stage::first) {
    descent_.start();
    tolerance_ = descent_.members().size() > kLarge + kLargeShare * terms_.rows ? kFirstToleranceLarge
                                                                                : kFirstTolerance;
  } else if (stage_ == Stage::loose) {
    tighten(worst);
  } else if (worst <= terms_.goal()) {
    if (!lane_.is_complete()) {
      ask(Scanner::kAll);
      return std::nullopt;
    }
    if (!descent_.bias_is_pinned() || terms_.needs_doubles())
      return finish_in_doubles(descent_.bias_is_pinned());
    Optimum optimum{.w = descent_.weights(), .intercept = descent_.intercept()};
    for (const Member& member : descent_.members()) optimum.add_support(member.row, member.alpha * member.y);
    return finish(std::move(optimum));
  }
  return descend();
}

// Admits the worst of the scan's rows and keeps the rest in reserve. Returns the worst violation.
float Fit::take_hits() {
  descent_.nominate(lane_.rows(), -1, reserve_);
  float worst = 0, farthest = 0, cut = kUnbounded;
  if (stage_ == Stage::strict) worst = descent_.measure(reserve_);
  if (stage_ == Stage::loose) {
    for (size_t hit = 0; hit < reserve_.size(); hit++) {
      const float gradient = reserve_[hit].gradient = margin() - lane_.score(hit);
      worst = std::max(worst, -gradient);
      farthest = std::max(farthest, gradient);
    }
    if (lane_.is_complete()) farthest = kReserveBand * tolerance_;
    cut = std::min(0.f, margin() - lane_.score_of_rank(intake()));
  }
  leeway_ = farthest;
  admit(cut);
  return worst;
}

// Moves into the working set the reserve's rows whose gradients are no more than `cut`.
void Fit::admit(float cut) {
  for (const Member& member : descent_.admit(reserve_, cut)) lane_.hide(member.row);
}

void Fit::tighten(float worst) {
  tolerance_ = std::clamp(kOfWorst * worst, kAtLeast * tolerance_, kAtMost * tolerance_);
  leeway_ -= kMovement * worst;
  std::erase_if(reserve_,
                [&](const Member& member) { return member.gradient > kKeep * worst + 2 * tolerance_; });
}

// Goes round after round, for as long as the reserve can stand in for a scan.
std::optional<Solution> Fit::descend() {
  while (true) {
    const bool strictly = tolerance_ < kLastStep * terms_.goal();
    if (strictly) tolerance_ = terms_.goal();
    stage_ = strictly ? Stage::strict : Stage::loose;
    if (!descent_.run(tolerance_, strictly, allowance_)) return finish_in_doubles(false);
    for (const Member& member : descent_.release(reserve_, strictly ? tolerance_ : 0)) lane_.show(member.row);
    if (leeway_ <= 0) break;
    const float worst = descent_.measure(reserve_);
    if (strictly && worst <= tolerance_) break;
    admit(tolerance_ / 10);
    tighten(worst);
  }
  // Nearly every row can be a slight violator, as when the positives share no word with any. A few will do
  // then.
  ask(stage_ == Stage::strict ? kStrictRows + kStrictRowsEach * descent_.members().size()
                              : intake() + kReserveShare * terms_.rows);
  return std::nullopt;
}

size_t Fit::intake() const { return kLaterRows + kLaterRowsEach * positives_ + kRowsShare * terms_.rows; }

void Fit::ask(size_t most) {
  lane_.ask(descent_.weights(), margin() + (stage_ == Stage::strict ? 1 : -kReserveBand) * tolerance_, most);
}

// `only_rounding` says that nothing but single precision held descent back.
Solution Fit::finish_in_doubles(bool only_rounding) {
  PreciseTask task(problem_, terms_, task_);
  const bool sane = std::isfinite(descent_.intercept());
  if (sane) task.b = descent_.intercept();
  for (const Member& member : descent_.members()) {
    task.y[member.row] = member.y;
    if (sane) task.alpha[member.row] = member.alpha;
  }
  task.make_feasible();
  const bool refined = only_rounding && refine(task, allowance_);
  const bool converged = refined || (!allowance_.spent() && finish_by_active_set(task, allowance_));
  if (converged) task.centre_bias();

  const std::vector<float> w(task.w.begin(), task.w.end());
  Optimum optimum{.w = w.data(), .intercept = task.b, .converged = converged && std::isfinite(task.b)};
  for (const int32_t row : task.rows) optimum.add_support(row, task.alpha[row] * task.y[row]);
  return finish(std::move(optimum));
}

// Also clears the lane for the next task.
Solution Fit::finish(Optimum&& optimum) {
  for (const Member& member : descent_.members()) lane_.show(member.row);
  problem_.for_rows(task_.omitted, [&](int32_t row) { lane_.show(row); });
  optimum.positives = positives_;
  return writer_.write(std::move(optimum), terms_);
}

}  // namespace gofast::svm
