#include "bindings/convert.hpp"
#include "formats/medline.hpp"
#include "formats/pubmed.hpp"

namespace gofast {
namespace {

// Empties `strings`.
py::tuple to_tuple(std::vector<py::object>& strings) {
  py::tuple tuple(strings.size());
  for (size_t i = 0; i < strings.size(); i++) PyTuple_SET_ITEM(tuple.ptr(), i, strings[i].release().ptr());
  strings.clear();
  return tuple;
}

// Gives each citation as a tuple. Codes, journals and the like recur, so their strings are shared.
template <class Parser>
class Records {
 public:
  Records(Parser parser, bool human_indexed) : parser_(std::move(parser)), human_indexed_(human_indexed) {}

  py::list feed(std::string_view block) {
    std::vector<pubmed::Citation> citations;
    try {
      py::gil_scoped_release released;
      citations = parser_.feed(block);
    } catch (const pubmed::ParseError& error) {
      const std::string_view problem = error.what();  // It may quote broken text.
      const auto text = py::bytes(problem.data(), problem.size()).attr("decode")("utf-8", "replace");
      py::set_error(PyExc_SyntaxError, py::make_tuple(text, py::make_tuple("", error.line, 0, "")));
      throw py::error_already_set();
    }
    py::list records;
    for (const auto& citation : citations) records.append(record(citation));
    return records;
  }

 private:
  static constexpr size_t kSharedStrings = 1 << 16;

  py::tuple record(const pubmed::Citation& citation) {
    bool machine_indexed = false;
    for (const auto& heading : citation.headings) {
      const bool by_machine = citation.automated || heading.automatic;
      machine_indexed |= by_machine;
      if (human_indexed_ && by_machine) continue;
      codes_.push_back(shared(heading.code));
      if (heading.major) major_.push_back(codes_.back());
    }
    for (const auto& chemical : citation.chemicals) chemicals_.push_back(shared(chemical));
    const py::object journal = citation.journal.empty() ? py::object(py::none()) : shared(citation.journal);
    return py::make_tuple(citation.pmid, citation.version, citation.deleted, citation.retracted,
                          machine_indexed, py::str(citation.best_title()), py::str(citation.best_abstract()),
                          shared(citation.date), journal, to_tuple(codes_), to_tuple(major_),
                          to_tuple(chemicals_), py::str(citation.doi));
  }

  // Each hash has one slot, which the latest string takes.
  py::object shared(std::string_view text) {
    py::object& slot = strings_[std::hash<std::string_view>()(text) % kSharedStrings];
    Py_ssize_t size = 0;
    const char* known = slot ? PyUnicode_AsUTF8AndSize(slot.ptr(), &size) : nullptr;
    if (!known || std::string_view(known, size) != text) slot = py::str(text.data(), text.size());
    return slot;
  }

  Parser parser_;
  const bool human_indexed_;
  std::vector<py::object> strings_ = std::vector<py::object>(kSharedStrings);
  std::vector<py::object> codes_, major_, chemicals_;  // Scratch space for one citation.
};

}  // namespace

void bind_formats(py::module_ module) {
  using Xml = Records<pubmed::XmlParser>;
  const auto make_xml = [](size_t record_limit, bool ids_only, bool human_indexed) {
    return Xml(pubmed::XmlParser(record_limit, ids_only), human_indexed);
  };
  py::class_<Xml>(module, "PubmedParser")
      .def(py::init(make_xml), py::arg("record_limit"), py::arg("ids_only") = false,
           py::arg("human_indexed") = false)
      .def("feed", &Xml::feed);

  using Medline = Records<pubmed::MedlineParser>;
  py::class_<Medline>(module, "MedlineParser")
      .def(py::init([](size_t record_limit) { return Medline(pubmed::MedlineParser(record_limit), false); }))
      .def("feed", &Medline::feed);
}

}  // namespace gofast
