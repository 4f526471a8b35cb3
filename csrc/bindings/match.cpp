#include "bindings/convert.hpp"

namespace gofast {

void bind_match(py::module_) {}

}  // namespace gofast
