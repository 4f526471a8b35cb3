// Coordinate descent over all the rows, for a vector register's worth of tasks at once.
//
// Where a good share of the rows will be support vectors, a working set saves little: so it is with a common
// code, and with any code of a small matrix. Such tasks mostly visit the same rows, so they share the visits.
// Each has a lane of a features-by-lanes block of weights, and a visit for all the lanes costs little more
// than for one. The steps are those of steps.hpp. The order of the rows depends only on the number of the
// pass, and a lane shrinks and revisits rows by its own bits, so its path is the same whatever the other
// lanes hold.
//
// A lane is proven by a pass over all its rows that takes no step and finds no violation. One that converges
// slowly is given up, and its task goes on from there as a Fit.
#pragma once

#include <span>
#include <vector>

#include "svm/passes.hpp"
#include "svm/steps.hpp"
#include "svm/writer.hpp"

namespace gofast::svm {

class Lockstep {
 public:
  // Whether this is likely to be the faster way for the task.
  static bool suits(const Problem& problem, const Settings& settings, const Task& task);

  Lockstep(const Problem& problem, const Settings& settings, const WorkQueue& queue);

  // Takes up to Kernels::float_lanes tasks.
  void run(std::span<const Task> tasks);
  // These tell of the last run's task in that lane. A model that has not converged is a place to go on from.
  Model model(int number) const;
  const Terms& terms(int number) const { return lanes_[number].terms; }
  void put_weights_into(int number, float* dense) const;

 private:
  enum class Pass { whole, revisit };
  // A lane whose violations are small enough is balancing until its sum is too, and then proving.
  enum class State { descending, balancing, proving, proven, given_up };
  struct Lane {
    bool is_open() const { return state != State::proven && state != State::given_up; }
    bool only_measures(Pass pass) const { return state == State::proving && pass != Pass::revisit; }

    Terms terms;
    size_t positives = 0;
    State state = State::descending;
    float calm_worst = kCalmWorst;
    float offset = 0, sum = 0;   // b - t and s, in steps.hpp.
    size_t active = 0;           // Rows that are not shrunk away.
    float typical = kUnbounded;  // The last pass's root mean square violation.
    float pace = 0;              // The next pass must leave the sum of squared violations under this.
  };

  void seat(const Task& task, int number);
  uint32_t lanes_where(bool (*holds)(const Lane&)) const;
  uint32_t open_lanes() const;
  size_t list_visits();
  LaneSweep plan(const Lane& lane, Pass pass) const;
  size_t sweep(size_t visits, Pass pass);
  void review(Lane& lane, const LaneSweep& sweep);
  void revisit(size_t outliers);

  const Problem& problem_;
  const Settings& settings_;
  const WorkQueue& queue_;
  const Centring centring_;
  const int32_t stretch_rows_;  // Rows are shuffled in stretches of neighbours, which are read as a stream.
  size_t table_lanes_ = 0;      // Lanes in the tables, in use or not.
  int passes_ = 0;              // Whole ones, in this run.
  std::vector<Lane> lanes_;
  std::vector<LaneSweep> sweeps_;
  Aligned<float> w_, alphas_;                           // See LaneTables.
  std::vector<uint16_t> included_, positive_, active_;  // For each row, a bit for each lane.
  std::vector<int32_t> stretches_;
  std::vector<Visit> visits_;
};

}  // namespace gofast::svm
