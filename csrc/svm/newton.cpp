#include "svm/newton.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace gofast::svm {
namespace {

// These decide only how fast the optimum is reached.
constexpr double kFirstSigma = 10;  // As a multiple of a usual alpha.
constexpr double kGrowth = 5;       // Sigma grows by this factor, unless the worst violation fell by it.
constexpr double kAccuracy = 0.01;  // Conjugate gradients cut the residual to this share.
constexpr int kMostRounds = 1000;   // Of conjugate gradients, for one step.
constexpr int kRoundsInPass = 100;  // So many count against the limit of iterations as one pass.

using Vector = std::vector<double>;

// A row of the working set.
struct Point {
  double violation() const { return svm::violation(last_alpha * own - shortfall, last_alpha, cap); }

  int32_t row;
  double y, cap, own;
  double last_alpha;
  double shortfall = 0;  // 1 - y (w.x + b), without the folded features.
  double gain = 0;       // What a whole step takes off that.
};

class Newton {
 public:
  Newton(const Problem& problem, const Terms& terms, const Task& task, std::span<const Member> members,
         const float* w, double intercept, Allowance& allowance)
      : problem_(problem),
        terms_(terms),
        allowance_(allowance),
        outside_(problem.rows(), true),
        is_used_(problem.width()),
        w_(problem.width()),
        sigma_(kFirstSigma * terms.usual_alpha) {
    for (Vector* vector : {&residual_, &sizes_, &mean_, &diagonal_, &step_, &direction_, &product_}) {
      vector->resize(problem.width());
    }
    problem.for_rows(task.omitted, [&](int32_t row) { outside_[row] = false; });
    const bool sane = std::isfinite(std::accumulate(w, w + problem.width(), intercept));
    for (const Member& member : members) admit(member.row, member.y, sane ? member.alpha : 0);
    if (!sane) return;
    for (const int32_t j : used_) w_[j] = w[j];
    b_ = intercept;
  }

  bool run() {
    measure();
    do {
      if (!solve_working_set()) return false;
      admit_violators();
    } while (measure() > terms_.tolerance);
    centre_bias();
    return true;
  }

  Model model(float* w, bool converged) const {
    std::ranges::copy(w_, w);
    Model model{.intercept = b_, .converged = converged};
    for (const Point& point : points_) model.add_support(point.row, point.last_alpha * point.y);
    return model;
  }

 private:
  double dot(int32_t row, const Vector& v) const {
    double sums[4] = {};
    problem_.for_entries(row, [&](int place, size_t j, double value) { sums[place % 4] += v[j] * value; });
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
  }
  double dot(const Vector& a, const Vector& b) const {
    double sum = 0;
    for (const int32_t j : used_) sum += a[j] * b[j];
    return sum;
  }
  void add(int32_t row, double factor, Vector& v) const {
    problem_.for_entries(row, [&](int, size_t j, double value) { v[j] += factor * value; });
  }
  double score(int32_t row) const { return dot(row, w_) + b_; }

  // How fast a row's alpha grows with its shortfall. Its folded features' weights take up a part of that.
  double slope(const Point& point) const { return sigma_ / (1 + sigma_ * point.own); }
  // The row's alpha, after a step of this length.
  double alpha(const Point& point, double length = 0) const {
    const double shortfall = point.shortfall - length * point.gain - point.own * point.last_alpha;
    return std::clamp(point.last_alpha + slope(point) * shortfall, 0.0, point.cap);
  }
  static bool is_free(const Point& point, double alpha) { return alpha > 0 && alpha < point.cap; }

  void admit(int32_t row, double y, double alpha) {
    const double cap = terms_.cap(problem_.row(row), y > 0);
    // Single precision's caps are snapped to ours.
    points_.push_back({row, y, cap, problem_.row(row).own, alpha > cap * (1 - 1e-6) ? cap : alpha});
    outside_[row] = false;
    problem_.for_entries(row, [&](int, size_t j, double) {
      if (!is_used_[j]) used_.push_back(j);
      is_used_[j] = true;
    });
  }

  // Every row outside the working set is a negative.
  void admit_violators() {
    highest_outside_ = -INFINITY;
    for (int32_t row = 0; row < problem_.rows(); row++) {
      if (!outside_[row]) continue;
      const double found = score(row);
      highest_outside_ = std::max(highest_outside_, found);
      if (found + 1 > terms_.tolerance) admit(row, -1, 0);
    }
  }

