// With y_i the sign of row i, f(x) = w.x - b and the slack xi_i = max(0, 1 - y_i f(x_i)):
//
// Xi-alpha (Joachims 2000, "Estimating the generalization performance of an SVM efficiently") flags row i as
// a possible leave-one-out error when rho alpha_i R^2 + xi_i >= 1, where R is the length of the longest row.
// Leave-one-out takes an unflagged row as correct and one with xi_i > 1 as wrong, and solves without each
// other.
//
// A model file gives w as the sum of alpha_i y_i x_i. Where features are large, those terms cancel to many
// more places than the alphas have, and the sum is noise. So the sum is held to the optimality conditions,
// and if it fails them the file gets the solver's own weights, as a single vector.
#include "svmlight/learn.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>

#include "svmlight/numbering.hpp"
#include "svmlight/vertex.hpp"

namespace gofast::svmlight {
namespace {

// The solver works to this share of -e. SVM Light's scores lie up to 1.6 e from the optimum, so ours must lie
// much closer to it if the two are to agree within 2 e.
constexpr double kTighter = 0.1;
constexpr size_t kHeldOutAtOnce = 256;  // Bounds the memory that their solutions take.

// The set's rows with small column numbers, which `numbers` holds if they differ from the ids.
SparseView renumbered(const Sparse& rows, std::vector<int32_t>& numbers) {
  const Numbering numbering(rows.view());
  if (numbering.identity()) return rows.view();
  for (const int32_t id : rows.columns) numbers.push_back(numbering[id]);
  return {rows.starts, numbers, rows.values, numbering.size()};
}

class Learner {
 public:
  Learner(const TrainingSet& set, const Options& options, const Run& run)
      : set_(set),
        options_(options),
        run_(run),
        x_(renumbered(set.rows, numbers_)),
        problem_(x_, set.costs),
        settings_(options.settings),
        lengths_(x_.rows()),
        margins_(x_.rows()) {
    for (int32_t row = 0; row < x_.rows(); row++) {
      if (set.signs[row] > 0) positives_.push_back(row);
      double square = 0;
      for (int64_t i = x_.starts[row]; i < x_.starts[row + 1]; i++)
        square += double{x_.values[i]} * x_.values[i];
      lengths_[row] = std::sqrt(square);
    }
    learned_.longest_row = std::ranges::max(lengths_);
    settings_.tolerance *= kTighter;
    if (settings_.C == 0) settings_.C = default_C();
  }

  Learned learn() && {
    do solve();
    while (drop_inconsistent());
    describe();
    const auto positives = std::ssize(positives_);
    if (options_.leave_one_out && options_.retraining == Retraining::kNever && positives != 1 &&
        x_.rows() - positives != 1) {
      leave_one_out();
    }
    return std::move(learned_);
  }

 private:
  // Unlike the solver's own default, this counts the rows of cost 0, and does not change as rows are dropped.
  double default_C() const {
    const double mean = std::accumulate(lengths_.begin(), lengths_.end(), 0.0) / x_.rows();
    if (mean == 0) throw ParseError(0, "every example is empty, so C has no default: give one with -c");
    return 1 / (mean * mean);
  }

  double alpha(int32_t row) const { return std::abs(learned_.alphas[row]); }
  double slack(int32_t row) const { return std::max(0.0, 1 - margins_[row]); }
  bool dropped(int32_t row) const { return std::ranges::binary_search(dropped_, row); }
  double bound(int32_t row) const {
    return settings_.C * set_.costs[row] * (set_.signs[row] > 0 ? settings_.cost_factor : 1);
  }
  bool at_bound(int32_t row) const {
    return alpha(row) >= bound(row) * (1 - 1e-6);  // The solver may hold the bound as a float.
  }
  bool any_row_counts() const {
    for (int32_t row = 0; row < x_.rows(); row++) {
      if (set_.costs[row] > 0 && !dropped(row)) return true;
    }
    return false;
  }
  // Small examples can give a sum of exactly 1. That is not left to rounding: it counts for a negative only.
  bool flagged(int32_t row) const {
    return options_.rho * alpha(row) * learned_.longest_row * learned_.longest_row + slack(row) >
           1 + 1e-9 * set_.signs[row];
  }

