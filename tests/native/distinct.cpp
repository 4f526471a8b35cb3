// distinct_rows against a std::set, on rows so short that many are equal or share a fingerprint.
#include "common/distinct.hpp"

#include <cstdlib>
#include <random>
#include <set>

using namespace gofast;

namespace {

std::vector<float> flat(const Sparse& features, const Sparse& labels, int32_t row) {
  std::vector<float> all;
  for (const Sparse* matrix : {&features, &labels}) {
    for (int64_t i = matrix->starts[row]; i < matrix->starts[row + 1]; i++) {
      all.insert(all.end(), {static_cast<float>(matrix->columns[i]), matrix->values[i]});
    }
    all.push_back(-1);
  }
  return all;
}

}  // namespace

int main() {
  std::mt19937 random(0);
  for (const int32_t rows : {0, 1, 500}) {
    Sparse features, labels;
    for (int32_t row = 0; row < rows; row++) {
      for (int32_t column = 0; column < 3; column++) {
        if (random() % 2) features.add(column, 1 + random() % 2);
        if (random() % 4 == 0) labels.add(column, 1);
      }
      features.end_row();
      labels.end_row();
    }
    const Distinct distinct = distinct_rows(features.view(), labels.view());
    std::set<std::vector<float>> different;
    for (int32_t row = 0; row < rows; row++) {
      const std::vector<float> given = flat(features, labels, row);
      if (given != flat(distinct.features, distinct.labels, distinct.places[row])) return EXIT_FAILURE;
      different.insert(given);
    }
    if (std::ssize(different) != distinct.features.view().rows()) return EXIT_FAILURE;
  }
}
