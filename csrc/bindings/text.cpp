#include "bindings/convert.hpp"

namespace gofast {

void bind_text(py::module_) {}

}  // namespace gofast
