#include <cstdlib>
#include <map>
#include <memory>

#include "bindings/convert.hpp"
#include "svm/solver.hpp"

namespace gofast {
namespace {

// An array that grows by realloc, which moves a large block's pages without copying them. The weights can be
// most of a process's memory, so they must never be held twice.
template <class T>
class Growing {
 public:
  size_t size() const { return size_; }
  const T* data() const { return data_.get(); }

  // Returns the new elements, which are not set. If it must grow, it does so by `growth`: unused room costs
  // nothing.
  T* extend(size_t count, double growth) {
    if (size_ + count > room_) set_room(growth * (size_ + count));
    size_ += count;
    return data_.get() + size_ - count;
  }

  Array<T> array() && {
    if (!data_) set_room(1);
    const std::shared_ptr<T> kept = std::move(data_);
    return Array<T>(size_, kept.get(), py::cast(Memory{kept, kept.get(), size_ * sizeof(T)}));
  }

 private:
  void set_room(size_t room) {
    T* const moved = static_cast<T*>(std::realloc(data_.get(), room * sizeof(T)));
    if (!moved) throw std::bad_alloc();
    static_cast<void>(data_.release());
    data_.reset(moved);
    room_ = room;
    svm::ask_for_huge_pages(moved, room * sizeof(T));
  }

  std::unique_ptr<T, decltype([](T* memory) { std::free(memory); })> data_;
  size_t size_ = 0, room_ = 0;
};

// A matrix that is given a row at a time.
class RowWriter {
 public:
  explicit RowWriter(size_t rows) : rows_(rows) {}

  template <class Value>
  void add(const std::vector<int32_t>& columns, const std::vector<Value>& values) {
    std::ranges::copy(columns, columns_.extend(columns.size(), growth()));
    std::ranges::copy(values, values_.extend(values.size(), growth()));
    starts_.push_back(columns_.size());
  }

  void repeat(size_t row) {
    const auto copy = [&](auto& array) {
      const size_t length = starts_[row + 1] - starts_[row];
      auto* const end = array.extend(length, growth());
      std::copy_n(array.data() + starts_[row], length, end);
    };
    copy(columns_);
    copy(values_);
    starts_.push_back(columns_.size());
  }

  py::tuple arrays() && {
    return py::make_tuple(to_array(std::move(starts_)), std::move(columns_).array(),
                          std::move(values_).array());
  }

 private:
  // Room for the rest of the rows at the rate so far, within reason.
  double growth() const { return std::min(1.5 * rows_ / starts_.size(), 32.0); }

  size_t rows_;
  std::vector<int64_t> starts_{0};
  Growing<int32_t> columns_;
  Growing<float> values_;
};

// The solutions, by task, as the arrays that Python gets.
class Results {
 public:
  explicit Results(size_t tasks) : weights_(tasks), held_out_(tasks), alphas_(tasks) {}

  size_t size() const { return intercepts_.size(); }

  void add(const svm::Solution& solution) {
    weights_.add(solution.features, solution.weights);
    held_out_.add(solution.held_out_rows, solution.held_out_scores);
    alphas_.add(solution.support, solution.alphas);
    intercepts_.push_back(solution.intercept);
    converged_.push_back(solution.converged);
  }

  void repeat(size_t task) {
    for (RowWriter* matrix : {&weights_, &held_out_, &alphas_}) matrix->repeat(task);
    intercepts_.push_back(intercepts_[task]);
    converged_.push_back(converged_[task]);
  }

  py::tuple arrays() && {
    return py::make_tuple(std::move(weights_).arrays(), std::move(held_out_).arrays(),
                          std::move(alphas_).arrays(), to_array(std::move(intercepts_)),
                          to_array(std::move(converged_)));
  }

 private:
  RowWriter weights_, held_out_, alphas_;
  std::vector<double> intercepts_;
  std::vector<uint8_t> converged_;
};

struct ByRows {
  bool operator()(const svm::Task& a, const svm::Task& b) const {
    const bool same_positives = std::ranges::equal(a.positives, b.positives);
    return same_positives ? std::ranges::lexicographical_compare(a.omitted, b.omitted)
                          : std::ranges::lexicographical_compare(a.positives, b.positives);
  }
};

// Rare codes often have the very same documents, so equal tasks are solved once.
py::tuple solve(const svm::Problem& problem, const RowArrays& positives,
                const std::optional<RowArrays>& omitted, const svm::Settings& settings, int threads,
                py::handle progress) {
  const SparseView labels = as_view(positives);
  std::vector<svm::Task> distinct;
  std::vector<size_t> first_equals;  // For each task, the first that is equal to it.
  std::map<svm::Task, size_t, ByRows> seen;
  for (int32_t number = 0; number < labels.rows(); number++) {
    svm::Task task{labels.columns_of(number), {}};
    if (omitted) task.omitted = as_view(*omitted).columns_of(number);
    const auto [found, is_new] = seen.try_emplace(task, number);
    if (is_new) distinct.push_back(task);
    first_equals.push_back(found->second);
  }
  Run run = interruptible(threads, progress);
  run.poll = [&, poll = run.poll](size_t finished) {
    poll(finished * first_equals.size() / std::max<size_t>(distinct.size(), 1));  // The repeats count too.
  };
  Results results(first_equals.size());
  {
    py::gil_scoped_release released;
    svm::solve(problem, distinct, settings, run, [&](svm::Solution&& solution) {
      results.add(solution);
      while (results.size() < first_equals.size() && first_equals[results.size()] < results.size()) {
        results.repeat(first_equals[results.size()]);
      }
    });
  }
  return std::move(results).arrays();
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
        return std::make_unique<svm::Problem>(as_view(x), as_span(costs));
      }))
      .def("solve", &solve);
}

}  // namespace gofast
