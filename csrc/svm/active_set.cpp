#include "svm/active_set.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "svm/cholesky.hpp"

namespace gofast::svm {
namespace {

constexpr size_t kLargestBasis = 6000;  // Its factor takes 144 MB.
constexpr double kInfinity = std::numeric_limits<double>::infinity();

class ActiveSet {
 public:
  ActiveSet(PreciseTask& task, Allowance& allowance)
      : task_(task),
        problem_(task.problem),
        terms_(task.terms),
        allowance_(allowance),
        in_basis_(problem_.rows()),
        spread_row_(problem_.width()) {}

  bool run() {
    if (active_set_cost(problem_, task_.free_rows()) == kInfinity) return false;
    for (const int32_t i : task_.rows) {
      if (!task_.is_free(i)) continue;
      if (!has_room()) return false;
      if (enter(i) < 1e-9) leave(basis_.size() - 1);  // It waits, where it is, for its turn as a violator.
    }
    settle();
    for (std::vector<int32_t> active = task_.rows; allowance_.take_pass();) {
      const bool whole = active.size() == task_.rows.size();
      if (pass(active)) {
        if (!has_room()) return false;
      } else if (whole) {
        return true;
      } else {
        active = task_.rows;
      }
    }
    return false;
  }

 private:
  bool has_room() const { return basis_.size() < kLargestBasis && !allowance_.cancelled(); }

  // Lets in each violator among the rows, drops the rows held firmly at a bound, and says if any came in.
  bool pass(std::vector<int32_t>& rows) {
    shuffle_(rows);
    double worst = 0;
    std::erase_if(rows, [&](int32_t i) {
      const double g = task_.gradient(i), amiss = violation(g, task_.alpha[i], task_.cap(i));
      worst = std::max(worst, amiss);
      if (amiss > terms_.tolerance && has_room()) {
        if (!in_basis_[i]) enter(i);
        settle();
      }
      return amiss <= 0 && std::abs(g) > far_;
    });
    far_ = std::max(worst, 10 * terms_.tolerance);
    return worst > terms_.tolerance;
  }

  // With a bias, a constant is added to the Gram matrix. Steps that keep the sum do not feel it, and it makes
  // the matrix definite wherever the problem on those steps is.
  double enter(int32_t i) {
    basis_.push_back(i);
    in_basis_[i] = true;
    const double constant = terms_.bias ? std::max(problem_.spread(), 1e-6f) : 0;
    std::vector<double> row;
    problem_.for_entries(i, [&](int, size_t j, double value) { spread_row_[j] = value; });
    for (const int32_t other : basis_) row.push_back(task_.dot(other, spread_row_) + constant);
    problem_.for_entries(i, [&](int, size_t j, double) { spread_row_[j] = 0; });
    row.back() += problem_.row(i).own;
    return factor_.append(std::move(row));
  }

  void leave(size_t k) {
    in_basis_[basis_[k]] = false;
    basis_.erase(basis_.begin() + k);
    factor_.remove(k);
  }

  // Solves H step + 1 shift = -y g with sum(step) = 0, for the changes in alpha y and in the bias.
  double newton_step(std::vector<double>& step) const {
    step.clear();
    for (const int32_t i : basis_) step.push_back(-task_.y[i] * task_.gradient(i));
    factor_.forward(step);
    double shift = 0;
    if (terms_.bias) {
      std::vector<double> ones(step.size(), 1);
      factor_.forward(ones);
      shift = Cholesky::dot(ones, step, step.size()) / Cholesky::dot(ones, ones, step.size());
      for (size_t k = 0; k < step.size(); k++) step[k] -= shift * ones[k];
    }
    factor_.backward(step);
    if (terms_.bias) step[0] = -std::accumulate(step.begin() + 1, step.end(), 0.0);
    return shift;
  }

  // Takes Newton steps, each as far as the bounds allow, until one is whole.
  void settle() {
    std::vector<double> step;
    while (!basis_.empty() && !allowance_.cancelled()) {
      const double shift = newton_step(step);
      double length = 1;
      size_t blocker = basis_.size();
      for (size_t k = 0; k < basis_.size(); k++) {
        const int32_t i = basis_[k];
        const double room = step[k] * task_.y[i] > 0 ? task_.cap(i) - task_.alpha[i] : task_.alpha[i];
        if (room < length * std::abs(step[k])) length = room / std::abs(step[k]), blocker = k;
      }
      for (size_t k = 0; k < basis_.size(); k++) {
        const int32_t i = basis_[k];
        const double change = length * step[k] * task_.y[i], noise = 1e-11 * std::abs(change);
        const double alpha = task_.alpha[i] + change;
        task_.alpha[i] = alpha <= noise ? 0 : alpha >= task_.cap(i) - noise ? task_.cap(i) : alpha;
        task_.add_to_w(i, change * task_.y[i]);
      }
      task_.b += length * shift;
      if (blocker == basis_.size()) return;
      leave(blocker);
    }
  }

  PreciseTask& task_;
  const Problem& problem_;
  const Terms& terms_;
  Allowance& allowance_;
  std::vector<int32_t> basis_;
  std::vector<bool> in_basis_;
  std::vector<double> spread_row_;  // Zero between calls.
  Cholesky factor_;
  Shuffler shuffle_;
  double far_ = kInfinity;
};

}  // namespace

double active_set_cost(const Problem& problem, size_t free) {
  const double basis =
      problem.folded().columns.empty() ? std::min(free, problem.shared_features() + 1) : free;
  if (basis >= kLargestBasis) return kInfinity;
  const double visit = problem.mean_length() + 30;
  return 5.0 * problem.rows() + free * basis * (3 + basis / visit);
}

bool finish_by_active_set(PreciseTask& task, Allowance& allowance) {
  return ActiveSet(task, allowance).run();
}

}  // namespace gofast::svm
