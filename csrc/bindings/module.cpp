// gofast._core: one submodule for each part of the core. Their types are declared in src/gofast/_core/.
#include "bindings/convert.hpp"
#include "common/distinct.hpp"
#include "common/isa.hpp"

namespace gofast {

void bind_formats(py::module_ module);
void bind_match(py::module_ module);
void bind_score(py::module_ module);
void bind_svm(py::module_ module);
void bind_svmlight(py::module_ module);
void bind_text(py::module_ module);

PYBIND11_MODULE(_core, module) {
  py::class_<Memory>(module, "_Memory", py::buffer_protocol()).def_buffer([](const Memory& memory) {
    return py::buffer_info(static_cast<uint8_t*>(memory.data), memory.bytes);
  });
  module.def("supported_isas", &supported_isas);
  module.def("distinct_rows", [](const RowArrays& features, const RowArrays& labels) {
    Distinct distinct;
    {
      py::gil_scoped_release released;
      distinct = distinct_rows(as_view(features), as_view(labels));
    }
    return py::make_tuple(to_arrays(std::move(distinct.features)), to_arrays(std::move(distinct.labels)),
                          to_array(std::move(distinct.places)));
  });
  bind_formats(module.def_submodule("formats"));
  bind_text(module.def_submodule("text"));
  bind_match(module.def_submodule("match"));
  bind_score(module.def_submodule("score"));
  bind_svm(module.def_submodule("svm"));
  bind_svmlight(module.def_submodule("svmlight"));
}

}  // namespace gofast
