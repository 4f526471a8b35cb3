#include "bindings/convert.hpp"
#include "score/product.hpp"

namespace gofast {
namespace {

// The fields of a gofast.core.index.Index, which checks all arguments.
using IndexArrays = std::tuple<Array<int32_t>, Array<float>, RowArrays>;

score::Index as_index(const IndexArrays& index) {
  const auto& [slots, dense, sparse] = index;
  return {as_span(slots), as_span(dense), as_view(sparse)};
}

std::span<float> as_output(Array<float>& array) {
  return {array.mutable_data(), static_cast<size_t>(array.size())};
}

template <class Call>
auto without_gil(Call call) {
  py::gil_scoped_release released;
  return call();
}

}  // namespace

void bind_score(py::module_ module) {
  module.attr("TILE") = score::kTile;
  module.def("transpose", [](const RowArrays& matrix) {
    return to_arrays(without_gil([&] { return score::transpose(as_view(matrix)); }));
  });
  module.def("choose_slots", [](const RowArrays& targets) {
    return to_array(without_gil([&] { return score::choose_slots(as_view(targets)); }));
  });
  module.def("fill_index", [](const RowArrays& targets, const Array<int32_t>& slots, Array<float>& dense) {
    const auto output = as_output(dense);
    return to_arrays(
        without_gil([&] { return score::fill_index(as_view(targets), as_span(slots), output); }));
  });
  module.def("top_k", [](const IndexArrays& index, const RowArrays& documents, size_t k,
                         const Array<float>& intercepts, const Array<float>& thresholds, int threads) {
    return to_arrays(without_gil([&] {
      return score::top_k(as_index(index), as_view(documents), k, as_span(intercepts), as_span(thresholds),
                          interruptible(threads));
    }));
  });
  module.def("all_scores", [](const IndexArrays& index, const RowArrays& documents,
                              const Array<float>& intercepts, Array<float>& scores, int threads) {
    const auto output = as_output(scores);
    py::gil_scoped_release released;
    score::all_scores(as_index(index), as_view(documents), as_span(intercepts), output,
                      interruptible(threads));
  });
  module.def("pair_scores", [](const IndexArrays& index, const RowArrays& documents,
                               const Array<int32_t>& rows, const Array<int32_t>& targets, int threads) {
    return to_array(without_gil([&] {
      return score::pair_scores(as_index(index), as_view(documents), as_span(rows), as_span(targets),
                                interruptible(threads));
    }));
  });
  module.def("weightiest", [](const IndexArrays& index, const RowArrays& documents,
                              const Array<int32_t>& rows, const Array<int32_t>& targets, size_t most) {
    return to_arrays(without_gil([&] {
      return score::weightiest(as_index(index), as_view(documents), as_span(rows), as_span(targets), most);
    }));
  });
}

}  // namespace gofast
