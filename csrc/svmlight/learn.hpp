// The work of svm_learn: one model, the figures that describe it, and estimates of its error.
#pragma once

#include "common/parallel.hpp"
#include "svm/solver.hpp"
#include "svmlight/confusion.hpp"
#include "svmlight/examples.hpp"

namespace gofast::svmlight {

// The values of -i: which rows to drop before solving again, until there are none.
enum class Retraining { kNever, kAtBound, kMisclassified, kWorst };

struct Options {
  svm::Settings settings;
  Retraining retraining = Retraining::kNever;
  double rho = 1;
  bool leave_one_out = false;
};

struct Learned {
  std::vector<double> alphas;  // alpha * y for each row.
  // The weights as one row, by feature id, if the sum of the support vectors would not give them.
  std::optional<Sparse> weight_vector;
  double b = 0, C = 0;
  bool converged = true;

  // These describe the model as a reader of its file will have it.
  int64_t misclassified = 0, support_vectors = 0, at_bound = 0, dropped = 0;
  double violation = 0;  // The largest departure from the KKT conditions.
  double loss = 0, weight_norm = 0, longest_row = 0, longest_support_vector = 0;

  Confusion xi_alpha;
  std::optional<Confusion> leave_one_out;  // Nothing with retraining, or if a class has exactly one row.
  int64_t held_out = 0;                    // How many rows leave-one-out had to solve for.
};

// Throws ParseError if C is left to its default and every row is empty.
Learned learn(const TrainingSet& set, const Options& options, const Run& run);

}  // namespace gofast::svmlight
