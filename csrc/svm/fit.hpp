// One task's way to its solution, a round at a time, with a scan between rounds.
//
// The first scan picks the negatives most like the positives. Each round then takes in the worst violators
// that the scan found, descends to a tolerance that tightens as they become fewer, and lets idle rows go. The
// task is done when descent has proven the final tolerance on the working set and a scan finds no violator
// outside it.
#pragma once

#include <vector>

#include "svm/descent.hpp"
#include "svm/scanner.hpp"
#include "svm/solver.hpp"

namespace gofast::svm {

class Fit {
 public:
  Fit(const Problem& problem, const Settings& settings, Scanner::Lane& lane, const WorkQueue& queue);

  // Each of these returns true once the solution is written, or else has asked the lane for a scan.
  bool begin(const Task& task, Solution& solution);
  bool resume();

 private:
  enum class Stage { first, loose, strict };

  void admit(int32_t row, float y, float gradient);
  float admit_hits();
  bool descend();
  bool ask(size_t most);
  bool finish_slowly();
  void add_support(int32_t row, double signed_alpha);
  void estimate_held_out(const float* w, float intercept, float floor);
  bool finish(const float* w, double intercept, bool converged);

  const Problem& problem_;
  const Settings& settings_;
  Scanner::Lane& lane_;
  const WorkQueue& queue_;
  Descent descent_;

  Solution* solution_ = nullptr;
  Terms terms_{};
  Allowance allowance_;
  Stage stage_ = Stage::first;
  size_t positives_ = 0;
  float tolerance_ = 0;  // This round's.
  std::vector<int32_t> omitted_, scratch_;
};

}  // namespace gofast::svm
