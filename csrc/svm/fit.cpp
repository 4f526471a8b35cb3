#include "svm/fit.hpp"

#include <algorithm>
#include <cmath>

#include "svm/newton.hpp"

namespace gofast::svm {
namespace {

// These decide only how fast the optimum is reached.
//
// A scan brings in a number of rows, more for each positive, and a share of all, since a larger matrix makes
// a scan dearer. A further share may go into reserve.
constexpr float kRows = 45, kRowsPerPositive = 5, kFirstShare = 0.0012, kLaterShare = 0.0025;
constexpr float kReserveShare = 0.007;
// Nearly every row can be a slight violator, as when the positives share no word with any. So even a scan for
// the proof stops at a number of rows, and more for each member.
constexpr float kProofRows = 1000, kProofRowsPerMember = 3;
// The first round's tolerance is this times the root of the number of positives, as the violations are.
constexpr float kFirstTolerance = 0.13, kRoughest = 0.8;
constexpr float kNearTolerance = 0.02;  // The same, for a model that lockstep has begun.
// The next tolerance is a share of the worst violation found, within shares of the last one. Within a factor
// of the goal, it goes straight there.
constexpr float kOfWorst = 0.16, kAtLeast = 0.025, kAtMost = 0.17, kLastStep = 2;
// A loose round's scan looks for the rows whose gradients are under this share of its tolerance.
constexpr float kWatched = 0.3;
// A round is taken to move other rows' gradients by a share of the worst violation. Some are moved much more,
// so a row stays in reserve up to a multiple of that violation and the tolerance.
constexpr float kUsualMove = 0.04, kLargestMove = 2;

}  // namespace

Workspace::Workspace(const Problem& problem, const Settings& settings, const WorkQueue& queue)
    : problem(problem),
      settings(settings),
      queue(queue),
      dense(std::max(problem.width(), in_whole_steps(problem.rows()))),
      writer(problem, settings, dense.data()) {}

Fit::Fit(Workspace& workspace, Scanner::Lane& lane, const Task& task)
    : workspace_(workspace),
      problem_(workspace.problem),
      reserve_(workspace.reserve),
      w_(workspace.dense.data()),
      lane_(lane),
      task_(task),
      terms_(problem_, workspace.settings, task),
      allowance_(workspace.settings.max_iterations, workspace.queue),
      descent_(problem_, terms_, w_) {}

std::optional<Solution> Fit::begin(const Model& start) {
  problem_.for_rows(task_.omitted, [&](int32_t row) { lane_.hide(row); });
  std::vector<int32_t> positives;
  problem_.for_rows(task_.positives, [&](int32_t row) {
    if (!lane_.is_hidden(row)) positives.push_back(row);
  });
  positives_ = positives.size();
  descent_.nominate(positives, 1, reserve_);
  admit(kUnbounded);
  if (terms_.bias && (positives_ == 0 || positives_ == terms_.rows)) {
    return finish({.intercept = positives_ ? 1.0 : -1.0});
  }
  if (!start.support.empty() && std::isfinite(start.intercept)) {
    std::vector<int32_t> negatives = start.support;
    std::erase_if(negatives, [&](int32_t row) { return lane_.is_hidden(row); });
    descent_.nominate(negatives, -1, reserve_);
    admit(kUnbounded);
    descent_.start_from(start);
    tolerance_ = kNearTolerance;
    return descend();
  }
  descent_.point_at_members();
  put_weights_aside();
  if (lane_.guess(weights_, intake(kFirstShare))) return resume();
  lane_.ask(weights_, -INFINITY, intake(kFirstShare));
  return std::nullopt;
}

std::optional<Solution> Fit::resume() {
  descent_.nominate(lane_.rows(), -1, reserve_);
  leeway_ = 0;
  if (stage_ == Stage::first) return after_first_scan();
  return stage_ == Stage::loose ? after_loose_scan() : after_proof_scan();
}

std::optional<Solution> Fit::after_first_scan() {
  admit(kUnbounded);
  tolerance_ = std::min<float>(kFirstTolerance * std::sqrt(std::max<size_t>(positives_, 1)), kRoughest);
  // A lone positive's support vectors are its neighbours, so its next scan is likely to be the proof.
  if (positives_ == 1) leeway_ = kUnbounded;
  return descend();
}

// The scan's own estimates of the gradients are good enough to choose by. Rows too long to bound all score
// zero, so the right ones among them join only at the proof.
std::optional<Solution> Fit::after_loose_scan() {
  float worst = 0;
  for (size_t hit = 0; hit < reserve_.size(); hit++) {
    const float gradient = reserve_[hit].gradient = margin() - lane_.score(hit);
    worst = std::max(worst, -gradient);
    leeway_ = std::max(leeway_, gradient);
  }
  if (lane_.is_complete()) leeway_ = kWatched * tolerance_;
  admit(std::min(0.f, margin() - lane_.score_of_rank(intake(kLaterShare))));
  tighten(worst);
  weights_.put_into(w_);
  return descend();
}

std::optional<Solution> Fit::after_proof_scan() {
  if (!reserve_.empty()) {
    weights_.put_into(w_);
    if (descent_.measure(reserve_) > terms_.goal()) {
      admit(0);
      return descend();
    }
    weights_.erase_from(w_);
  }
  if (!lane_.is_complete()) return ask(-tolerance_, Scanner::kAll);
  Model model{.intercept = descent_.intercept()};
  for (const Member& member : descent_.members()) model.add_support(member.row, member.alpha * member.y);
  if (descent_.bias_is_pinned() && !terms_.needs_doubles(model.alphas)) return finish(std::move(model));
  weights_.put_into(w_);
  return finish_in_doubles();
}

// Goes round after round, for as long as the reserve can stand in for a scan.
std::optional<Solution> Fit::descend() {
  while (true) {
    const bool strictly = tolerance_ < kLastStep * terms_.goal();
    if (strictly) tolerance_ = terms_.goal();
    stage_ = strictly ? Stage::strict : Stage::loose;
    if (!descent_.run(tolerance_, strictly, allowance_)) return finish_in_doubles();
    for (const Member& member : descent_.release(reserve_, strictly ? tolerance_ : tolerance_ / 10)) {
      lane_.show(member.row);
    }
    if (leeway_ <= 0) break;
    const float worst = descent_.measure(reserve_);
    if (strictly && worst <= tolerance_) break;
    admit(tolerance_ / 10);
    tighten(worst);
  }
  put_weights_aside();
  if (stage_ == Stage::loose) return ask(kWatched * tolerance_, intake(kLaterShare + kReserveShare));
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

size_t Fit::intake(float share) const { return kRows + kRowsPerPositive * positives_ + share * terms_.rows; }

void Fit::put_weights_aside() { weights_.take(problem_.kernels(), w_, 0, problem_.width(), 0); }

// Asks the next scan for the rows with a gradient under this, or the worst `most` of them.
std::nullopt_t Fit::ask(float gradient, size_t most) {
  lane_.ask(weights_, margin() - gradient, most);
  return std::nullopt;
}

Solution Fit::finish_in_doubles() {
  Model model =
      finish_by_newton(problem_, terms_, task_, descent_.members(), w_, descent_.intercept(), allowance_);
  put_weights_aside();
  return finish(std::move(model));
}

// Also clears the lane for the next task.
Solution Fit::finish(Model&& model) {
  for (const Member& member : descent_.members()) lane_.show(member.row);
  problem_.for_rows(task_.omitted, [&](int32_t row) { lane_.show(row); });
  model.positives = positives_;
  return workspace_.writer.write(std::move(model), weights_, terms_);
}

}  // namespace gofast::svm