  // Finds the shortfalls afresh, without the rounding errors of all the steps, and returns the worst
  // violation.
  double measure() {
    double worst = 0;
    for (Point& point : points_) {
      point.shortfall = 1 - point.y * score(point.row);
      worst = std::max(worst, point.violation());
    }
    return worst;
  }

  bool solve_working_set() {
    std::ranges::sort(used_);
    for (double last_worst = INFINITY;;) {
      bool solved, consistent = find_residuals();
      do {
        if (!allowance_.take_pass()) return false;
        solved = take_step();
        consistent = find_residuals();
      } while (!solved && !consistent);
      double worst = 0, largest = terms_.usual_alpha;
      for (Point& point : points_) {
        point.last_alpha = alpha(point);
        worst = std::max(worst, point.violation());
        largest = std::max(largest, point.last_alpha);
      }
      const bool near = worst <= terms_.tolerance / 2;
      if (near && consistent) return true;
      // Once the least violation that matters moves an alpha across its range, sigma would only magnify
      // rounding.
      const double most = 100 * largest / terms_.tolerance;
      if (!near && worst * kGrowth > last_worst) sigma_ = std::max(sigma_, std::min(sigma_ * kGrowth, most));
      last_worst = worst;
    }
  }

  // Sets residual_ to sum alpha y x - w and sum_ to sum alpha y, and lists the free rows. Returns whether
  // both are so small that errors in the data far below single precision would account for them.
  bool find_residuals() {
    for (const int32_t j : used_) residual_[j] = -w_[j], sizes_[j] = 0;
    free_.clear();
    sum_ = 0;
    double total = 0;
    for (const Point& point : points_) {
      const double a = alpha(point);
      if (a == 0) continue;
      if (is_free(point, a)) free_.push_back(&point);
      problem_.for_entries(point.row, [&](int, size_t j, double value) {
        residual_[j] += a * point.y * value;
        sizes_[j] += a * std::abs(value);
      });
      sum_ += terms_.bias * a * point.y;
      total += a;
    }
    const double share = 1e-9, slack = 1e-3 * terms_.tolerance;
    return std::abs(sum_) <= share * total && std::ranges::all_of(used_, [&](int32_t j) {
             return std::abs(residual_[j]) <= share * sizes_[j] + slack;
           });
  }

  // Returns whether the inner problem is solved, as it is when no alpha met or left a bound.
  bool take_step() {
    const double shift = find_step();
    for (Point& point : points_) point.gain = point.y * (dot(point.row, step_) + shift);
    const double length = best_length();
    bool same_piece = true;
    for (Point& point : points_) {
      const double before = alpha(point);
      point.shortfall -= length * point.gain;
      const double after = alpha(point);
      same_piece &= before == after || (is_free(point, before) && is_free(point, after));
    }
    for (const int32_t j : used_) w_[j] += length * step_[j];
    b_ += length * shift;
    return same_piece;
  }

  // Leaves Newton's step for w in step_, and returns that for the bias. Centring the free rows on their mean
  // takes the bias out of the equations.
  double find_step() {
    for (const int32_t j : used_) mean_[j] = diagonal_[j] = 0;
    double slopes = 0;
    for (const Point* point : free_) {
      const double weight = slope(*point);
      slopes += weight;
      problem_.for_entries(point->row, [&](int, size_t j, double value) {
        mean_[j] += weight * value;
        diagonal_[j] += weight * value * value;
      });
    }
    if (free_.empty()) slopes = sigma_;
    for (const int32_t j : used_) {
      mean_[j] *= terms_.bias / slopes;
      diagonal_[j] = 1 + std::max(diagonal_[j] - slopes * mean_[j] * mean_[j], 1e-14 * diagonal_[j]);
      residual_[j] -= mean_[j] * sum_;
    }
    conjugate_gradients();
    return sum_ / slopes - dot(mean_, step_);
  }

