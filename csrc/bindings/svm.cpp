#include "bindings/convert.hpp"
#include "svm/solver.hpp"

namespace gofast {
namespace {

// A matrix that is given a row at a time. The weights can be most of a process's memory, and touching fresh
// memory is slow, so they are written where they will stay.
class RowWriter {
 public:
  explicit RowWriter(size_t rows) : rows_(rows) {}

  template <class Value>
  void add(const std::vector<int32_t>& columns, const std::vector<Value>& values) {
    const size_t size = columns_.size() + columns.size();
    if (size > columns_.capacity()) {
      // Room for the rest at this rate, within reason. Unused room costs nothing.
      const size_t room = size * std::min(1.5 * rows_ / starts_.size(), 32.0);
      columns_.reserve(room);
      values_.reserve(room);
    }
    columns_.insert(columns_.end(), columns.begin(), columns.end());
    values_.insert(values_.end(), values.begin(), values.end());
    starts_.push_back(size);
  }

  py::tuple arrays() && {
    return py::make_tuple(to_array(std::move(starts_)), to_array(std::move(columns_)),
                          to_array(std::move(values_)));
  }

 private:
  size_t rows_;
  std::vector<int64_t> starts_{0};
  svm::Aligned<int32_t> columns_;
  svm::Aligned<float> values_;
};

py::tuple solve(const svm::Problem& problem, const RowArrays& positives,
                const std::optional<RowArrays>& omitted, const svm::Settings& settings, int threads,
                py::handle progress) {
  const SparseView labels = as_view(positives);
  std::vector<svm::Task> tasks(labels.rows());
  for (int32_t task = 0; task < labels.rows(); task++) {
    tasks[task].positives = labels.columns_of(task);
    if (omitted) tasks[task].omitted = as_view(*omitted).columns_of(task);
  }
  RowWriter weights(tasks.size()), held_out(tasks.size()), alphas(tasks.size());
  std::vector<double> intercepts;
  std::vector<uint8_t> converged;
  {
    py::gil_scoped_release released;
    svm::solve(problem, tasks, settings, interruptible(threads, progress), [&](svm::Solution&& solution) {
      weights.add(solution.features, solution.weights);
      held_out.add(solution.held_out_rows, solution.held_out_scores);
      alphas.add(solution.support, solution.alphas);
      intercepts.push_back(solution.intercept);
      converged.push_back(solution.converged);
    });
  }
  return py::make_tuple(std::move(weights).arrays(), std::move(held_out).arrays(), std::move(alphas).arrays(),
                        to_array(std::move(intercepts)), to_array(std::move(converged)));
}

}  // namespace

void bind_svm(py::module_ module) {
  module.attr("MAX_ITERATIONS") = svm::Settings{}.max_iterations;
  py::class_<svm::Settings>(module, "Settings")
      .def(py::init<double, double, double, bool, int, float, bool>(), py::arg("C"), py::arg("cost_factor"),
           py::arg("tolerance"), py::arg("bias"), py::arg("max_iterations"), py::arg("prune"),
           py::arg("estimate_held_out"));
  py::class_<svm::Problem>(module, "Problem")
      .def(py::init([](const RowArrays& x, const Array<float>& costs) {
        py::gil_scoped_release released;
        return svm::Problem(as_view(x), as_span(costs));
      }))
      .def("solve", &solve);
}

}  // namespace gofast
