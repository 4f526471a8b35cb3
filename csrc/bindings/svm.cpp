#include "bindings/convert.hpp"

namespace gofast {

void bind_svm(py::module_) {}

}  // namespace gofast
