#include "bindings/texts.hpp"
#include "text/counting.hpp"
#include "text/digests.hpp"
#include "text/porter.hpp"

namespace gofast {
namespace {

using namespace text;

template <class T>
std::span<T> as_mutable_span(Array<T>& array) {
  return {array.mutable_data(), static_cast<size_t>(array.size())};
}

// The fields of a gofast.features.words.Words, which has checked them. It keeps them alive.
using WordArrays = std::tuple<Array<uint8_t>, Array<uint32_t>, Array<int32_t>>;

WordView as_view(const WordArrays& words) {
  const auto& [lines, starts, slots] = words;
  return {{reinterpret_cast<const char*>(lines.data()), static_cast<size_t>(lines.size())},
          as_span(starts),
          {reinterpret_cast<const WordView::Slot*>(slots.data()), static_cast<size_t>(slots.size() / 2)}};
}

WordArrays copy_to_arrays(const WordTable& table) {
  const auto [lines, starts, slots] = table.view();
  return {Array<uint8_t>(lines.size(), reinterpret_cast<const uint8_t*>(lines.data())),
          Array<uint32_t>(starts.size(), starts.data()),
          Array<int32_t>({slots.size(), size_t{2}}, reinterpret_cast<const int32_t*>(slots.data()))};
}

template <class Count, class Features>
RowArrays count_strings(Count count, const py::sequence& strings, const Analysis& analysis,
                        Features&& features, int threads) {
  const Texts texts(strings);
  Sparse rows;
  {
    py::gil_scoped_release released;
    rows = count(texts.span(), analysis, features, interruptible(threads));
  }
  return to_arrays(std::move(rows));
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

  py::class_<WordTable>(module, "WordTable")
      .def(py::init(&WordTable::from_lines))
      .def("arrays", &copy_to_arrays);

  module.def("hashed_words",
             [](const WordArrays& words) { return copy_to_arrays(hashed_words(as_view(words))); });
  module.def("digest_letters", [](const py::sequence& title_strings, const py::sequence& abstract_strings) {
    const Texts titles(title_strings), abstracts(abstract_strings);
    std::vector<std::array<Digest, 3>> digests;
    {
      py::gil_scoped_release released;
      digests = digest_letters(titles.span(), abstracts.span());
    }
    return Array<uint64_t>({digests.size(), size_t{3}, size_t{2}},
                           reinterpret_cast<const uint64_t*>(digests.data()));
  });

  module.def("count_known", [](const py::sequence& strings, const WordArrays& stop_words, bool stem,
                               const WordArrays& features, int threads) {
    return count_strings(count_known, strings, {as_view(stop_words), stem}, as_view(features), threads);
  });
  module.def("count_all", [](const py::sequence& strings, const WordArrays& stop_words, bool stem,
                             WordTable& features, int threads) {
    return count_strings(count_all, strings, {as_view(stop_words), stem}, features, threads);
  });
  module.def("spell_features",
             [](const py::sequence& strings, const WordArrays& stop_words, bool stem,
                const WordArrays& features, const Array<int32_t>& rows, const RowArrays& lists) {
               const Texts texts(strings);
               py::gil_scoped_release released;
               return spell_features(texts.span(), {as_view(stop_words), stem}, as_view(features),
                                     as_span(rows), gofast::as_view(lists));
             });
  module.def("sort_features", [](WordTable& features, const Array<bool>& keep, Array<int64_t> starts,
                                 Array<int32_t> columns, Array<float> values, int threads) {
    const auto spans = std::tuple(as_mutable_span(starts), as_mutable_span(columns), as_mutable_span(values));
    py::gil_scoped_release released;
    const std::vector<int32_t> numbers = sort_features(features, as_span(keep));
    renumber(get<0>(spans), get<1>(spans), get<2>(spans), numbers, interruptible(threads));
  });
}

}  // namespace gofast
