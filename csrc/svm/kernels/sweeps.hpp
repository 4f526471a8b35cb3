// A pass of coordinate descent, for one task or for several in lockstep. steps.hpp has the symbols.
#pragma once

#include "svm/kernels/rows.hpp"

namespace gofast::svm::GOFAST_ISA {

// The step along one alpha, in each element of a vector. A visit waits for the one before it, so all that can
// be is worked out before the row's product w.x arrives.
template <class Vector>
struct Step {
  Vector y, alpha, cap;
  Vector length;  // The relaxation over the curvature.
  Vector rest;    // The gradient, less y w.x.

  Step(Vector y, Vector alpha, Vector cap, Vector length, float own, Vector bias)
      : y(y), alpha(alpha), cap(cap), length(length), rest(y * bias + (alpha * own - 1)) {}

  Vector gradient(Vector product) const { return y * product + rest; }
  Vector violation(Vector gradient) const {
    return larger(alpha > 0 ? gradient : 0, alpha < cap ? -gradient : 0);
  }
  Vector better_alpha(Vector product) const {
    return smaller(larger((alpha - length * rest) - (length * y) * product, Vector{}), cap);
  }
};

// The scalars are kept in vectors, where choices are no branches and the change needs no broadcast.
template <class Index>
int sweep(const PackedRows& packed, Member* members, int32_t* order, int count, float* w, float* scratch,
          Sweep& state) {
  const PackedRows rows = packed;  // Copies, which no store in the loop can be thought to change.
  const Sweep given = state;
  Floats8 sum = splat(given.sum), worst{}, squares{};
  Floats8 moved{};  // Too small to add to the offset yet.
  int kept = 0;
  for (int k = 0; k < count; k++) {
    const int32_t index = order[k];
    Member& member = members[index];
    Entries<Index>(rows, members[order[k + 4 < count ? k + 4 : k]]).prefetch();
    const Entries<Index> x(rows, member);

    moved += given.drift * sum;
    const Step step(splat(member.y), splat(member.alpha), splat(member.cap),
                    splat(given.relaxation * member.step), member.own,
                    given.offset + moved + (given.stiffness - member.overlap) * sum);
    const Floats8 product = x.dot(w, [&](size_t at, Floats8 weights) { store(scratch + at, weights); });
    const Floats8 gradient = step.gradient(product), violation = step.violation(gradient);
    member.gradient = gradient[0];
    worst = larger(worst, violation);
    squares += violation * violation;
    order[kept] = index;
    kept += __builtin_fabsf(gradient[0]) - violation[0] <= given.far;
    if (violation[0] <= given.negligible) continue;

    const Floats8 better = step.better_alpha(product), change = better * step.y - step.alpha * step.y;
    member.alpha = better[0];
    x.update(w, change, [&](size_t at) { return load<Floats8>(scratch + at); });
    sum += change;
    moved -= change * member.overlap;
  }
  state.offset += moved[0];
  state.sum = sum[0];
  state.worst = worst[0];
  state.squares = squares[0];
  return kept;
}

// Here each element is a task. One that sits a visit out has zeros added to its state, which changes nothing.
template <class Index, class Vector>
size_t sweep_lanes(const PackedRows& packed, const LaneTables& given_tables, Visit* visits, size_t count,
                   LaneSweep* states) {
  constexpr int kWidth = sizeof(Vector) / sizeof(float);
  const PackedRows rows = packed;
  const LaneTables tables = given_tables;
  Vector* const w = reinterpret_cast<Vector*>(tables.w);
  Vector* const alphas = reinterpret_cast<Vector*>(tables.alphas);
  const auto lanes_of = [&](auto field) {
    Vector vector;
    for (int lane = 0; lane < kWidth; lane++) vector[lane] = states[lane].*field;
    return vector;
  };
  const Vector offset = lanes_of(&Sweep::offset), drift = lanes_of(&Sweep::drift);
  const Vector negligible = lanes_of(&Sweep::negligible), far = lanes_of(&Sweep::far);
  const Vector outlier = lanes_of(&LaneSweep::outlier);
  const Vector positive_cap = lanes_of(&LaneSweep::positive_cap);
  const Vector negative_cap = lanes_of(&LaneSweep::negative_cap);
  const float stiffness = states->stiffness, relaxation = states->relaxation;
  Vector sum = lanes_of(&Sweep::sum), moved{}, worst{}, squares{}, staying{};
  size_t outliers = 0;
  for (size_t k = 0; k < count; k++) {
    const Visit visit = visits[k];
    const int32_t later = visits[k + 4 < count ? k + 4 : k].row;
    __builtin_prefetch(&rows.facts[visits[k + 8 < count ? k + 8 : k].row]);
    __builtin_prefetch(&alphas[later]);
    Entries<Index>(rows, rows.facts[later]).prefetch_start();
    const Row& row = rows.facts[visit.row];
    const Entries<Index> x(rows, row);
    const auto present = lanes_in<Vector>(visit.lanes);
    const auto positive = lanes_in<Vector>(tables.positive[visit.row]);
    const float overlap = tables.centring.overlap(row);

    moved += present ? drift * sum : 0;
    const Vector y = positive ? Vector{} + 1 : Vector{} - 1;
    const Vector cap = smaller((positive ? positive_cap : negative_cap) * row.cost, Vector{} + kUnbounded);
    const Vector length = Vector{} + relaxation / tables.centring.curvature(row);
    const Step step(y, alphas[visit.row], cap, length, row.own, offset + moved + (stiffness - overlap) * sum);
    const Vector product = x.dot_lanes(w), gradient = step.gradient(product);
    const Vector violation = present ? step.violation(gradient) : 0;
    const Vector slack = larger(gradient, -gradient) - violation;  // How firmly a bound holds the alpha.
    worst = larger(worst, violation);
    squares += violation * violation;
    staying += present ? (slack > far ? Vector{} : Vector{} + 1) : 0;
    tables.active[visit.row] = (tables.active[visit.row] | visit.lanes) & ~(visit.lanes & above(slack, far));
    visits[outliers] = {visit.row, above(violation, outlier)};
    outliers += visits[outliers].lanes != 0;
    if (!above(violation, negligible)) continue;

    const Vector better = violation > negligible ? step.better_alpha(product) : step.alpha;
    const Vector change = (better - step.alpha) * step.y;
    alphas[visit.row] = better;
    x.update_lanes(w, change);
    sum += change;
    moved -= change * overlap;
  }
  for (int lane = 0; lane < kWidth; lane++) {
    states[lane].offset += moved[lane];
    states[lane].sum = sum[lane];
    states[lane].worst = worst[lane];
    states[lane].squares = squares[lane];
    states[lane].staying = staying[lane];
  }
  return outliers;
}

}  // namespace gofast::svm::GOFAST_ISA