  // Sets weights_ from the alphas, as a reader of the model file will. Returns how far another reader's
  // rounding could move a score.
  double sum_support_vectors() {
    weights_.assign(x_.width, 0);
    double terms = 0;
    for (int32_t row = 0; row < x_.rows(); row++) {
      if (alpha(row) == 0) continue;
      terms += alpha(row) * lengths_[row];
      for (int64_t entry = x_.starts[row]; entry < x_.starts[row + 1]; entry++) {
        weights_[x_.columns[entry]] += learned_.alphas[row] * x_.values[entry];
      }
    }
    return std::numeric_limits<double>::epsilon() * terms * learned_.longest_row;
  }

  void take_weights(const svm::Solution& solution) {
    weights_.assign(x_.width, 0);
    for (size_t i = 0; i < solution.features.size(); i++)
      weights_[solution.features[i]] = solution.weights[i];
  }

  Sparse weights_by_id() const {
    std::map<int32_t, float> weights;
    for (size_t entry = 0; entry < x_.columns.size(); entry++) {
      if (const double weight = weights_[x_.columns[entry]]) weights[set_.rows.columns[entry]] = weight;
    }
    Sparse vector;
    for (const auto& [id, weight] : weights) vector.add(id, weight);
    vector.end_row();
    return vector;
  }

  // y f(x), under weights_.
  double margin(int32_t row, double intercept) const {
    double score = 0;
    for (int64_t i = x_.starts[row]; i < x_.starts[row + 1]; i++)
      score += weights_[x_.columns[i]] * x_.values[i];
    return set_.signs[row] * (score + intercept);
  }

  // How far the scores would have to rise for some row to meet the optimality conditions, and how far fall.
  struct Shortfall {
    double rise = -INFINITY, fall = -INFINITY;
    double violation() const { return std::max({0.0, rise, fall}); }
  };

  // Makes weights_ with this intercept the model.
  Shortfall adopt(double intercept) {
    learned_.b = 0 - intercept;  // Never -0.
    Shortfall shortfall;
    for (int32_t row = 0; row < x_.rows(); row++) {
      margins_[row] = margin(row, intercept);
      double& wider = set_.signs[row] > 0 ? shortfall.rise : shortfall.fall;
      double& narrower = set_.signs[row] > 0 ? shortfall.fall : shortfall.rise;
      if (!at_bound(row) && !dropped(row)) wider = std::max(wider, 1 - margins_[row]);
      if (alpha(row) > 0) narrower = std::max(narrower, margins_[row] - 1);
    }
    learned_.violation = shortfall.violation();
    return shortfall;
  }

  // Adopts the support vectors if they hold the solution, and otherwise the solver's weights if they do
  // better.
  void choose_form(const svm::Solution& solution) {
    learned_.weight_vector.reset();
    const double tolerance = options_.settings.tolerance, rounding = sum_support_vectors();
    const double as_sum = adopt(solution.intercept).violation() + rounding;
    const auto finite = [](float weight) { return std::isfinite(weight); };
    if (as_sum <= tolerance || !std::ranges::all_of(solution.weights, finite)) return;

    take_weights(solution);
    const Shortfall shortfall = adopt(solution.intercept);
    // Rounding the weight of a feature that lies far from 0, such as a time, moves all the scores alike.
    const double shift = (shortfall.rise - shortfall.fall) / 2;
    if (settings_.bias && solution.converged && std::isfinite(shift)) adopt(solution.intercept + shift);
    if (learned_.violation <= std::max(tolerance, as_sum - tolerance)) {
      learned_.weight_vector = weights_by_id();
    } else {
      sum_support_vectors();
      adopt(solution.intercept);
      learned_.violation = as_sum;
    }
  }

