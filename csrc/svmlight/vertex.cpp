#include "svmlight/vertex.hpp"

#include <cmath>

namespace gofast::svmlight {
namespace {

using Vector = std::vector<double>;

// Moves along `direction` until an alpha meets a bound, if that is an upper one, and returns whether it did.
bool push(std::vector<FreeRow>& free, const Vector& direction, double sign) {
  double length = INFINITY;
  bool rises = false;
  for (size_t k = 0; k < free.size(); k++) {
    const double step = sign * direction[k], room = step > 0 ? free[k].bound - free[k].alpha : free[k].alpha;
    if (std::abs(step) > 1e-9 && room < length * std::abs(step))
      length = room / std::abs(step), rises = step > 0;
  }
  for (size_t k = 0; rises && k < free.size(); k++) free[k].alpha += length * sign * direction[k];
  return rises;
}

}  // namespace

std::vector<int32_t> push_to_bounds(SparseView x, bool bias, std::vector<FreeRow> free) {
  const size_t count = free.size();
  if (count > 200) return {};
  // Gaussian elimination on the signed Gram matrix. `mixes` records what each row has become a sum of.
  std::vector<Vector> gram(count, Vector(count)), mixes = gram;
  Vector dense(x.width);
  for (size_t i = 0; i < count; i++) {
    const auto each_entry = [&](int32_t row, auto visit) {
      for (int64_t k = x.starts[row]; k < x.starts[row + 1]; k++) visit(dense[x.columns[k]], x.values[k]);
    };
    each_entry(free[i].row, [](double& held, double value) { held = value; });
    for (size_t j = 0; j < count; j++) {
      each_entry(free[j].row, [&](double held, double value) { gram[i][j] += held * value; });
      gram[i][j] = (gram[i][j] + bias) * free[i].sign * free[j].sign;
    }
    each_entry(free[i].row, [](double& held, double) { held = 0; });
    mixes[i][i] = 1;
  }
  const std::vector<Vector> original = gram;
  for (size_t i = 0; i < count; i++) {
    if (gram[i][i] <= 1e-12 * original[i][i]) {
      if (!push(free, mixes[i], 1)) push(free, mixes[i], -1);
      continue;
    }
    for (size_t j = i + 1; j < count; j++) {
      const double share = gram[j][i] / gram[i][i];
      for (size_t k = 0; k < count; k++) gram[j][k] -= share * gram[i][k], mixes[j][k] -= share * mixes[i][k];
    }
  }
  std::vector<int32_t> reached;
  for (const FreeRow& row : free) {
    if (row.alpha >= row.bound * (1 - 1e-9)) reached.push_back(row.row);
  }
  return reached;
}

}  // namespace gofast::svmlight
