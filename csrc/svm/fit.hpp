// One task's way to its solution, a round at a time, with a search for violators between rounds.
//
// The working set starts as the positives and the negatives most like them. Each round then takes in the
// worst violators, descends to a tolerance that tightens as they become fewer, and lets idle rows go. A scan
// also finds the rows that are nearly violators. While the model is unlikely to have moved past that reserve,
// searching it stands in for the next scan. The task is done when descent has proven the final tolerance on
// the working set and a scan finds no violator outside it.
#pragma once

#include <optional>
#include <vector>

#include "svm/descent.hpp"
#include "svm/scanner.hpp"
#include "svm/writer.hpp"

namespace gofast::svm {

// What the tasks of a thread use in turn. A task's turn lasts from one scan to the next.
struct Workspace {
  Workspace(const Problem& problem, const Settings& settings, const WorkQueue& queue);

  const Problem& problem;
  const Settings& settings;
  const WorkQueue& queue;
  Aligned<float> dense;  // Room for a weight vector, or for a score of each row. All zeros between uses.
  std::vector<Member> reserve;
  Writer writer;
};

class Fit {
 public:
  Fit(Workspace& workspace, Scanner::Lane& lane, const Task& task);

  // Each of these returns the solution, or else has asked the lane for a scan. `start` may be empty.
  std::optional<Solution> begin(const Model& start);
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
  size_t intake(float share) const;
  float margin() const { return -1 - descent_.intercept(); }  // A negative with a higher w.x is a violator.
  void put_weights_aside();
  std::nullopt_t ask(float gradient, size_t most);
  Solution finish_in_doubles();
  Solution finish(Model&& model);

  Workspace& workspace_;
  const Problem& problem_;
  std::vector<Member>& reserve_;
  float* const w_;
  Scanner::Lane& lane_;
  const Task task_;
  const Terms terms_;
  Allowance allowance_;
  Descent descent_;
  SparseVector weights_;  // Between turns.
  Stage stage_ = Stage::first;
  size_t positives_ = 0;
  float tolerance_ = 0;  // This round's.
  // The least gradient that a row outside the working set and the reserve is thought to have.
  float leeway_ = 0;
};

}  // namespace gofast::svm
