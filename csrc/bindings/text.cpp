#include "bindings/texts.hpp"
#include "text/counting.hpp"
#include "text/porter.hpp"

namespace gofast {
namespace {

using namespace text;

template <class T>
std::span<T> as_mutable_span(Array<T>& array) {
  return {array.mutable_data(), static_cast<size_t>(array.size())};
}

}  // namespace

void bind_text(py::module_ module) {
  module.def("tokenize", [](const py::str& string) {
    py::list tokens;
    Tokenizer tokenizer;
    for (const Token& token : tokenizer.split(as_text(string))) {
      tokens.append(py::make_tuple(token.word, token.start, token.end));
    }
    return tokens;
  });
  module.def("stem", [](std::string word) {
    porter_stem(word);
    return word;
  });

  const auto lines = [](const WordTable& table) { return py::bytes(table.lines()); };
  py::class_<WordTable>(module, "WordTable")
      .def(py::init(&WordTable::from_lines))
      .def("__len__", &WordTable::size)
      .def("__getitem__",
           [](const WordTable& table, int32_t number) {
             if (number < 0 || number >= table.size()) throw py::index_error("no word has this number");
             return table[number];
           })
      .def("lines", lines)
      .def("__reduce__", [lines](const WordTable& table) {
        return py::make_tuple(py::type::of<WordTable>(), py::make_tuple(lines(table)));
      });

  const auto counting = [](auto count) {
    return [count](const py::sequence& strings, const WordTable& stop_words, bool stem, WordTable& features,
                   int threads) {
      const Texts texts(strings);
      Sparse rows;
      {
        py::gil_scoped_release released;
        rows = count(texts.span(), Analysis{stop_words, stem}, features, interruptible(threads));
      }
      return to_arrays(std::move(rows));
    };
  };
  module.def("count_known", counting(&count_known));
  module.def("count_all", counting(&count_all));
  module.def("sort_features", [](WordTable& features, const Array<bool>& keep, Array<int64_t> starts,
                                 Array<int32_t> columns, Array<float> values, int threads) {
    const auto spans = std::tuple(as_mutable_span(starts), as_mutable_span(columns), as_mutable_span(values));
    py::gil_scoped_release released;
    const std::vector<int32_t> numbers = sort_features(features, as_span(keep));
    renumber(get<0>(spans), get<1>(spans), get<2>(spans), numbers, interruptible(threads));
  });
}

}  // namespace gofast
