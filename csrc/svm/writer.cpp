#include "svm/writer.hpp"

#include <cmath>

namespace gofast::svm {
namespace {

constexpr float kSlightPull = 0.1;  // A negative that lowers its own score by less has no held-out score.

}  // namespace

// An alpha that rose and fell back to zero leaves specks of rounding error on its row's features, so even
// without pruning there is a floor.
Writer::Writer(const Problem& problem, const Settings& settings, float* dense)
    : problem_(problem),
      settings_(settings),
      floor_(std::max(settings.prune / problem.scale(), 1e-4 * settings.tolerance)),
      dense_(dense) {}

Solution Writer::write(Model&& model, const SparseVector& w, const Terms& terms) {
  const double square_scale = problem_.scale() * problem_.scale();
  Solution solution;
  if (settings_.estimate_held_out) estimate_held_out(model, w, solution);
  write_weights(model, w, solution);
  solution.support = std::move(model.support);
  solution.alphas = std::move(model.alphas);
  for (int32_t& row : solution.support) row = problem_.given_row(row);
  for (double& alpha : solution.alphas) alpha *= square_scale;
  solution.intercept = model.intercept;
  solution.C = terms.negative_cap * square_scale;
  solution.converged = model.converged;
  return solution;
}

void Writer::write_weights(const Model& model, const SparseVector& w, Solution& solution) {
  const float scale = problem_.scale();
  const SparseView folded = problem_.folded();
  size_t room = w.size() + 1;
  for (const int32_t row : model.support) room += folded.length(problem_.given_row(row));
  features_.resize(std::max(features_.size(), room));
  weights_.resize(features_.size());
  int32_t* const features = features_.data();
  float* const weights = weights_.data();
  const int32_t* const given_features = problem_.given_features();
  size_t count = problem_.kernels().select(w.places().data(), w.values().data(), w.size(), floor_, scale,
                                           features, weights);
  for (size_t k = 0; k < count; k++) features[k] = given_features[features[k]];
  for (size_t k = 0; k < model.support.size(); k++) {
    const int32_t row = problem_.given_row(model.support[k]);
    const float alpha = model.alphas[k];
    for (int64_t at = folded.starts[row], end = folded.starts[row + 1]; at < end; at++) {
      const float weight = alpha * folded.values[at];
      features[count] = folded.columns[at];
      weights[count] = weight * scale;
      count += std::abs(weight) > floor_;
    }
  }
  solution.features.assign(features_.begin(), features_.begin() + count);
  solution.weights.assign(weights_.begin(), weights_.begin() + count);
}

void Writer::estimate_held_out(const Model& model, const SparseVector& w, Solution& solution) const {
  // The share of a row's term that others would make up. Fitted to held-out MeSH citations: docs/training.md.
  const float others = std::max<float>(model.positives, 1) - 1, replaced = 0.3f * others / (others + 30);
  w.put_into(dense_);
  for (size_t k = 0; k < model.support.size(); k++) {
    const Row& row = problem_.row(model.support[k]);
    const float alpha = model.alphas[k];
    if (alpha < 0 && -alpha * row.square < kSlightPull) continue;
    const float product =
        problem_.kernels().dot_without(problem_.packed(), row.begin, row.end, dense_, alpha, floor_);
    solution.held_out_rows.push_back(problem_.given_row(model.support[k]));
    solution.held_out_scores.push_back(product + model.intercept + replaced * alpha * row.square);
  }
  w.erase_from(dense_);
}

}  // namespace gofast::svm
