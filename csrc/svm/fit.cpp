#include "svm/fit.hpp"

#include <algorithm>
#include <cmath>

#include "svm/active_set.hpp"
#include "svm/refining.hpp"

namespace gofast::svm {
namespace {

// These decide only how fast the optimum is reached.
//
// A scan brings in a number of rows, more for each positive, and a share of all, since a larger matrix makes
// a scan dearer. A further share may go into reserve.
constexpr float kFirstRows = 170, kLaterRows = 50, kRowsPerPositive = 4, kRowsShare = 0.002;
constexpr float kReserveShare = 0.005;
// Nearly every row can be a slight violator, as when the positives share no word with any. So even a scan for
// the proof stops at a number of rows, and more for each member.
constexpr float kProofRows = 1000, kProofRowsPerMember = 4;
// A working set over a number of rows and a share of all will change a lot, so its first round is rougher.
constexpr float kLarge = 500, kLargeShare = 0.004;
constexpr float kFirstTolerance = 0.35, kRoughTolerance = 1.5;
// The next tolerance is a share of the worst violation found, within shares of the last one. Within a factor
// of the goal, it goes straight there.
constexpr float kOfWorst = 0.24, kAtLeast = 0.045, kAtMost = 0.3, kLastStep = 2.5;
// A round is taken to move other rows' gradients by a share of the worst violation. Some are moved much more,
// so a row stays in reserve up to a multiple of that violation and the tolerance.
constexpr float kUsualMove = 0.1, kLargestMove = 2;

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
    descent_.clear_weights();
    return finish({.w = descent_.weights(), .intercept = positives_ ? 1.0 : -1.0});
  }
  descent_.point_at_members();
  lane_.ask(descent_.weights(), -INFINITY, intake(kFirstRows));
  return std::nullopt;
}

std::optional<Solution> Fit::resume() {
  descent_.nominate(lane_.rows(), -1, reserve_);
  leeway_ = 0;
  if (stage_ == Stage::first) return after_first_scan();
  descent_.warm_cache();
  return stage_ == Stage::loose ? after_loose_scan() : after_proof_scan();
}

std::optional<Solution> Fit::after_first_scan() {
  admit(kUnbounded);
  descent_.clear_weights();
  const bool large = descent_.members().size() > kLarge + kLargeShare * terms_.rows;
  tolerance_ = large ? kRoughTolerance : kFirstTolerance;
  return descend();
}

// The scan's own estimates of the gradients are good enough to choose by.
std::optional<Solution> Fit::after_loose_scan() {
  float worst = 0;
  for (size_t hit = 0; hit < reserve_.size(); hit++) {
    const float gradient = reserve_[hit].gradient = margin() - lane_.score(hit);
    worst = std::max(worst, -gradient);
    leeway_ = std::max(leeway_, gradient);
  }
  if (lane_.is_complete()) leeway_ = tolerance_;
  admit(std::min(0.f, margin() - lane_.score_of_rank(intake(kLaterRows))));
  tighten(worst);
  return descend();
}

std::optional<Solution> Fit::after_proof_scan() {
  if (descent_.measure(reserve_) > terms_.goal()) {
    admit(kUnbounded);
    return descend();
  }
  if (!lane_.is_complete()) return ask(-tolerance_, Scanner::kAll);
  const bool pinned = descent_.bias_is_pinned();
  if (!pinned || terms_.needs_doubles()) return finish_in_doubles(pinned);
  Optimum optimum{.w = descent_.weights(), .intercept = descent_.intercept()};
  for (const Member& member : descent_.members()) optimum.add_support(member.row, member.alpha * member.y);
  return finish(std::move(optimum));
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
  if (stage_ == Stage::loose) return ask(tolerance_, intake(kLaterRows) + kReserveShare * terms_.rows);
  return ask(-tolerance_, kProofRows + kProofRowsPerMember * descent_.members().size());
}

// Moves into the working set the reserve's rows whose gradients are no more than `cut`.
void Fit::admit(float cut) {
  for (const Member& member : descent_.admit(reserve_, cut)) lane_.hide(member.row);
}

// Sets up the next round, given the worst violation among the rows that have just joined.
void Fit::tighten(float worst) {
  tolerance_ = std::clamp(kOfWorst * worst, kAtLeast * tolerance_, kAtMost * tolerance_);
  leeway_ -= kUsualMove * worst;
  std::erase_if(reserve_,
                [&](const Member& row) { return row.gradient > kLargestMove * (worst + tolerance_); });
}

size_t Fit::intake(float rows) const {
  return rows + kRowsPerPositive * positives_ + kRowsShare * terms_.rows;
}

// Asks the next scan for the rows with a gradient under this, or the worst `most` of them.
std::nullopt_t Fit::ask(float gradient, size_t most) {
  lane_.ask(descent_.weights(), margin() - gradient, most);
  return std::nullopt;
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
