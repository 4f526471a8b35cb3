#include "bindings/convert.hpp"

namespace gofast {

void bind_score(py::module_) {}

}  // namespace gofast
