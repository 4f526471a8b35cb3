#include "svm/fit.hpp"

#include <algorithm>
#include <cmath>

#include "svm/active_set.hpp"

namespace gofast::svm {
namespace {

// These decide only how fast the optimum is reached. A scan brings in so many rows, and so many more for each
// positive:
constexpr float kFirstRows = 170;
constexpr float kFirstRowsEach = 6;
constexpr float kLaterRows = 50;
constexpr float kLaterRowsEach = 4;
constexpr float kRowsShare = 0.002;  // And this share of all rows, since a larger matrix makes a scan dearer.
// Or, to prove the goal, so many more for each member:
constexpr float kStrictRows = 1000;
constexpr float kStrictRowsEach = 4;
// A large working set will change a lot, so its first round is a single rough pass.
constexpr float kLarge = 500;
constexpr float kFirstTolerance = 0.35;
constexpr float kFirstToleranceLarge = 1.5;
// The next tolerance is a share of the worst violation that the scan found, within shares of the last one.
constexpr float kOfWorst = 0.15;
constexpr float kAtMost = 0.3;
constexpr float kAtLeast = 0.045;
constexpr float kLastStep = 6;  // Within this factor of the goal, a round goes straight to it.

constexpr float kSlightPull = 0.1;      // A negative that lowers its own score by less has no held-out score.
constexpr double kFinestSingle = 2e-5;  // Single precision cannot be trusted with a finer tolerance.

// A little inside the tolerance, so that it still holds after the weights' last roundings.
float goal(const Terms& terms) { return 0.98 * std::max(terms.tolerance, kFinestSingle); }

}  // namespace

Fit::Fit(const Problem& problem, const Settings& settings, Scanner::Lane& lane, const WorkQueue& queue)
    : problem_(problem),
      settings_(settings),
      lane_(lane),
      queue_(queue),
      descent_(problem),
      allowance_(0, queue) {}

bool Fit::begin(const Task& task, Solution& solution) {
  solution_ = &solution;
  omitted_.clear();
  double norm_sum = problem_.norm_sum();
  for (const int32_t given : task.omitted) {
    const int32_t row = problem_.place_of(given);
    if (row < 0) continue;
    omitted_.push_back(row);
    lane_.hide(row);
    norm_sum -= std::sqrt(problem_.row(row).square);
  }
  const size_t rows = problem_.rows() - omitted_.size();
  const double square_scale = problem_.scale() * problem_.scale();
  const double usual_cap = rows && norm_sum > 1e-6 * problem_.norm_sum() ? std::pow(rows / norm_sum, 2) : 1;
  const double cap = settings_.C > 0 ? settings_.C / square_scale : usual_cap;
  solution.C = cap * square_scale;
  terms_ = {cap * settings_.cost_factor, cap, settings_.tolerance, settings_.bias};
  allowance_ = {settings_.max_iterations, queue_};
  stage_ = Stage::first;

  descent_.reset(terms_);
  for (const int32_t given : task.positives) {
    const int32_t row = problem_.place_of(given);
    if (row >= 0 && !lane_.is_hidden(row)) admit(row, 1, 0);
  }
  positives_ = descent_.members().size();
  if (terms_.bias && (positives_ == 0 || positives_ == rows)) {
    descent_.start();
    return finish(descent_.weights(), positives_ ? 1 : -1, true);
  }
  descent_.point_at_members();
  lane_.ask(descent_.weights(), -INFINITY, kFirstRows + kFirstRowsEach * positives_ + kRowsShare * rows);
  return false;
}

bool Fit::resume() {
  const size_t known = descent_.members().size();
  const float worst = admit_hits();
  if (stage_ == Stage::first) {
    descent_.start();
    tolerance_ = descent_.members().size() > kLarge ? kFirstToleranceLarge : kFirstTolerance;
  } else if (stage_ == Stage::loose) {
    tolerance_ = std::clamp(kOfWorst * worst, kAtLeast * tolerance_, kAtMost * tolerance_);
  } else if (descent_.measure(known) <= goal(terms_)) {
    if (!lane_.is_complete()) return ask(Scanner::kAll);
    if (terms_.tolerance < kFinestSingle || !descent_.bias_is_pinned()) return finish_slowly();
    for (const Member& member : descent_.members()) add_support(member.row, member.alpha * member.y);
    return finish(descent_.weights(), descent_.intercept(), true);
  }
  return descend();
}

void Fit::admit(int32_t row, float y, float gradient) {
  descent_.admit(row, y, gradient);
  lane_.hide(row);
}

// Returns the worst of their violations, as the scan estimates it.
float Fit::admit_hits() {
  const auto rows = lane_.rows();
  const float intercept = descent_.intercept();
  for (const int32_t row : rows.first(std::min<size_t>(rows.size(), 1024)))
    __builtin_prefetch(&problem_.row(row));
  float worst = 0;
  for (size_t hit = 0; hit < rows.size(); hit++) {
    const float gradient = stage_ == Stage::first ? 0 : -(lane_.score(hit) + intercept) - 1;
    admit(rows[hit], -1, gradient);
    worst = std::max(worst, -gradient);
  }
  return worst;
}

bool Fit::descend() {
  const bool strictly = tolerance_ < kLastStep * goal(terms_);
  if (strictly) tolerance_ = goal(terms_);
  stage_ = strictly ? Stage::strict : Stage::loose;
  if (!descent_.run(tolerance_, strictly, allowance_)) return finish_slowly();
  descent_.release(strictly ? tolerance_ : 0, scratch_);
  for (const int32_t row : scratch_) lane_.show(row);
  // Nearly every row can be a slight violator, as when the positives share no word with any. A few will do
  // then.
  if (strictly) return ask(kStrictRows + kStrictRowsEach * descent_.members().size());
  return ask(kLaterRows + kLaterRowsEach * positives_ + kRowsShare * problem_.rows());
}

bool Fit::ask(size_t most) {
  const float margin = -1 - descent_.intercept();  // A negative with a higher w.x is a violator.
  lane_.ask(descent_.weights(), margin + (stage_ == Stage::strict ? tolerance_ : tolerance_ / 10), most);
  return false;
}

bool Fit::finish_slowly() {
  DenseState state{std::vector<int8_t>(problem_.rows(), -1), std::vector<double>(problem_.rows()), {}, 0};
  for (const int32_t row : omitted_) state.y[row] = 0;
  const bool sane = std::isfinite(descent_.intercept());
  if (sane) state.intercept = descent_.intercept();
  for (const Member& member : descent_.members()) {
    state.y[member.row] = member.y;
    if (sane) state.alpha[member.row] = member.alpha;
  }
  state.w.assign(descent_.weights(), descent_.weights() + problem_.width());
  const bool converged = !allowance_.spent() && finish_by_active_set(problem_, terms_, state, allowance_);
  for (int32_t row = 0; row < problem_.rows(); row++) add_support(row, state.alpha[row] * state.y[row]);
  return finish(std::vector<float>(state.w.begin(), state.w.end()).data(), state.intercept, converged);
}

void Fit::add_support(int32_t row, double signed_alpha) {
  if (signed_alpha == 0) return;
  solution_->support.push_back(row);
  solution_->alphas.push_back(signed_alpha);
}

void Fit::estimate_held_out(const float* w, float intercept, float floor) {
  // The share of a row's term that others would make up. Fitted to held-out MeSH citations: docs/training.md.
  const float others = std::max<float>(positives_, 1) - 1, replaced = 0.3f * others / (others + 30);
  for (size_t k = 0; k < solution_->support.size(); k++) {
    const int32_t row = solution_->support[k];
    const float signed_alpha = solution_->alphas[k];
    if (signed_alpha < 0 && -signed_alpha * problem_.row(row).square < kSlightPull) continue;
    const Problem::Row& blocks = problem_.row(row);
    const float product =
        problem_.kernels().dot_without(problem_.packed(), blocks.begin, blocks.end, w, signed_alpha, floor);
    solution_->held_out_rows.push_back(problem_.given_row(row));
    solution_->held_out_scores.push_back(product + intercept + replaced * signed_alpha * blocks.square);
  }
}

// Writes the solution in the caller's rows, features and units, and clears the lane.
bool Fit::finish(const float* w, double intercept, bool converged) {
  Solution& solution = *solution_;
  const double scale = problem_.scale();
  // An alpha that rose and fell back to zero leaves specks of rounding error on its row's features.
  const float floor = std::max(settings_.prune / scale, 1e-4 * terms_.tolerance);
  estimate_held_out(w, intercept, floor);
  const SparseView folded = problem_.folded();
  size_t room = 0;
  for (const int32_t row : solution.support) room += folded.starts[row + 1] - folded.starts[row];

  scratch_.resize(problem_.width());
  const size_t shared = problem_.kernels().select(w, problem_.width(), floor, scratch_.data());
  solution.features.resize(shared + room);
  solution.weights.resize(shared + room);
  size_t count = 0;
  for (; count < shared; count++) {
    solution.features[count] = problem_.given_feature(scratch_[count]);
    solution.weights[count] = w[scratch_[count]] * scale;
  }
  for (size_t k = 0; k < solution.support.size(); k++) {
    const int32_t row = solution.support[k];
    for (int64_t at = folded.starts[row]; at < folded.starts[row + 1]; at++) {
      const double weight = solution.alphas[k] * folded.values[at];
      solution.features[count] = folded.columns[at];
      solution.weights[count] = weight * scale;
      count += std::abs(weight) > floor;
    }
    solution.support[k] = problem_.given_row(row);
    solution.alphas[k] *= scale * scale;
  }
  solution.features.resize(count);
  solution.weights.resize(count);
  solution.intercept = intercept;
  solution.converged = converged;

  for (const Member& member : descent_.members()) lane_.show(member.row);
  for (const int32_t row : omitted_) lane_.show(row);
  return true;
}

}  // namespace gofast::svm
