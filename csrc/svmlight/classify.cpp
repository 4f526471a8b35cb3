#include "svmlight/classify.hpp"

#include <cmath>

#include "svmlight/printing.hpp"

namespace gofast::svmlight {

Predictions classify(const Model& model, Lines& lines, bool both_classes) {
  Predictions predictions;
  auto& [text, confusion] = predictions;
  Sparse row;
  while (std::optional<Line> line = lines.next()) {
    if (line->done()) continue;
    clear(row);
    const double label = read_example(*line, row).label;
    double score = 0;
    for (size_t i = 0; i < row.columns.size(); i++) {
      score += model.weights[model.features[row.columns[i]]] * row.values[i];
    }
    score -= model.b;

    const bool positive = score > 0;
    if (std::abs(label) != 1) confusion.reset();
    if (confusion) confusion->add(label > 0, (label > 0) == positive);
    if (both_classes) {
      print_number(text, positive ? score : -score, 8);
      text += positive ? ":+1 " : ":-1 ";
      print_number(text, positive ? -score : score, 8);
      text += positive ? ":-1" : ":+1";
    } else {
      print_number(text, score, 8);
    }
    text += '\n';
  }
  return predictions;
}

}  // namespace gofast::svmlight
