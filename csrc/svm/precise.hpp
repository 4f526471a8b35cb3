// A whole task in double precision, for what single precision cannot finish.
#pragma once

#include <vector>

#include "svm/terms.hpp"

namespace gofast::svm {

// It numbers rows and features as the Problem does.
struct PreciseTask {
  // Every row starts as a negative with alpha = 0.
  PreciseTask(const Problem& problem, const Terms& terms, const Task& task);

  double cap(int32_t i) const { return terms.cap(problem.row(i), y[i] > 0); }
  bool is_free(int32_t i) const { return alpha[i] > 0 && alpha[i] < cap(i); }
  size_t free_rows() const;
  double gradient(int32_t i) const { return y[i] * (dot(i, w) + b) + alpha[i] * problem.row(i).own - 1; }

  double dot(int32_t i, const std::vector<double>& v) const {
    double sums[4] = {};
    problem.for_entries(i, [&](int place, size_t j, double value) { sums[place % 4] += v[j] * value; });
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
  }
  void add_to_w(int32_t i, double factor) {
    problem.for_entries(i, [&](int, size_t j, double value) { w[j] += factor * value; });
  }

  // Snaps single precision's caps to ours, takes any imbalance off the heavier class, and builds w.
  void make_feasible();
  // With no free alpha, any bias in an interval is optimal. Takes its middle, as SVM Light and LIBSVM do.
  void centre_bias();

  const Problem& problem;
  const Terms& terms;
  std::vector<int32_t> rows;  // Those that are not omitted.
  std::vector<int8_t> y;
  std::vector<double> alpha, w;
  double b = 0;
};

}  // namespace gofast::svm
