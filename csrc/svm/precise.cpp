#include "svm/precise.hpp"

#include <cmath>

namespace gofast::svm {

PreciseTask::PreciseTask(const Problem& problem, const Terms& terms, const Task& task)
    : problem(problem), terms(terms), y(problem.rows(), -1), alpha(problem.rows()), w(problem.width()) {
  problem.for_rows(task.omitted, [&](int32_t i) { y[i] = 0; });
  for (int32_t i = 0; i < problem.rows(); i++) {
    if (y[i]) rows.push_back(i);
  }
}

size_t PreciseTask::free_rows() const {
  return std::ranges::count_if(rows, [&](int32_t i) { return is_free(i); });
}

void PreciseTask::make_feasible() {
  double sum = 0;
  for (const int32_t i : rows) {
    if (alpha[i] > cap(i) * (1 - 1e-6)) alpha[i] = cap(i);
    sum += terms.bias ? alpha[i] * y[i] : 0;
  }
  for (const bool only_free : {true, false}) {
    for (const int32_t i : rows) {
      if (sum * y[i] <= 0 || (only_free && !is_free(i))) continue;
      const double excess = std::min(alpha[i], std::abs(sum));
      alpha[i] -= excess;
      sum -= excess * y[i];
    }
  }
  std::ranges::fill(w, 0);
  for (const int32_t i : rows) {
    if (alpha[i] > 0) add_to_w(i, alpha[i] * y[i]);
  }
}

void PreciseTask::centre_bias() {
  if (!terms.bias) return;
  const double largest = std::ranges::max(alpha);
  double low = -INFINITY, high = INFINITY;
  for (const int32_t i : rows) {
    const double noise = 1e-9 * std::min(largest, cap(i));  // One row's cap can be tiny beside the others'.
    const bool at_zero = alpha[i] <= noise;
    if (!at_zero && alpha[i] < cap(i) - noise) return;
    const double on_margin = b - y[i] * gradient(i);
    if ((y[i] > 0) == at_zero) {
      low = std::max(low, on_margin);
    } else {
      high = std::min(high, on_margin);
    }
  }
  if (std::isfinite(low + high)) b = (low + high) / 2;
}

}  // namespace gofast::svm
