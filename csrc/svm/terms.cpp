#include "svm/terms.hpp"

#include <cmath>

namespace gofast::svm {

Terms::Terms(const Problem& problem, const Settings& settings, const Task& task)
    : rows(problem.rows()), tolerance(settings.tolerance), bias(settings.bias) {
  double norm_sum = problem.norm_sum();
  problem.for_rows(task.omitted, [&](int32_t row) {
    rows--;
    norm_sum -= std::sqrt(problem.row(row).square);
  });
  const double default_cap = rows && norm_sum > 1e-6 * problem.norm_sum() ? std::pow(rows / norm_sum, 2) : 1;
  negative_cap = settings.C > 0 ? settings.C / (problem.scale() * problem.scale()) : default_cap;
  positive_cap = negative_cap * settings.cost_factor;
  usual_alpha = std::min({positive_cap, negative_cap, 1.0 / problem.spread()});
}

bool Terms::is_balanced(double sum, double within, size_t active) const {
  return !bias || std::abs(sum) <= within * usual_alpha * std::clamp(active / 100.0, 0.1, 1.0);
}

}  // namespace gofast::svm
