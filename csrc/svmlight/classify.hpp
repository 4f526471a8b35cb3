// The work of svm_classify.
#pragma once

#include "svmlight/confusion.hpp"
#include "svmlight/model.hpp"

namespace gofast::svmlight {

struct Predictions {
  std::string text;
  std::optional<Confusion> confusion = Confusion();  // Only if every label is exactly +1 or -1.
};

// Scores each example as it is read. `both_classes` is the layout of -f 0, such as "0.5:+1 -0.5:-1".
Predictions classify(const Model& model, Lines& lines, bool both_classes);

}  // namespace gofast::svmlight
