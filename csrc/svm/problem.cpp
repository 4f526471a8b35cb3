#include "svm/problem.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "common/isa.hpp"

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

// What one pass over the caller's matrix finds.
struct Problem::Census {
  struct Feature {
    double sum = 0;
    int32_t rows = 0, last_row = 0;
  };

  Census(SparseView x, std::span<const float> costs)
      : features(x.width), squares(x.rows()), lengths(x.rows()) {
    for (int32_t row = 0; row < x.rows(); row++) {
      if (!costs.empty() && costs[row] <= 0) continue;
      used.push_back(row);
      const int64_t begin = x.starts[row], end = x.starts[row + 1];
      double square = 0;
      for (int64_t k = begin; k < end; k++) {
        const double value = x.values[k];
        Feature& feature = features[x.columns[k]];
        feature.sum += value;
        feature.rows++;
        feature.last_row = row;
        square += value * value;
        has_negative_values |= value < 0;
      }
      squares[row] = square;
      lengths[row] = end - begin;
    }
    for (int32_t number = 0; number < x.width; number++) {
      if (features[number].rows > 1) shared.push_back(number);
      if (features[number].rows == 1) lengths[features[number].last_row]--;
    }
  }

  bool has_negative_values = false;
  std::vector<Feature> features;
  std::vector<double> squares;
  std::vector<uint32_t> lengths;      // Without the folded features.
  std::vector<int32_t> used, shared;  // The rows that cost something, and the features in two of those.
};

Problem::Problem(SparseView x, std::span<const float> costs) : places_(x.rows(), -1) {
  const Census census(x, costs);
  const double largest = census.used.empty() ? 0 : std::ranges::max(census.squares);
  if (largest > 0) scale_ = std::ldexp(1.0, -std::ilogb(std::sqrt(largest) * 1.001) - 1);
  if (scale_ > 1e30)
    throw std::invalid_argument("every row is shorter than 1e-30, so the weights would overflow");
  has_negative_values_ = census.has_negative_values;
  order_rows(census, costs);
  const std::vector<int32_t> numbers = order_features(census);
  const bool wide = width() > UINT16_MAX;
  wide ? pack(x, numbers, wide_) : pack(x, numbers, narrow_);
  kernels_ = &choose_kernels(wide);

  for (Row& row : rows_) {
    row.overlap = kernels_->dot(packed(), row.begin, row.end, mean_.data());
    spread_ += std::max(row.square - 2 * row.overlap + mean_square_, 0.f) / rows();
  }
}

void Problem::order_rows(const Census& census, std::span<const float> costs) {
  const auto blocks = [&](int32_t given) { return (census.lengths[given] + kBlock - 1) / kBlock; };
  const std::vector<int32_t> sorted = counting_sort(census.used, blocks);
  for (const bool sample : {true, false}) {
    for (size_t k = 0; k < sorted.size(); k++) {
      if ((k % kSampleStep == 0) == sample) given_rows_.push_back(sorted[k]);
    }
  }
  rows_.reserve(sorted.size());
  for (const int32_t given : given_rows_) {
    const uint32_t begin = rows_.empty() ? 0 : rows_.back().end;
    if (blocks(given) > UINT32_MAX - begin) throw std::length_error("the matrix has over 2^35 entries");
    const double square = census.squares[given] * scale_ * scale_;
    places_[given] = rows();
    rows_.push_back(
        {begin, begin + blocks(given), static_cast<float>(square), 0, 0, costs.empty() ? 1 : costs[given]});
    norm_sum_ += std::sqrt(square);
  }
  longest_row_ = sorted.empty() ? 0 : size_t{blocks(sorted.back())} * kBlock;
}

// Returns each of the caller's features' new number, or kFolded.
std::vector<int32_t> Problem::order_features(const Census& census) {
  given_features_ =
      counting_sort(census.shared, [&](int32_t given) { return rows() - census.features[given].rows; });
  shared_features_ = given_features_.size();
  mean_.resize(in_whole_steps(shared_features() + kBlock));
  given_features_.resize(width());
  std::vector<int32_t> numbers(census.features.size(), kFolded);
  for (size_t number = 0; number < shared_features(); number++) {
    numbers[given_features_[number]] = number;
    frequencies_.push_back(census.features[given_features_[number]].rows);
    mean_[number] = census.features[given_features_[number]].sum * scale_ / rows();
  }
  mean_square_ = std::transform_reduce(mean_.begin(), mean_.end(), mean_.begin(), 0.0);
  return numbers;
}

template <class Index>
void Problem::pack(SparseView x, std::span<const int32_t> numbers, Aligned<Index>& features) {
  const size_t entries = rows_.empty() ? 0 : size_t{rows_.back().end} * kBlock;
  features.resize(entries);
  values_.resize(entries);
  const float scale = scale_;
  for (int32_t given = 0; given < x.rows(); folded_.end_row(), given++) {
    if (places_[given] < 0) continue;
    Row& row = rows_[places_[given]];
    const size_t begin = size_t{row.begin} * kBlock, length = size_t{row.end} * kBlock - begin;
    Index* const row_features = features.data() + begin;
    float* const row_values = values_.data() + begin;
    size_t at = 0;
    for (int64_t k = x.starts[given], end = x.starts[given + 1]; k < end; k++) {
      const int32_t number = numbers[x.columns[k]];
      const float value = x.values[k] * scale;
      if (number == kFolded) [[unlikely]] {
        folded_.add(x.columns[k], value);
        row.own += value * value;
      } else {
        row_features[at] = number;
        row_values[at++] = value;
      }
    }
    for (; at < length; at++) row_features[at] = shared_features() + at % kBlock;
  }
}

PackedRows Problem::packed() const {
  const void* features = wide_.empty() ? static_cast<const void*>(narrow_.data()) : wide_.data();
  return {features, values_.data(), rows_.data()};
}

const CoarseMatrix& Problem::coarse() const {
  std::call_once(coarsening_, [&] { coarse_.emplace(*this); });
  return *coarse_;
}

}  // namespace gofast::svm
