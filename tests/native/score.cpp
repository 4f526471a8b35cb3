// The product against plain loops, on every instruction set, for sizes around a tile.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <random>

#include "common/isa.hpp"
#include "score/product.hpp"

using namespace gofast;

namespace {

constexpr int kFeatures = 40;

// Whole numbers, so that sums are exact. Feature f is in one row of f + 1.
Sparse random_rows(int rows, std::mt19937& random) {
  Sparse matrix;
  matrix.width = kFeatures;
  for (int row = 0; row < rows; row++) {
    for (int feature = 0; feature < kFeatures; feature++) {
      if (random() % (feature + 1) == 0) matrix.add(feature, 1 + random() % 50);
    }
    matrix.end_row();
  }
  return matrix;
}

bool agrees(int n_targets) {
  std::mt19937 random(n_targets);
  const Sparse targets = random_rows(n_targets, random), documents = random_rows(300, random);
  const auto slots = score::choose_slots(targets.view());
  const size_t tiles = (n_targets + score::kTile - 1) / score::kTile;
  std::vector<float> dense(tiles * (std::ranges::max(slots) + 1) * score::kTile);
  const Sparse lists = score::fill_index(targets.view(), slots, dense);
  const score::Index index{slots, dense, lists.view()};
  const Run run{3, {}};

  std::vector<float> all(300 * n_targets);
  score::all_scores(index, documents.view(), {}, all, run);
  const Sparse best = score::top_k(index, documents.view(), 5, {}, {}, run);
  std::vector<int32_t> rows;
  for (int row = 0; row < 300; row++) {
    std::vector<float> values(kFeatures), expected(n_targets);
    for (auto i = documents.starts[row]; i < documents.starts[row + 1]; i++) {
      values[documents.columns[i]] = documents.values[i];
    }
    for (int target = 0; target < n_targets; target++) {
      for (auto i = targets.starts[target]; i < targets.starts[target + 1]; i++) {
        expected[target] += values[targets.columns[i]] * targets.values[i];
      }
    }
    if (!std::equal(expected.begin(), expected.end(), all.begin() + row * n_targets)) return false;
    std::ranges::sort(expected, std::greater());
    expected.resize(std::min(5, n_targets));
    const auto first = best.values.begin();
    if (!std::equal(expected.begin(), expected.end(), first + best.starts[row],
                    first + best.starts[row + 1])) {
      return false;
    }
    rows.resize(best.starts[row + 1], row);
  }
  return score::pair_scores(index, documents.view(), rows, best.columns, run) == best.values;
}

}  // namespace

int main() {
  for (const auto& isa : supported_isas()) {
    setenv("GOFAST_ISA", isa.c_str(), 1);
    for (const int n_targets : {1, 63, 64, 65, 129, 4200}) {
      if (agrees(n_targets)) continue;
      std::printf("wrong scores for %d targets with %s\n", n_targets, isa.c_str());
      return 1;
    }
  }
}
