#include "svm/lockstep.hpp"

#include <cmath>
#include <numeric>

namespace gofast::svm {
namespace {

// These decide only how fast the optimum is reached.
//
// Lockstep pays while the matrix's rows, divided among the lanes of a register, are fewer than a working set
// would hold: a number of rows, and more for each positive.
constexpr float kLeastRows = 110, kRowsPerPositive = 5;
constexpr float kDampedRows = 8;  // With rho at least this over the number of rows, the bias does not swing.
constexpr float kPace = 0.9;  // A lane must lower its squared violations by this factor a pass, on average.
constexpr int kMostPasses = 300;
constexpr int kProofEvery = 8;  // Late in a run, lanes wait for such a pass, so as to share it.
constexpr float kFar = 3;       // A row at a bound is set aside beyond this many typical violations.

float rho_share(const Problem& problem) { return std::max(kRho, kDampedRows / std::max(problem.rows(), 16)); }

// The sweep multiplies a task's caps by the rows' costs in single precision.
bool caps_fit_floats(const Terms& terms) {
  return std::isnormal(static_cast<float>(terms.positive_cap)) &&
         std::isnormal(static_cast<float>(terms.negative_cap));
}

}  // namespace

bool Lockstep::suits(const Problem& problem, const Settings& settings, const Task& task) {
  size_t positives = 0;
  problem.for_rows(task.positives, [&](int32_t) { positives++; });
  const float working_set = kLeastRows + kRowsPerPositive * positives;
  // Dense rows are close to dependent, and converge too slowly here.
  const bool sparse = problem.mean_length() < problem.width() / 4.0;
  return positives > 0 && sparse && settings.tolerance >= Terms::kFinestSingle &&
         problem.rows() < problem.kernels().float_lanes * working_set;
}

Lockstep::Lockstep(const Problem& problem, const Settings& settings, const WorkQueue& queue)
    : problem_(problem),
      settings_(settings),
      queue_(queue),
      centring_(centring_of(problem, settings.bias, rho_share(problem))),
      stretch_rows_(std::clamp(problem.rows() / 512, 1, 16)),
      stretches_(problem.rows() / stretch_rows_ + (problem.rows() % stretch_rows_ != 0)),
      visits_(problem.rows()) {}

void Lockstep::run(std::span<const Task> tasks) {
  const size_t rows = problem_.rows();
  table_lanes_ = tasks.size() > 4 ? problem_.kernels().float_lanes : 4;
  w_.assign(problem_.width() * table_lanes_, 0);
  alphas_.assign(rows * table_lanes_, 0);
  included_.assign(rows, (1 << tasks.size()) - 1);
  positive_.assign(rows, 0);
  lanes_.assign(tasks.size(), {});
  sweeps_.assign(table_lanes_, {});
  for (size_t lane = 0; lane < tasks.size(); lane++) seat(tasks[lane], lane);
  active_ = included_;

  Shuffler shuffle;
  std::iota(stretches_.begin(), stretches_.end(), 0);
  Allowance allowance(std::min(settings_.max_iterations, kMostPasses), queue_);
  for (passes_ = 0; open_lanes() && allowance.take_pass(); passes_++) {
    shuffle(stretches_);
    const size_t visits = list_visits();
    const size_t outliers = sweep(visits, Pass::whole);
    for (size_t lane = 0; lane < lanes_.size(); lane++) review(lanes_[lane], sweeps_[lane]);
    revisit(outliers);
  }
}

void Lockstep::seat(const Task& task, int number) {
  Lane& lane = lanes_[number];
  const uint16_t bit = 1 << number;
  lane.terms = {problem_, settings_, task};
  lane.active = lane.terms.rows;
  problem_.for_rows(task.omitted, [&](int32_t row) { included_[row] &= ~bit; });
  problem_.for_rows(task.positives, [&](int32_t row) {
    positive_[row] |= bit;
    lane.positives += included_[row] >> number & 1;
  });
  if (lane.positives == 0 || lane.positives == lane.terms.rows || !caps_fit_floats(lane.terms)) {
    lane.state = State::given_up;
  } else if (settings_.bias) {
    lane.offset = 2.0 * lane.positives / lane.terms.rows - 1;  // The mean label.
  }
}

uint32_t Lockstep::lanes_where(bool (*holds)(const Lane&)) const {
  uint32_t bits = 0;
  for (size_t lane = 0; lane < lanes_.size(); lane++) bits |= holds(lanes_[lane]) << lane;
  return bits;
}

uint32_t Lockstep::open_lanes() const {
  return lanes_where([](const Lane& lane) { return lane.is_open(); });
}

// A lane visits its active rows, or all its rows for a proof.
size_t Lockstep::list_visits() {
  const uint32_t open = open_lanes();
  const uint32_t proving = lanes_where([](const Lane& lane) { return lane.state == State::proving; });
  size_t count = 0;
  for (const int32_t stretch : stretches_) {
    const int32_t first = stretch * stretch_rows_;
    const int32_t end = first + std::min(stretch_rows_, problem_.rows() - first);
    for (int32_t row = first; row < end; row++) {
      visits_[count] = {row, (active_[row] & open) | (included_[row] & proving)};
      count += visits_[count].lanes != 0;
    }
  }
  return count;
}

LaneSweep Lockstep::plan(const Lane& lane, Pass pass) const {
  const float goal = lane.terms.goal();
  LaneSweep sweep{};
  sweep.offset = lane.offset;
  sweep.sum = lane.sum;
  sweep.stiffness = centring_.stiffness;
  sweep.drift = drift(centring_, lane.active);
  sweep.relaxation = passes_ ? relaxation_after(passes_) : 1;
  sweep.negligible = lane.state == State::balancing ? 0 : kNegligible * goal;
  sweep.far = pass == Pass::revisit ? kUnbounded : std::max(kFar * lane.typical, goal);
  sweep.positive_cap = lane.terms.positive_cap;
  sweep.negative_cap = lane.terms.negative_cap;
  sweep.outlier = std::max(kOutlier * lane.typical, goal / 2);
  if (lane.only_measures(pass)) {  // The plain gradients, and no steps.
    sweep.offset += centring_.rho * lane.sum;
    sweep.sum = 0;
    sweep.negligible = kUnbounded;
  }
  return sweep;
}

// Makes the first `visits` of visits_, and leaves there those that met an outlier. Returns their number.
size_t Lockstep::sweep(size_t visits, Pass pass) {
  std::ranges::transform(lanes_, sweeps_.begin(), [&](const Lane& lane) { return plan(lane, pass); });
  const Kernels& kernels = problem_.kernels();
  const LaneTables tables{w_.data(), alphas_.data(), positive_.data(), active_.data(), centring_};
  const auto sweep_lanes = table_lanes_ == 4 ? kernels.sweep_four_lanes : kernels.sweep_all_lanes;
  const size_t outliers = sweep_lanes(problem_.packed(), tables, visits_.data(), visits, sweeps_.data());
  for (size_t lane = 0; lane < lanes_.size(); lane++) {
    if (lanes_[lane].only_measures(pass)) continue;
    lanes_[lane].offset = sweeps_[lane].offset;
    lanes_[lane].sum = sweeps_[lane].sum;
  }
  return outliers;
}

// Chooses the lane's next state, after a whole pass.
void Lockstep::review(Lane& lane, const LaneSweep& sweep) {
  if (!lane.is_open()) return;
  const float goal = lane.terms.goal();
  const bool even = lane.terms.is_balanced(lane.sum, kImbalance * goal, sweep.staying);
  lane.pace = passes_ < 2 ? std::max(lane.pace, sweep.squares) : lane.pace * kPace;
  const size_t among = lane.state == State::proving ? sweep.staying : lane.active;
  lane.typical = typical_violation(sweep.squares, among);
  lane.active = sweep.staying;
  if (lane.state == State::proving) lane.calm_worst = calmer(lane.calm_worst);
  const bool may_prove = passes_ < 2 * kManyPasses || passes_ % kProofEvery == 0;
  if (!(sweep.squares <= lane.pace)) {  // Or is not a number.
    lane.state = State::given_up;
  } else if (lane.state == State::proving && sweep.worst <= goal && even) {
    lane.state = State::proven;
  } else if (sweep.worst < lane.calm_worst * goal && may_prove) {
    lane.state = even ? State::proving : State::balancing;
  } else {
    lane.state = State::descending;
  }
}

// For near-duplicates, as in Descent::revisit_worst.
void Lockstep::revisit(size_t outliers) {
  const uint32_t open = open_lanes();
  for (Visit& visit : std::span(visits_).first(outliers)) visit.lanes &= open;
  for (int pass = 0; pass < kRevisits && outliers; pass++) outliers = sweep(outliers, Pass::revisit);
}

Model Lockstep::model(int number) const {
  const Lane& lane = lanes_[number];
  Model model;
  model.support.reserve(lane.active);
  model.alphas.reserve(lane.active);
  double sum = 0, free = 0;  // The sum afresh, without the rounding errors of all the updates.
  for (int32_t row = 0; row < problem_.rows(); row++) {
    const float alpha = alphas_[row * table_lanes_ + number];
    if (alpha == 0) continue;
    const bool positive = positive_[row] >> number & 1;
    model.add_support(row, positive ? alpha : -alpha);
    sum += model.alphas.back();
    free += freedom(alpha, lane.terms.cap(problem_.row(row), positive));
  }
  const bool even = lane.terms.is_balanced(sum, kImbalance * lane.terms.tolerance, lane.active);
  model.converged = lane.state == State::proven && even && lane.terms.pins_bias(free, sum) &&
                    !lane.terms.needs_doubles(model.alphas);
  model.intercept = lane.offset + centring_.rho * lane.sum;
  model.positives = lane.positives;
  return model;
}

void Lockstep::put_weights_into(int number, float* dense) const {
  for (size_t j = 0; j < problem_.width(); j++) dense[j] = w_[j * table_lanes_ + number];
}

}  // namespace gofast::svm
