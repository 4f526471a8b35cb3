#include "svm/writer.hpp"

#include <cmath>

namespace gofast::svm {
namespace {

constexpr float kSlightPull = 0.1;  // A negative that lowers its own score by less has no held-out score.

}  // namespace

// An alpha that rose and fell back to zero leaves specks of rounding error on its row's features, so even
// without pruning there is a floor.
Writer::Writer(const Problem& problem, const Settings& settings)
    : problem_(problem),
      settings_(settings),
      floor_(std::max(settings.prune / problem.scale(), 1e-4 * settings.tolerance)),
      features_(problem.width() + problem.folded().columns.size()),
      weights_(features_.size()) {}

Solution Writer::write(Optimum&& optimum, const Terms& terms) {
  const double square_scale = problem_.scale() * problem_.scale();
  Solution solution;
  write_weights(optimum, solution);
  if (settings_.estimate_held_out) estimate_held_out(optimum, solution);
  solution.support = std::move(optimum.support);
  solution.alphas = std::move(optimum.alphas);
  for (int32_t& row : solution.support) row = problem_.given_row(row);
  for (double& alpha : solution.alphas) alpha *= square_scale;
  solution.intercept = optimum.intercept;
  solution.C = terms.negative_cap * square_scale;
  solution.converged = optimum.converged;
  return solution;
}

void Writer::write_weights(const Optimum& optimum, Solution& solution) {
  const float scale = problem_.scale();
  size_t count = problem_.kernels().select(optimum.w, problem_.given_features(), problem_.width(), floor_,
                                           scale, features_.data(), weights_.data());
  const SparseView folded = problem_.folded();
  for (size_t k = 0; k < optimum.support.size(); k++) {
    const int32_t row = problem_.given_row(optimum.support[k]);
    const float alpha = optimum.alphas[k];
    for (int64_t at = folded.starts[row], end = folded.starts[row + 1]; at < end; at++) {
      const float weight = alpha * folded.values[at];
      features_[count] = folded.columns[at];
      weights_[count] = weight * scale;
      count += std::abs(weight) > floor_;
    }
  }
  solution.features.assign(features_.begin(), features_.begin() + count);
  solution.weights.assign(weights_.begin(), weights_.begin() + count);
}

void Writer::estimate_held_out(const Optimum& optimum, Solution& solution) const {
  // The share of a row's term that others would make up. Fitted to held-out MeSH citations: docs/training.md.
  const float others = std::max<float>(optimum.positives, 1) - 1, replaced = 0.3f * others / (others + 30);
  for (size_t k = 0; k < optimum.support.size(); k++) {
    const Row& row = problem_.row(optimum.support[k]);
    const float alpha = optimum.alphas[k];
    if (alpha < 0 && -alpha * row.square < kSlightPull) continue;
    const float product =
        problem_.kernels().dot_without(problem_.packed(), row.begin, row.end, optimum.w, alpha, floor_);
    solution.held_out_rows.push_back(problem_.given_row(optimum.support[k]));
    solution.held_out_scores.push_back(product + optimum.intercept + replaced * alpha * row.square);
  }
}

}  // namespace gofast::svm
