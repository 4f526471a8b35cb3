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
  ActiveSet(const Problem& problem, const Terms& terms, DenseState& state, Allowance& allowance)
      : problem_(problem),
        terms_(terms),
        allowance_(allowance),
        y_(state.y),
        alpha_(state.alpha),
        w_(state.w),
        b_(state.intercept),
        in_basis_(problem.rows()),
        spread_row_(problem.width()) {}

  bool run() {
    std::vector<int32_t> all, active;
    for (int32_t i = 0; i < problem_.rows(); i++) {
      if (y_[i]) all.push_back(i);
    }
    make_feasible(all);
    if (active_set_cost(problem_, std::ranges::count_if(all, [&](int32_t i) { return is_free(i); })) ==
        kInfinity)
      return false;
    for (const int32_t i : all) {
      if (!is_free(i)) continue;
      if (!has_room()) return false;
      if (enter(i) < 1e-9) leave(basis_.size() - 1);  // It waits, where it is, for its turn as a violator.
    }
    settle();
    for (active = all; allowance_.take_pass();) {
      const bool whole = active.size() == all.size();
      if (pass(active)) {
        if (!has_room()) return false;
      } else if (whole) {
        if (terms_.bias) centre_bias(all);
        return std::isfinite(b_);
      } else {
        active = all;
      }
    }
    return false;
  }

 private:
  double cap(int32_t i) const { return terms_.cap(problem_.row(i), y_[i] > 0); }
  bool is_free(int32_t i) const { return alpha_[i] > 0 && alpha_[i] < cap(i); }
  bool has_room() const { return basis_.size() < kLargestBasis && !allowance_.cancelled(); }

  double dot(int32_t i, const std::vector<double>& v) const {
    double sums[4] = {};
    problem_.for_entries(i, [&](int place, size_t j, double value) { sums[place % 4] += v[j] * value; });
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
  }
  double gradient(int32_t i) const { return y_[i] * (dot(i, w_) + b_) + alpha_[i] * problem_.row(i).own - 1; }
  void add_to_w(int32_t i, double factor) {
    problem_.for_entries(i, [&](int, size_t j, double value) { w_[j] += factor * value; });
  }

  // Snaps single precision's caps to ours, takes any imbalance off the heavier class, and builds w.
  void make_feasible(const std::vector<int32_t>& all) {
    double sum = 0;
    for (const int32_t i : all) {
      if (alpha_[i] > cap(i) * (1 - 1e-6)) alpha_[i] = cap(i);
      sum += terms_.bias ? alpha_[i] * y_[i] : 0;
    }
    for (const bool only_free : {true, false}) {
      for (const int32_t i : all) {
        if (sum * y_[i] <= 0 || (only_free && !is_free(i))) continue;
        const double excess = std::min(alpha_[i], std::abs(sum));
        alpha_[i] -= excess;
        sum -= excess * y_[i];
      }
    }
    w_.assign(problem_.width(), 0);
    for (const int32_t i : all) {
      if (alpha_[i] > 0) add_to_w(i, alpha_[i] * y_[i]);
    }
  }

  // Lets in each violator among the rows, drops the rows held firmly at a bound, and says if any came in.
  bool pass(std::vector<int32_t>& rows) {
    shuffle_(rows);
    double worst = 0;
    std::erase_if(rows, [&](int32_t i) {
      const double g = gradient(i), amiss = violation(g, alpha_[i], cap(i));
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
    for (const int32_t other : basis_) row.push_back(dot(other, spread_row_) + constant);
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
    for (const int32_t i : basis_) step.push_back(-y_[i] * gradient(i));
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
        const double room = step[k] * y_[i] > 0 ? cap(i) - alpha_[i] : alpha_[i];
        if (room < length * std::abs(step[k])) length = room / std::abs(step[k]), blocker = k;
      }
      for (size_t k = 0; k < basis_.size(); k++) {
        const int32_t i = basis_[k];
        const double change = length * step[k] * y_[i], noise = 1e-11 * std::abs(change);
        const double alpha = alpha_[i] + change;
        alpha_[i] = alpha <= noise ? 0 : alpha >= cap(i) - noise ? cap(i) : alpha;
        add_to_w(i, change * y_[i]);
      }
      b_ += length * shift;
      if (blocker == basis_.size()) return;
      leave(blocker);
    }
  }

  // With no free alpha, any bias in an interval is optimal. Take its middle, as SVM Light and LIBSVM do.
  void centre_bias(const std::vector<int32_t>& all) {
    const double noise = 1e-9 * std::ranges::max(alpha_);
    double low = -kInfinity, high = kInfinity;
    for (const int32_t i : all) {
      if (alpha_[i] > noise && alpha_[i] < cap(i) - noise) return;
      const double on_margin = b_ - y_[i] * gradient(i);
      if ((y_[i] > 0) == (alpha_[i] <= noise)) {
        low = std::max(low, on_margin);
      } else {
        high = std::min(high, on_margin);
      }
    }
    if (std::isfinite(low + high)) b_ = (low + high) / 2;
  }

  const Problem& problem_;
  const Terms& terms_;
  Allowance& allowance_;
  const std::vector<int8_t>& y_;
  std::vector<double>& alpha_;
  std::vector<double>& w_;
  double& b_;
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

bool finish_by_active_set(const Problem& problem, const Terms& terms, DenseState& state,
                          Allowance& allowance) {
  return ActiveSet(problem, terms, state, allowance).run();
}

}  // namespace gofast::svm
