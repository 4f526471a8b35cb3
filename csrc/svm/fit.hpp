// One task's way to its solution, a round at a time, with a search for violators between rounds.
//
// The first scan picks the negatives most like the positives. Each round then takes in the worst violators,
// descends to a tolerance that tightens as they become fewer, and lets idle rows go. A scan also finds the
// rows that are nearly violators. While the model is unlikely to have moved past that reserve, searching it
// stands in for the next scan. The task is done when descent has proven the final tolerance on the working
// set and a scan finds no violator outside it.
#pragma once

#include <optional>
#include <vector>

#include "svm/descent.hpp"
#include "svm/scanner.hpp"
#include "svm/writer.hpp"

namespace gofast::svm {

class Fit {
 public:
  Fit(const Problem& problem, const Settings& settings, Scanner::Lane& lane, Writer& writer,
      const WorkQueue& queue);

  // Each of these returns the solution, or else has asked the lane for a scan.
  std::optional<Solution> begin(const Task& task);
  std::optional<Solution> resume();

 private:
  // Which scan has been asked for: the first, one after a loose round, or one to complete a strict round's
  // proof.
  enum class Stage { first, loose, strict };

  std::optional<Solution> after_first_scan();
  std::optional<Solution> after_loose_scan();
  std::optional<Solution> after_proof_scan();
  std::optional<Solution> descend();
  void admit(float cut);
  void tighten(float worst);
  size_t intake(float rows) const;
  float margin() const { return -1 - descent_.intercept(); }  // A negative with a higher w.x is a violator.
  std::nullopt_t ask(float gradient, size_t most);
  Solution finish_in_doubles(bool only_rounding);
  Solution finish(Optimum&& optimum);

  const Problem& problem_;
  const Settings& settings_;
  Scanner::Lane& lane_;
  Writer& writer_;
  const WorkQueue& queue_;
  Descent descent_;

  Task task_;
  Terms terms_;
  Allowance allowance_;
  Stage stage_ = Stage::first;
  size_t positives_ = 0;
  float tolerance_ = 0;  // This round's.
  std::vector<Member> reserve_;
  // The least gradient that a row outside the working set and the reserve is thought to have.
  float leeway_ = 0;
};

}  // namespace gofast::svm
