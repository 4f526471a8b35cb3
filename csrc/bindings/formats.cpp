#include "bindings/convert.hpp"

namespace gofast {

void bind_formats(py::module_) {}

}  // namespace gofast
