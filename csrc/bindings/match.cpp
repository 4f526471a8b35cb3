#include <algorithm>
#include <cstring>

#include "bindings/convert.hpp"
#include "bindings/texts.hpp"
#include "match/compile.hpp"
#include "match/matcher.hpp"
#include "match/products.hpp"
#include "match/sentences.hpp"

namespace gofast {
namespace {

using Table = Array<int32_t>;

// Python sees each struct as a row of 32-bit integers.
template <class Row>
Table to_table(const std::vector<Row>& rows) {
  Table table({rows.size(), sizeof(Row) / sizeof(int32_t)});
  if (!rows.empty()) std::memcpy(table.mutable_data(), rows.data(), rows.size() * sizeof(Row));
  return table;
}

template <class Row>
std::span<const Row> as_rows(const Table& table) {
  return {reinterpret_cast<const Row*>(table.data()), table.nbytes() / sizeof(Row)};
}

match::Settings as_settings(const py::handle& settings) {
  const auto number = [&](const char* name) { return settings.attr(name).cast<int>(); };
  const auto flag = [&](const char* name) { return settings.attr(name).cast<bool>(); };
  return {.window = number("window"),
          .insertions = number("insertions"),
          .deletions = flag("deletions"),
          .guard_deletions = flag("guard_deletions"),
          .character_edits = flag("character_edits"),
          .variants = flag("variants"),
          .derivations = flag("derivations"),
          .abbreviations = flag("abbreviations"),
          .max_cost = number("max_cost")};
}

py::dict compile(const py::sequence& terms, const Array<int32_t>& codes, const py::handle& settings) {
  const Texts texts(terms);
  const match::Settings rules = as_settings(settings);
  match::Tables tables;
  {
    py::gil_scoped_release released;
    tables = match::compile(texts.span(), as_span(codes), rules);
  }
  using namespace py::literals;
  return py::dict("words"_a = to_array(std::vector<uint8_t>(tables.words.begin(), tables.words.end())),
                  "near"_a = to_table(tables.near), "states"_a = to_table(tables.states),
                  "endings"_a = to_table(tables.endings), "lengths"_a = to_array(std::move(tables.lengths)));
}

Array<float> products(const RowArrays& terms, const RowArrays& texts, const Array<int32_t>& numbers,
                      const Array<int32_t>& rows) {
  std::vector<float> sums;
  {
    py::gil_scoped_release released;
    sums = match::products(as_view(terms), as_view(texts), as_span(numbers), as_span(rows));
  }
  return to_array(std::move(sums));
}

// Pauses Python's cycle collector, which would walk the growing result again and again, and find nothing.
struct CollectorPause {
  const bool was_on = PyGC_Disable();
  ~CollectorPause() {
    if (was_on) PyGC_Enable();
  }
};

// For each text, a list of type(code, name, synonym, start, end, cost). A loop in Python would cost as much
// as the matching. `labels` has each entry's first three as a tuple, or None until `label(entry, code)` makes
// it.
py::list as_objects(const py::type& type, const Array<int64_t>& starts, const Table& table,
                    const py::list& labels, const py::function& label) {
  const auto mentions = as_rows<match::Mention>(table);
  // Abstracts use the same few offsets, so each small integer object is made once.
  std::vector<py::object> shared(std::min<size_t>(mentions.size(), 4096));
  const auto number = [&](uint32_t value) -> py::object {
    if (value >= shared.size()) return py::int_(value);
    return shared[value] ? shared[value] : shared[value] = py::int_(value);
  };
  const CollectorPause paused;
  py::list texts;
  for (py::ssize_t text = 0; text + 1 < starts.size(); text++) {
    const auto own = mentions.subspan(starts.at(text), starts.at(text + 1) - starts.at(text));
    py::list objects(own.size());
    for (size_t i = 0; const match::Mention& mention : own) {
      py::object known = labels[mention.entry];
      if (known.is_none()) labels[mention.entry] = known = label(mention.entry, mention.code);
      const py::tuple strings = known;
      const py::object start = number(mention.start), end = number(mention.end), cost = number(mention.cost);
      PyObject* fields[] = {strings[0].ptr(), strings[1].ptr(), strings[2].ptr(),
                            start.ptr(),      end.ptr(),        cost.ptr()};
      PyObject* object = PyObject_Vectorcall(type.ptr(), fields, std::size(fields), nullptr);
      if (!object) throw py::error_already_set();
      PyList_SET_ITEM(objects.ptr(), i++, object);
    }
    texts.append(objects);
  }
  return texts;
}

// Keeps alive the arrays that its matcher reads.
class Automaton {
 public:
  Automaton(const Array<uint8_t>& words, Table near, Table states, Table endings, const py::handle& settings)
      : near_(near),
        states_(states),
        endings_(endings),
        matcher_({reinterpret_cast<const char*>(words.data()), static_cast<size_t>(words.size())},
                 as_rows<match::NearSlot>(near_), as_rows<match::State>(states_),
                 as_rows<match::Ending>(endings_), as_settings(settings)) {}

  py::tuple find(const py::sequence& strings, bool keep_overruled, int threads) const {
    const Texts texts(strings);
    match::Found found;
    {
      py::gil_scoped_release released;
      found = matcher_.find(texts.span(), keep_overruled, interruptible(threads));
    }
    return py::make_tuple(to_array(std::move(found.starts)), to_table(found.mentions));
  }

 private:
  Table near_, states_, endings_;
  match::Matcher matcher_;
};

}  // namespace

void bind_match(py::module_ module) {
  module.def("compile", &compile);
  module.def("as_objects", &as_objects);
  module.def("products", &products);
  module.def("contradicted", [](const py::sequence& terms, const py::sequence& texts) {
    return to_array(match::contradicted(Texts(terms).span(), Texts(texts).span()));
  });
  module.def("sentences",
             [](const py::sequence& texts) { return to_table(match::sentences(Texts(texts).span())); });
  py::class_<Automaton>(module, "Automaton")
      .def(py::init<const Array<uint8_t>&, Table, Table, Table, const py::handle&>())
      .def("find", &Automaton::find);
}

}  // namespace gofast
