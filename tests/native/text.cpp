// Counts random texts of every width on one thread and on several, for the sanitizers.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <random>

#include "text/counting.hpp"

using namespace gofast;
using namespace gofast::text;

namespace {

void require(bool holds, const char* claim) {
  if (holds) return;
  std::fprintf(stderr, "not true: %s\n", claim);
  std::exit(1);
}

bool same(const Sparse& a, const Sparse& b) {
  return a.starts == b.starts && a.columns == b.columns && a.values == b.values;
}

template <class Unit>
void check_width() {
  std::mt19937 random(sizeof(Unit));
  const std::string_view letters = "aeiysledgnt   ";
  std::vector<std::vector<Unit>> stored;
  std::vector<Text> texts;
  for (size_t i = 0; i < 3000; i++) {
    std::vector<Unit>& units = stored.emplace_back(i % 200);
    for (Unit& unit : units) unit = random() % 20 ? letters[random() % letters.size()] : random() % 0x120000;
    texts.push_back({units.data(), units.size(), sizeof(Unit)});
  }
  const WordTable stop_words = WordTable::from_lines("a\nand\n");
  const Analysis analysis{stop_words.view()};

  const auto fit = [&](WordTable& features, int threads) {
    const Run run{threads, {}};
    count_all(std::span(texts).first(100), analysis, features, run);
    Sparse rows = count_all(texts, analysis, features, run);
    const auto keep = std::make_unique<bool[]>(features.size());
    for (int32_t i = 0; i < features.size(); i++) keep[i] = features[i].size() != 2;
    const auto numbers = sort_features(features, {keep.get(), static_cast<size_t>(features.size())});
    renumber(rows.starts, rows.columns, rows.values, numbers, run);
    rows.columns.resize(rows.starts.back());
    rows.values.resize(rows.starts.back());
    return rows;
  };
  WordTable alone, shared;
  const Sparse rows = fit(alone, 1);
  require(!rows.columns.empty(), "there are counts");
  require(same(rows, fit(shared, 4)) && alone.lines() == shared.lines(), "threads change nothing");
  const WordTable loaded = WordTable::from_lines(alone.lines());
  require(same(rows, count_known(texts, analysis, loaded.view(), {4, {}})),
          "known words count as when learnt");
}

}  // namespace

int main() {
  check_width<uint8_t>();
  check_width<uint16_t>();
  check_width<uint32_t>();
}
