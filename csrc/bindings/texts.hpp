// Python's strings as the core reads them, with no copy.
#pragma once

#include "bindings/convert.hpp"
#include "text/tokenizer.hpp"

namespace gofast {

// Valid while the string lives.
inline text::Text as_text(py::handle string) {
  PyObject* object = string.ptr();
  if (!PyUnicode_Check(object)) throw py::type_error("expected a string");
  const Py_ssize_t length =
      PyUnicode_GetLength(object);  // Before Python 3.12, this also lays the string out.
  if (length < 0) throw py::error_already_set();
  return {PyUnicode_DATA(object), static_cast<size_t>(length), static_cast<int>(PyUnicode_KIND(object))};
}

// Keeps the strings alive, whatever another thread does to their list. Make and destroy it with the GIL.
class Texts {
 public:
  explicit Texts(const py::sequence& strings) : strings_(strings) {
    for (const py::handle string : strings_) texts_.push_back(as_text(string));
  }
  std::span<const text::Text> span() const { return texts_; }

 private:
  py::tuple strings_;
  std::vector<text::Text> texts_;
};

}  // namespace gofast
