#include "svmlight/examples.hpp"

#include <algorithm>
#include <cmath>

namespace gofast::svmlight {
namespace {

// Reads one of the named pairs that may stand among the features.
void read_attribute(Line& line, Example& example) {
  const Line before = line;
  if (line.word().ends_with(':')) line.expected("id:value");
  if (line.take("cost:")) {
    example.cost = static_cast<float>(line.take_number().value_or(-1));
    if (example.cost < 0 || std::isinf(example.cost)) before.expected("a finite cost of 0 or more");
  } else if (line.take("qid:")) {
    if (!line.take_number()) before.expected("a number after qid:");
  } else if (line.take("sid:")) {
    if (line.take_integer().value_or(0) < 1) before.expected("a whole number of 1 or more after sid:");
  } else {
    line.expected("id:value");
  }
}

}  // namespace

Example read_example(Line& line, Sparse& rows) {
  const std::optional<double> label = line.take_number();
  if (!label) line.expected("one label, such as +1 or -1");
  Example example{*label, 1, {}};
  bool ascending = line.take_pairs(rows);
  while (!line.done()) {
    read_attribute(line, example);
    ascending &= line.take_pairs(rows);
  }
  const auto ids = std::span(rows.columns).subspan(rows.starts.back());
  if (!ascending) {
    const auto pair = std::ranges::adjacent_find(ids, std::greater_equal());
    line.fail("feature ids must increase, but " + std::to_string(pair[1]) + " follows " +
              std::to_string(pair[0]));
  }
  if (!ids.empty() && ids[0] == 0) line.fail("feature ids must start at 1, not 0");
  rows.end_row();
  example.comment = line.comment();
  return example;
}

TrainingSet read_training_set(Lines& lines, size_t bytes) {
  constexpr size_t kShortPair = 10;  // Bytes. Growing the arrays costs as much as a fifth of the parsing.
  TrainingSet set;
  set.rows.columns.reserve(bytes / kShortPair);
  set.rows.values.reserve(bytes / kShortPair);
  while (std::optional<Line> line = lines.next()) {
    if (line->done()) continue;
    const Example example = read_example(*line, set.rows);
    if (example.label == 0) {
      line->fail("label 0 asks for transduction, which gofast does not do; label a negative example -1");
    }
    set.signs.push_back(example.label > 0 ? 1 : -1);
    set.costs.push_back(example.cost);
    set.comments.emplace_back(example.comment);
  }
  if (set.signs.empty()) throw ParseError(0, "there are no examples");
  return set;
}

}  // namespace gofast::svmlight
