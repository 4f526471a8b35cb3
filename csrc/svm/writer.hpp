// Puts a solved task into the caller's rows, features and units.
#pragma once

#include <vector>

#include "svm/sparse_vector.hpp"
#include "svm/terms.hpp"

namespace gofast::svm {

// A task's alphas and bias, by the Problem's rows.
struct Model {
  void add_support(int32_t row, double signed_alpha) {
    if (signed_alpha == 0) return;
    support.push_back(row);
    alphas.push_back(signed_alpha);
  }

  std::vector<int32_t> support{};
  std::vector<double> alphas{};  // Times y.
  double intercept = 0;
  size_t positives = 0;
  bool converged = true;
};

class Writer {
 public:
  Writer(const Problem& problem, const Settings& settings, float* dense);

  Solution write(Model&& model, const SparseVector& w, const Terms& terms);

 private:
  void write_weights(const Model& model, const SparseVector& w, Solution& solution);
  void estimate_held_out(const Model& model, const SparseVector& w, Solution& solution) const;

  const Problem& problem_;
  const Settings& settings_;
  const float floor_;   // Weights of this size or less are left out.
  float* const dense_;  // The thread's vector of zeros.
  std::vector<int32_t> features_;
  std::vector<float> weights_;
};

}  // namespace gofast::svm
