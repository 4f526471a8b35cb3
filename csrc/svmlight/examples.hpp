// SVM Light's example files: on each line a label, then id:value pairs with ascending ids from 1.
#pragma once

#include "svmlight/lines.hpp"

namespace gofast::svmlight {

// What a line holds beside its features.
struct Example {
  double label;
  float cost = 1;
  std::string_view comment;
};

// Reads a line that is not done(), and adds its features to `rows` as one row.
Example read_example(Line& line, Sparse& rows);

struct TrainingSet {
  Sparse rows;                // The columns are the ids as written.
  std::vector<int8_t> signs;  // +1 or -1.
  std::vector<float> costs;
  std::vector<std::string> comments;
};

// Refuses a file with no examples, or with unlabelled ones. `bytes` is its size, or 0 if that is unknown.
TrainingSet read_training_set(Lines& lines, size_t bytes);

}  // namespace gofast::svmlight
