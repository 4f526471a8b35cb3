// The factor L of a positive definite matrix H = L L', kept up as rows and columns come and go.
#pragma once

#include <cmath>
#include <numeric>
#include <vector>

namespace gofast::svm {

class Cholesky {
 public:
  // Adds H's new last row, diagonal included, and returns the share of that diagonal which the earlier rows
  // do not explain. A tiny ridge keeps a dependent row from making H singular.
  double append(std::vector<double> row) {
    const double diagonal = row.back();
    forward(row);
    const double rest = std::max(diagonal - dot(row, row, rows_.size()), 0.0);
    row.back() = std::sqrt(rest + 1e-15 * diagonal + 1e-100);
    rows_.push_back(std::move(row));
    return diagonal > 0 ? rest / diagonal : 0;
  }

  // Removes row and column k. Givens rotations make the later rows triangular again.
  void remove(size_t k) {
    rows_.erase(rows_.begin() + k);
    for (; k < rows_.size(); k++) {
      const double length = std::hypot(rows_[k][k], rows_[k][k + 1]);
      const double cosine = rows_[k][k] / length, sine = rows_[k][k + 1] / length;
      for (size_t i = k; i < rows_.size(); i++) {
        const double left = rows_[i][k], right = rows_[i][k + 1];
        rows_[i][k] = cosine * left + sine * right;
        rows_[i][k + 1] = cosine * right - sine * left;
      }
      rows_[k].pop_back();
    }
  }

  // v = L^-1 v
  void forward(std::vector<double>& v) const {
    for (size_t i = 0; i < rows_.size(); i++) v[i] = (v[i] - dot(rows_[i], v, i)) / rows_[i][i];
  }

  // v = L'^-1 v
  void backward(std::vector<double>& v) const {
    for (size_t i = rows_.size(); i--;) {
      const double value = v[i] /= rows_[i][i];
      for (size_t j = 0; j < i; j++) v[j] -= rows_[i][j] * value;
    }
  }

  static double dot(const std::vector<double>& a, const std::vector<double>& b, size_t count) {
    return std::transform_reduce(a.begin(), a.begin() + count, b.begin(), 0.0);
  }

 private:
  std::vector<std::vector<double>> rows_;
};

}  // namespace gofast::svm
