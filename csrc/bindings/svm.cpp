#include "bindings/convert.hpp"
#include "svm/solver.hpp"

namespace gofast {
namespace {

std::span<const int32_t> columns_of(const SparseView& rows, int32_t row) {
  return rows.columns.subspan(rows.starts[row], rows.starts[row + 1] - rows.starts[row]);
}

// One row for each solution, from two of its vectors, which are released.
template <class Value>
py::tuple gather(std::vector<svm::Solution>& solutions, std::vector<int32_t> svm::Solution::* columns_field,
                 std::vector<Value> svm::Solution::* values_field) {
  std::vector<int64_t> starts{0};
  for (const auto& solution : solutions) starts.push_back(starts.back() + (solution.*columns_field).size());
  Array<int32_t> columns(starts.back());
  Array<float> values(starts.back());
  int32_t* column = columns.mutable_data();
  float* value = values.mutable_data();
  {
    py::gil_scoped_release released;
    for (auto& solution : solutions) {
      column = std::ranges::copy(std::exchange(solution.*columns_field, {}), column).out;
      value = std::ranges::copy(std::exchange(solution.*values_field, {}), value).out;
    }
  }
  return py::make_tuple(to_array(std::move(starts)), columns, values);
}

py::tuple solve(const svm::Problem& problem, const RowArrays& positives,
                const std::optional<RowArrays>& omitted, const svm::Settings& settings, int threads,
                py::handle progress) {
  const SparseView labels = as_view(positives);
  std::vector<svm::Task> tasks(labels.rows());
  for (int32_t task = 0; task < labels.rows(); task++) {
    tasks[task].positives = columns_of(labels, task);
    if (omitted) tasks[task].omitted = columns_of(as_view(*omitted), task);
  }
  std::vector<svm::Solution> solutions;
  {
    py::gil_scoped_release released;
    solutions = svm::solve(problem, tasks, settings, interruptible(threads, progress));
  }
  std::vector<double> intercepts;
  std::vector<uint8_t> converged;
  for (const auto& solution : solutions) {
    intercepts.push_back(solution.intercept);
    converged.push_back(solution.converged);
  }
  return py::make_tuple(gather(solutions, &svm::Solution::features, &svm::Solution::weights),
                        gather(solutions, &svm::Solution::held_out_rows, &svm::Solution::held_out_scores),
                        gather(solutions, &svm::Solution::support, &svm::Solution::alphas),
                        to_array(std::move(intercepts)), to_array(std::move(converged)));
}

}  // namespace

void bind_svm(py::module_ module) {
  py::class_<svm::Settings>(module, "Settings")
      .def(py::init<double, double, double, bool, int, float>(), py::arg("C"), py::arg("cost_factor"),
           py::arg("tolerance"), py::arg("bias"), py::arg("max_iterations"), py::arg("prune"));
  py::class_<svm::Problem>(module, "Problem")
      .def(py::init([](const RowArrays& x, const Array<float>& costs) {
        py::gil_scoped_release released;
        return svm::Problem(as_view(x), as_span(costs));
      }))
      .def("solve", &solve);
}

}  // namespace gofast