  void solve() {
    const svm::Task task{positives_, dropped_};
    svm::Solution solution;  // With no row to learn from, every score is 0.
    if (any_row_counts()) solution = svm::solve(problem_, {&task, 1}, settings_, run_)[0];
    learned_.converged &= solution.converged;
    learned_.alphas.clear();
    for (const int8_t sign : set_.signs) learned_.alphas.push_back(sign * 0.0);
    for (size_t i = 0; i < solution.support.size(); i++)
      learned_.alphas[solution.support[i]] = solution.alphas[i];
    choose_form(solution);
  }

  // Returns whether it dropped any row.
  bool drop_inconsistent() {
    if (options_.retraining == Retraining::kNever) return false;
    if (run_.poll) run_.poll(0);  // Each of many solves may be too short to poll by itself.
    std::vector<int32_t> rows;
    for (int32_t row = 0; row < x_.rows(); row++) {
      const bool inconsistent =
          options_.retraining == Retraining::kAtBound ? at_bound(row) : margins_[row] <= 0;
      if (inconsistent && !dropped(row)) rows.push_back(row);
    }
    if (options_.retraining == Retraining::kAtBound) {
      std::vector<FreeRow> free;
      for (int32_t row = 0; row < x_.rows(); row++) {
        if (alpha(row) > 0 && !at_bound(row))
          free.push_back({row, 1.0 * set_.signs[row], alpha(row), bound(row)});
      }
      std::ranges::copy(push_to_bounds(x_, settings_.bias, std::move(free)), std::back_inserter(rows));
    }
    if (options_.retraining == Retraining::kWorst && !rows.empty()) {
      rows = {std::ranges::min(rows, {}, [&](int32_t row) { return margins_[row]; })};
    }
    dropped_.insert(dropped_.end(), rows.begin(), rows.end());
    std::ranges::sort(dropped_);
    return !rows.empty();
  }

  void describe() {
    learned_.C = settings_.C;
    learned_.dropped = std::ssize(dropped_);
    learned_.weight_norm =
        std::sqrt(std::inner_product(weights_.begin(), weights_.end(), weights_.begin(), 0.0));
    for (int32_t row = 0; row < x_.rows(); row++) {
      learned_.misclassified += margins_[row] <= 0;
      learned_.loss += slack(row);
      learned_.xi_alpha.add(set_.signs[row] > 0, !flagged(row));
      if (alpha(row) == 0) continue;
      learned_.support_vectors++;
      learned_.at_bound += at_bound(row);
      learned_.longest_support_vector = std::max(learned_.longest_support_vector, lengths_[row]);
    }
  }

  void leave_one_out() {
    Confusion& confusion = learned_.leave_one_out.emplace();
    std::vector<int32_t> doubtful;
    for (int32_t row = 0; row < x_.rows(); row++) {
      if (flagged(row) && slack(row) <= 1) {
        doubtful.push_back(row);
      } else {
        confusion.add(set_.signs[row] > 0, !flagged(row));
      }
    }
    learned_.held_out = std::ssize(doubtful);
    for (size_t first = 0; first < doubtful.size(); first += kHeldOutAtOnce) {
      if (run_.poll) run_.poll(first);
      const auto rows = std::span(doubtful).subspan(first, std::min(kHeldOutAtOnce, doubtful.size() - first));
      std::vector<svm::Task> tasks;
      for (const int32_t& row : rows) tasks.push_back({positives_, {&row, 1}});
      const std::vector<svm::Solution> solutions = svm::solve(problem_, tasks, settings_, run_);
      for (size_t i = 0; i < rows.size(); i++) {
        learned_.converged &= solutions[i].converged;
        take_weights(solutions[i]);
        confusion.add(set_.signs[rows[i]] > 0, margin(rows[i], solutions[i].intercept) > 0);
      }
    }
  }

  const TrainingSet& set_;
  const Options& options_;
  const Run& run_;
  std::vector<int32_t> numbers_;
  const SparseView x_;
  const svm::Problem problem_;
  svm::Settings settings_;
  std::vector<int32_t> positives_, dropped_;  // Sorted rows.
  std::vector<double> lengths_, margins_, weights_;
  Learned learned_;
};

}  // namespace

Learned learn(const TrainingSet& set, const Options& options, const Run& run) {
  return Learner(set, options, run).learn();
}

}  // namespace gofast::svmlight
