#include <unordered_map>

#include "bindings/convert.hpp"
#include "formats/medline.hpp"
#include "formats/pubmed.hpp"

namespace gofast {
namespace {

py::tuple to_tuple(const std::vector<py::handle>& strings) {
  py::tuple tuple(strings.size());
  for (size_t i = 0; i < strings.size(); i++) PyTuple_SET_ITEM(tuple.ptr(), i, strings[i].inc_ref().ptr());
  return tuple;
}

// Gives each citation as a tuple. Codes, journals and the like recur, so each becomes a Python string once.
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
    if (strings_.size() > kSharedStrings) strings_.clear();
    py::list records;
    for (const auto& citation : citations) records.append(record(citation));
    return records;
  }

 private:
  static constexpr size_t kSharedStrings = 100'000;

  py::tuple record(const pubmed::Citation& citation) {
    codes_.clear();
    major_.clear();
    chemicals_.clear();
    for (const auto& heading : citation.headings) {
      if (human_indexed_ && (citation.automated || heading.automatic)) continue;
      codes_.push_back(shared(heading.code));
      if (heading.major) major_.push_back(codes_.back());
    }
    for (const auto& chemical : citation.chemicals) chemicals_.push_back(shared(chemical));
    const py::handle journal = citation.journal.empty() ? Py_None : shared(citation.journal);
    return py::make_tuple(citation.pmid, citation.version, citation.deleted, citation.retracted,
                          citation.headings.size() - codes_.size(), py::str(citation.best_title()),
                          py::str(citation.best_abstract()), shared(citation.date), journal, to_tuple(codes_),
                          to_tuple(major_), to_tuple(chemicals_));
  }

  py::handle shared(const std::string& text) {
    py::object& known = strings_[text];
    if (!known) known = py::str(text);
    return known;
  }

  Parser parser_;
  const bool human_indexed_;
  std::unordered_map<std::string, py::object> strings_;
  std::vector<py::handle> codes_, major_, chemicals_;  // Scratch space for one citation.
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
