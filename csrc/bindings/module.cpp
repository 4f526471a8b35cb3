// gofast._core: one submodule for each part of the core. Their types are declared in src/gofast/_core/.
#include "bindings/convert.hpp"
#include "common/isa.hpp"

namespace gofast {

void bind_formats(py::module_ module);
void bind_match(py::module_ module);
void bind_score(py::module_ module);
void bind_svm(py::module_ module);
void bind_text(py::module_ module);

PYBIND11_MODULE(_core, module) {
  module.def("supported_isas", &supported_isas);
  bind_formats(module.def_submodule("formats"));
  bind_text(module.def_submodule("text"));
  bind_match(module.def_submodule("match"));
  bind_score(module.def_submodule("score"));
  bind_svm(module.def_submodule("svm"));
}

}  // namespace gofast
