#include <unordered_map>

#include "bindings/convert.hpp"
#include "formats/pubmed.hpp"

namespace gofast {
namespace {

// Gives each citation as a tuple. Codes, journals and the like recur, so each becomes a Python string once.
class PubmedParser {
 public:
  PubmedParser(size_t record_limit, bool ids_only, bool human_indexed)
      : parser_(record_limit, ids_only), human_indexed_(human_indexed) {}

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
    py::list codes, major, chemicals;
    for (const auto& heading : citation.headings) {
      if (human_indexed_ && (citation.automated || heading.automatic)) continue;
      const py::object& code = shared(heading.code);
      codes.append(code);
      if (heading.major) major.append(code);
    }
    for (const auto& chemical : citation.chemicals) chemicals.append(shared(chemical));
    return py::make_tuple(citation.pmid, citation.version, citation.deleted, citation.retracted,
                          citation.headings.size() - codes.size(), py::str(citation.title),
                          py::str(citation.abstract), shared(citation.date),
                          citation.journal.empty() ? py::object(py::none()) : shared(citation.journal),
                          py::tuple(codes), py::tuple(major), py::tuple(chemicals));
  }

  const py::object& shared(const std::string& text) {
    py::object& known = strings_[text];
    if (!known) known = py::str(text);
    return known;
  }

  pubmed::Parser parser_;
  const bool human_indexed_;
  std::unordered_map<std::string, py::object> strings_;
};

}  // namespace

void bind_formats(py::module_ module) {
  py::class_<PubmedParser>(module, "PubmedParser")
      .def(py::init<size_t, bool, bool>(), py::arg("record_limit"), py::arg("ids_only") = false,
           py::arg("human_indexed") = false)
      .def("feed", &PubmedParser::feed);
}

}  // namespace gofast
