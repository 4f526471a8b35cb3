// Conversions between Python's objects and the core's. Only the functions that touch an array import numpy.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <memory>
#include <span>
#include <vector>

#include "common/parallel.hpp"
#include "common/sparse.hpp"

namespace gofast {

namespace py = pybind11;

template <class T>
using Array = py::array_t<T, py::array::c_style>;

template <class T>
std::span<const T> as_span(const Array<T>& array) {
  return {array.data(), static_cast<size_t>(array.size())};
}

// The owner of an array's memory. A capsule would not do: numpy lets an array's flags be set, as scipy's
// indexing does, only if its owner offers a writable buffer.
struct Memory {
  std::shared_ptr<void> owner;
  void* data;
  size_t bytes;
};

// An array that takes over the vector's memory.
template <class T, class Allocator>
Array<T> to_array(std::vector<T, Allocator>&& values) {
  const auto kept = std::make_shared<std::vector<T, Allocator>>(std::move(values));
  return Array<T>(kept->size(), kept->data(), py::cast(Memory{kept, kept->data(), kept->size() * sizeof(T)}));
}

// The fields of a gofast.core.sparse.Rows, which has checked them. It keeps them alive.
using RowArrays = std::tuple<Array<int64_t>, Array<int32_t>, Array<float>, int32_t>;

inline SparseView as_view(const RowArrays& rows) {
  const auto& [starts, columns, values, width] = rows;
  return {as_span(starts), as_span(columns), as_span(values), width};
}

inline RowArrays to_arrays(Sparse&& matrix) {
  return {to_array(std::move(matrix.starts)), to_array(std::move(matrix.columns)),
          to_array(std::move(matrix.values)), matrix.width};
}

// A run that Ctrl-C stops, for a call made without the GIL. `progress`, None or a callable, must outlive it.
inline Run interruptible(int threads, py::handle progress = Py_None) {
  return {threads, [progress](size_t finished) {
            py::gil_scoped_acquire held;
            if (PyErr_CheckSignals()) throw py::error_already_set();
            if (!progress.is_none()) progress(finished);
          }};
}

}  // namespace gofast
