// The counts behind accuracy, precision and recall.
#pragma once

#include <cstdint>

namespace gofast::svmlight {

struct Confusion {
  int64_t true_positives = 0, false_negatives = 0, true_negatives = 0, false_positives = 0;

  void add(bool positive, bool correct) {
    ++(positive ? (correct ? true_positives : false_negatives)
                : (correct ? true_negatives : false_positives));
  }
};

}  // namespace gofast::svmlight
