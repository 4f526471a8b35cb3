#include "svm/kernels.hpp"

#include "svm/kernels/rows.hpp"
#include "svm/kernels/scan.hpp"
#include "svm/kernels/sweeps.hpp"

namespace gofast::svm::GOFAST_ISA {

template <class Index>
constexpr Kernels kKernels{
    .sweep = sweep<Index>,
    .float_lanes = kFloats,
    .sweep_all_lanes = sweep_lanes<Index, Floats>,
    .sweep_four_lanes = sweep_lanes<Index, Floats4>,
    .measure = measure<Index>,
    .dot = dot<Index>,
    .dot_without = dot_without<Index>,
    .add = add<Index>,
    .take = take,
    .select = select,
    .scan = scan,
    .kth_largest = kth_largest,
};

const Kernels& kernels(bool wide) { return wide ? kKernels<uint32_t> : kKernels<uint16_t>; }

}  // namespace gofast::svm::GOFAST_ISA
