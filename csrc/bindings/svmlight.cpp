// Only the matrix functions touch an array: the two SVM Light commands must start without numpy.
#include "bindings/convert.hpp"
#include "svmlight/classify.hpp"
#include "svmlight/learn.hpp"
#include "svmlight/matrix.hpp"

namespace gofast {
namespace {

using namespace svmlight;
using namespace py::literals;

// Runs `work` without the GIL. Its ParseError becomes an InputError that names the file.
auto naming(py::handle name, const auto& work) {
  try {
    py::gil_scoped_release released;
    return work();
  } catch (const ParseError& error) {
    const py::object type = py::module_::import("gofast.core.errors").attr("InputError");
    py::set_error(type, type.attr("at")(name, error.line ? py::cast(error.line) : py::none(), error.what()));
    throw py::error_already_set();
  }
}

// The lines of an iterator of bytes, which must outlive them. They are read without the GIL, and Ctrl-C stops
// that.
Lines lines_of(py::handle blocks) {
  return Lines([blocks](std::string& buffer) {
    py::gil_scoped_acquire held;
    if (PyErr_CheckSignals()) throw py::error_already_set();
    const py::object block = py::module_::import("builtins").attr("next")(blocks, py::none());
    // Not cast<std::string_view>: pybind11 would then keep every block alive until the call ends.
    if (!block.is_none()) buffer += std::string_view(py::bytes(block));
    return !block.is_none();
  });
}

auto reading(py::handle blocks, py::handle name, const auto& read) {
  Lines lines = lines_of(blocks);
  return naming(name, [&] { return read(lines); });
}

py::bytes printing(const auto& print) {
  std::string text;
  {
    py::gil_scoped_release released;
    text = print();
  }
  return text;
}

void bind_learning(py::module_ module) {
  py::class_<TrainingSet>(module, "TrainingSet")
      .def(py::init([](py::handle blocks, py::handle name, size_t size) {
        return reading(blocks, name, [&](Lines& lines) { return read_training_set(lines, size); });
      }))
      .def("__len__", [](const TrainingSet& set) { return set.signs.size(); });

  py::class_<Learned>(module, "Learned")
      .def_readonly("C", &Learned::C)
      .def_readonly("converged", &Learned::converged)
      .def_property_readonly("one_vector",
                             [](const Learned& learned) { return learned.weight_vector.has_value(); })
      .def_readonly("misclassified", &Learned::misclassified)
      .def_readonly("support_vectors", &Learned::support_vectors)
      .def_readonly("at_bound", &Learned::at_bound)
      .def_readonly("dropped", &Learned::dropped)
      .def_readonly("violation", &Learned::violation)
      .def_readonly("loss", &Learned::loss)
      .def_readonly("weight_norm", &Learned::weight_norm)
      .def_readonly("longest_row", &Learned::longest_row)
      .def_readonly("longest_support_vector", &Learned::longest_support_vector)
      .def_readonly("xi_alpha", &Learned::xi_alpha)
      .def_readonly("leave_one_out", &Learned::leave_one_out)
      .def_readonly("held_out", &Learned::held_out);

  module.def(
      "learn",
      [](const TrainingSet& set, py::handle name, double C, double cost_factor, bool bias, double tolerance,
         int retraining, double rho, bool leave_one_out, int threads) {
        Options options{{}, static_cast<Retraining>(retraining), rho, leave_one_out};
        options.settings.C = C;
        options.settings.cost_factor = cost_factor;
        options.settings.bias = bias;
        options.settings.tolerance = tolerance;
        return naming(name, [&] { return learn(set, options, interruptible(threads)); });
      },
      "examples"_a, "name"_a, "C"_a, "cost_factor"_a, "bias"_a, "tolerance"_a, "retraining"_a, "rho"_a,
      "leave_one_out"_a, "threads"_a);
  module.def("print_model", [](const TrainingSet& set, const Learned& learned, int64_t d, double g, double s,
                               double r, const std::string& u) {
    return printing([&] { return print_model(set, learned, {d, g, s, r, u}); });
  });
  module.def("print_alphas",
             [](const Learned& learned) { return printing([&] { return print_alphas(learned.alphas); }); });
}

void bind_classifying(py::module_ module) {
  py::class_<Model>(module, "Model")
      .def(py::init([](py::handle blocks, py::handle name) { return reading(blocks, name, read_model); }))
      .def_readonly("support_vectors", &Model::support_vectors)
      .def("classify", [](const Model& model, py::handle blocks, py::handle name, bool both_classes) {
        const Predictions predictions =
            reading(blocks, name, [&](Lines& lines) { return classify(model, lines, both_classes); });
        return std::pair(py::bytes(predictions.text), predictions.confusion);
      });
}

py::bytes bytes_of(const auto& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(numbers[0])};
}

void bind_matrices(py::module_ module) {
  py::class_<MatrixReader>(module, "MatrixReader")
      .def(py::init([](py::handle blocks) { return MatrixReader(lines_of(blocks)); }), py::keep_alive<1, 2>())
      .def_property_readonly("header_width", &MatrixReader::header_width)
      .def("read", [](MatrixReader& reader, py::handle name, size_t most) {
        std::vector<std::tuple<std::vector<int64_t>, std::string, Sparse>> rows;
        naming(name, [&] {
          for (std::optional<MatrixRow> row; rows.size() < most && (row = reader.next());) {
            rows.emplace_back(std::move(row->labels), row->pairs, reader.features());
          }
        });
        py::list result;
        for (const auto& [labels, pairs, features] : rows) {
          result.append(py::make_tuple(labels, pairs, bytes_of(features.columns), bytes_of(features.values)));
        }
        return result;
      });
  module.def("read_pairs",
             [](py::handle blocks, py::handle name) { return to_arrays(reading(blocks, name, read_pairs)); });
  module.def("print_matrix_rows", [](const RowArrays& features, const RowArrays& labels, int32_t begin,
                                     int32_t end, int first_id) {
    return printing(
        [&] { return print_matrix_rows(as_view(features), as_view(labels), begin, end, first_id); });
  });
}

}  // namespace

void bind_svmlight(py::module_ module) {
  py::class_<Confusion>(module, "Confusion")
      .def_readonly("true_positives", &Confusion::true_positives)
      .def_readonly("false_negatives", &Confusion::false_negatives)
      .def_readonly("true_negatives", &Confusion::true_negatives)
      .def_readonly("false_positives", &Confusion::false_positives);
  bind_learning(module);
  bind_classifying(module);
  bind_matrices(module);
}

}  // namespace gofast
