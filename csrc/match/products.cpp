#include "match/products.hpp"

#include <algorithm>
#include <stdexcept>

namespace gofast::match {

std::vector<float> products(SparseView terms, SparseView texts, std::span<const int32_t> numbers,
                            std::span<const int32_t> rows) {
  const auto within = [](std::span<const int32_t> chosen, SparseView matrix) {
    return std::ranges::all_of(chosen, [&](int32_t row) { return row >= 0 && row < matrix.rows(); });
  };
  if (terms.width != texts.width || numbers.size() != rows.size() || !within(numbers, terms) ||
      !within(rows, texts)) {
    throw std::invalid_argument("expected pairs of rows from two matrices of one width");
  }
  constexpr size_t kAhead = 8;
  std::vector<float> sums(rows.size()), weights(texts.width);
  for (size_t pair = 0; pair < rows.size();) {
    const int32_t row = rows[pair];
    for (int64_t i = texts.starts[row]; i < texts.starts[row + 1]; i++)
      weights[texts.columns[i]] = texts.values[i];
    for (; pair < rows.size() && rows[pair] == row; pair++) {
      if (pair + 2 * kAhead < rows.size()) {
        __builtin_prefetch(&terms.starts[numbers[pair + 2 * kAhead]]);
        __builtin_prefetch(terms.columns.data() + terms.starts[numbers[pair + kAhead]]);
        __builtin_prefetch(terms.values.data() + terms.starts[numbers[pair + kAhead]]);
      }
      float sum = 0;
      for (int64_t i = terms.starts[numbers[pair]]; i < terms.starts[numbers[pair] + 1]; i++) {
        sum += terms.values[i] * weights[terms.columns[i]];
      }
      sums[pair] = sum;
    }
    for (int64_t i = texts.starts[row]; i < texts.starts[row + 1]; i++) weights[texts.columns[i]] = 0;
  }
  return sums;
}

}  // namespace gofast::match