  // Solves Hessian step_ = residual_, roughly.
  void conjugate_gradients() {
    double size = 0;
    for (const int32_t j : used_) {
      step_[j] = 0;
      direction_[j] = residual_[j] / diagonal_[j];
      size += residual_[j] * direction_[j];
    }
    const double enough = size * kAccuracy * kAccuracy;
    for (int round = 0; size > enough && round < kMostRounds && !allowance_.spent(); round++) {
      if (round % kRoundsInPass == kRoundsInPass - 1) allowance_.take_pass();
      const double centre = dot(mean_, direction_);
      double curvature = dot(direction_, direction_), pull = 0;
      for (const int32_t j : used_) product_[j] = direction_[j];
      for (const Point* point : free_) {
        const double along = dot(point->row, direction_) - centre, factor = slope(*point) * along;
        add(point->row, factor, product_);
        curvature += factor * along;
        pull += factor;
      }
      const double length = size / curvature, last_size = std::exchange(size, 0);
      for (const int32_t j : used_) {
        step_[j] += length * direction_[j];
        residual_[j] -= length * (product_[j] - pull * mean_[j]);
        product_[j] = residual_[j] / diagonal_[j];
        size += residual_[j] * product_[j];
      }
      const double momentum = size / last_size;
      for (const int32_t j : used_) direction_[j] = product_[j] + momentum * direction_[j];
    }
  }

  // The derivative along the step is piecewise linear, and rises. This finds its zero by Newton's method,
  // within a bracket.
  double best_length() const {
    const double start = dot(w_, step_), square = dot(step_, step_);
    double length = 1, low = 0, high = INFINITY;
    for (int round = 0; round < 100; round++) {
      double derivative = start + length * square, curvature = square;
      for (const Point& point : points_) {
        const double a = alpha(point, length);
        derivative -= a * point.gain;
        if (is_free(point, a)) curvature += slope(point) * point.gain * point.gain;
      }
      if (std::abs(derivative) <= 1e-6 * length * curvature) break;
      (derivative < 0 ? low : high) = length;
      const double next = length - derivative / curvature;
      length = next > low && next < high ? next : std::isfinite(high) ? (low + high) / 2 : 2 * low;
    }
    return length;
  }

  // With no free alpha, any bias in an interval is optimal. Takes its middle, as SVM Light and LIBSVM do.
  void centre_bias() {
    if (!terms_.bias) return;
    const double largest = std::ranges::max(points_, {}, &Point::last_alpha).last_alpha;
    // One row's cap can be tiny beside the others'.
    const auto noise = [&](const Point& point) { return 1e-7 * std::min(largest, point.cap); };
    double low = -INFINITY, high = -1 - highest_outside_;  // Of the change in the bias.
    for (const Point& point : points_) {
      const bool at_zero = point.last_alpha <= noise(point);
      if (!at_zero && point.last_alpha < point.cap - noise(point)) return;
      const double to_margin = point.y * (point.shortfall - point.last_alpha * point.own);
      if ((point.y > 0) == at_zero) {
        low = std::max(low, to_margin);
      } else {
        high = std::min(high, to_margin);
      }
    }
    if (!std::isfinite(low + high)) return;
    b_ += (low + high) / 2;
    for (Point& point : points_) point.last_alpha *= point.last_alpha > noise(point);
  }

  const Problem& problem_;
  const Terms& terms_;
  Allowance& allowance_;
  std::vector<Point> points_;
  std::vector<const Point*> free_;
  std::vector<bool> outside_;  // The rows that are neither in the working set nor omitted.
  std::vector<int32_t> used_;  // The working set's features. Elsewhere, every vector is zero.
  std::vector<bool> is_used_;
  Vector w_, residual_, sizes_, mean_, diagonal_, step_, direction_, product_;
  double sigma_, b_ = 0, sum_ = 0, highest_outside_ = 0;
};

}  // namespace

// Some 80 steps, each a pass over the members and up to 50 rounds of conjugate gradients on the free ones.
double newton_cost(const Problem& problem, size_t members, size_t free_members) {
  const double width = problem.shared_features();
  return 2.0 * problem.rows() +
         80 * (members + std::min(width, 50.0) * std::min<double>(free_members, 2 * width));
}

Model finish_by_newton(const Problem& problem, const Terms& terms, const Task& task,
                       std::span<const Member> members, float* w, double intercept, Allowance& allowance) {
  Newton newton(problem, terms, task, members, w, intercept, allowance);
  return newton.model(w, newton.run());
}

}  // namespace gofast::svm
