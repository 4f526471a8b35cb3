#include "svm/problem.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "common/isa.hpp"
#include "svm/scanner.hpp"

namespace gofast::svm {
namespace {

constexpr int32_t kFolded = -1;

const Kernels& choose_kernels(bool wide) {
  [[maybe_unused]] const Isa isa = chosen_isa();
#ifdef __x86_64__
  if (isa == Isa::avx512) return avx512::kernels(wide);
  if (isa == Isa::avx2) return avx2::kernels(wide);
#endif
  return baseline::kernels(wide);
}

double squared_norm(std::span<const float> values) {
  return std::transform_reduce(values.begin(), values.end(), 0.0, std::plus(),
                               [](double value) { return value * value; });
}

std::span<const float> values_of(SparseView x, int32_t row) {
  return x.values.subspan(x.starts[row], x.starts[row + 1] - x.starts[row]);
}

// The items in order of their small keys, ties in their given order.
template <class Key>
std::vector<int32_t> counting_sort(std::span<const int32_t> items, Key key) {
  std::vector<size_t> places(2);
  for (const int32_t item : items) {
    places.resize(std::max<size_t>(places.size(), key(item) + 2));
    places[key(item) + 1]++;
  }
  std::partial_sum(places.begin(), places.end(), places.begin());
  std::vector<int32_t> sorted(items.size());
  for (const int32_t item : items) sorted[places[key(item)]++] = item;
  return sorted;
}

}  // namespace

Problem::Problem(SparseView x, std::span<const float> costs) : places_(x.rows(), -1) {
  std::vector<int32_t> used;
  std::vector<double> squares(x.rows());
  double largest = 0;
  for (int32_t given = 0; given < x.rows(); given++) {
    if (!costs.empty() && costs[given] <= 0) continue;
    used.push_back(given);
    squares[given] = squared_norm(values_of(x, given));
    largest = std::max(largest, squares[given]);
  }
  if (largest > 0) scale_ = std::ldexp(1.0, -std::ilogb(std::sqrt(largest) * (1 + 1e-6)) - 1);

  const std::vector<int32_t> numbers = number_features(x, used);
  order_rows(x, used, numbers);
  rows_.reserve(used.size());
  for (int32_t index = 0; index < std::ssize(used); index++) {
    const int32_t given = given_rows_[index];
    const double square = squares[given] * scale_ * scale_;
    places_[given] = index;
    norm_sum_ += std::sqrt(square);
    rows_.push_back({starts_[index], starts_[index + 1], static_cast<float>(square), 0, 0,
                     costs.empty() ? 1 : costs[given]});
  }

  // An odd number of steps keeps the lanes' vectors, which lie end to end, in different cache sets.
  mean_.resize(((shared_features() + kBlock + kWidthStep - 1) / kWidthStep | 1) * kWidthStep);
  const bool wide = width() > UINT16_MAX;
  wide ? pack(x, numbers, wide_) : pack(x, numbers, narrow_);
  kernels_ = &choose_kernels(!wide_.empty());
  centre();
}

// Returns each of the caller's features' new number, or kFolded.
std::vector<int32_t> Problem::number_features(SparseView x, std::span<const int32_t> used) {
  std::vector<int32_t> counts(x.width), shared;
  for (const int32_t given : used) {
    for (int64_t k = x.starts[given]; k < x.starts[given + 1]; k++) counts[x.columns[k]]++;
  }
  for (int32_t feature = 0; feature < x.width; feature++) {
    if (counts[feature] > 1) shared.push_back(feature);
  }
  given_features_ = counting_sort(shared, [&](int32_t feature) { return used.size() - counts[feature]; });
  std::vector<int32_t> numbers = std::move(counts);
  std::ranges::fill(numbers, kFolded);
  for (size_t number = 0; number < shared.size(); number++) numbers[given_features_[number]] = number;
  return numbers;
}

void Problem::order_rows(SparseView x, std::span<const int32_t> used, std::span<const int32_t> numbers) {
  std::vector<uint32_t> blocks(x.rows());
  for (const int32_t given : used) {
    uint32_t length = 0;
    for (int64_t k = x.starts[given]; k < x.starts[given + 1]; k++)
      length += numbers[x.columns[k]] != kFolded;
    blocks[given] = (length + kBlock - 1) / kBlock;
  }
  const auto sorted = counting_sort(used, [&](int32_t given) { return blocks[given]; });
  for (const bool sample : {true, false}) {
    for (size_t k = 0; k < sorted.size(); k++) {
      if ((k % kSampleStep == 0) == sample) given_rows_.push_back(sorted[k]);
    }
  }
  for (const int32_t given : given_rows_) {
    if (blocks[given] > UINT32_MAX - starts_.back())
      throw std::length_error("the matrix has over 2^35 entries");
    starts_.push_back(starts_.back() + blocks[given]);
    longest_row_ = std::max(longest_row_, size_t{blocks[given]} * kBlock);
  }
  mean_length_ = static_cast<double>(starts_.back()) * kBlock / std::max<size_t>(used.size(), 1);
}

template <class Index>
void Problem::pack(SparseView x, std::span<const int32_t> numbers, Aligned<Index>& features) {
  const size_t entries = size_t{starts_.back()} * kBlock;
  features.resize(entries);
  values_.resize(entries);
  coarse_values_.resize(entries);
  for (int32_t index = 0; index < rows(); index++) {
    const int32_t given = given_rows_[index];
    const size_t begin = size_t{starts_[index]} * kBlock, end = size_t{starts_[index + 1]} * kBlock;
    size_t at = begin;
    for (int64_t k = x.starts[given]; k < x.starts[given + 1]; k++) {
      const int32_t number = numbers[x.columns[k]];
      const float value = x.values[k] * scale_;
      if (number == kFolded) {
        folded_.add(x.columns[k], value);
        rows_[index].own += value * value;
      } else {
        features[at] = number;
        values_[at++] = value;
      }
    }
    folded_.end_row();
    coarse_rows_.push_back(coarsen(std::span(values_).subspan(begin, at - begin), rows_[index].square,
                                   coarse_values_.data() + begin));
    for (; at < end; at++) features[at] = shared_features() + at % kBlock;
  }
}

void Problem::centre() {
  std::vector<double> sums(width());
  for (int32_t index = 0; index < rows(); index++) {
    for_entries(index, [&](size_t feature, float value) { sums[feature] += value; });
  }
  const double count = std::max(rows(), 1);
  std::ranges::transform(sums, mean_.begin(), [&](double sum) { return sum / count; });
  mean_square_ = squared_norm(mean_);
  double spread = 0;
  for (Row& row : rows_) {
    row.overlap = kernels_->dot(packed(), row.begin, row.end, mean_.data());
    spread += std::max(row.square - 2 * row.overlap + mean_square_, 0.f);
  }
  spread_ = spread / count;
}

PackedRows Problem::packed() const {
  const void* features = wide_.empty() ? static_cast<const void*>(narrow_.data()) : wide_.data();
  return {starts_.data(), features, values_.data(), coarse_values_.data(), coarse_rows_.data()};
}

}  // namespace gofast::svm
