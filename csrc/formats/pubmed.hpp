// PubMed's XML, from blocks of bytes to citations.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "formats/xml.hpp"

namespace gofast::pubmed {

struct Heading {
  std::string code;  // The descriptor's UI, or its name in files too old to have one.
  bool major = false, automatic = false;
};

struct Citation {
  int32_t pmid = 0, version = 1;
  bool deleted = false;  // From DeleteCitation: only the PMID and version are set.
  bool automated = false, retracted = false;
  std::string title, abstract, journal;
  std::string date;  // As in MEDLINE's text: "1979 Jun 5", "1998 Dec-1999 Jan".
  std::vector<Heading> headings;
  std::vector<std::string> chemicals;
};

struct ParseError : std::runtime_error {
  ParseError(size_t line, const std::string& problem) : std::runtime_error(problem), line(line) {}
  size_t line;
};

// Takes a file, or several joined end to end, in blocks cut anywhere. It holds one unfinished record at most.
class Parser {
 public:
  // With `ids_only` the citations have only their PMID, version and `deleted`.
  Parser(size_t record_limit, bool ids_only) : record_limit_(record_limit), ids_only_(ids_only) {}

  // Returns the citations that have become whole. An empty block ends the input. Throws ParseError.
  std::vector<Citation> feed(std::string_view block);

 private:
  void read_next(xml::Cursor& cursor, std::vector<Citation>& citations);

  const size_t record_limit_;
  const bool ids_only_;
  std::string pending_;
  size_t retry_size_ =
      0;  // A long record is tried again only once it has doubled, which keeps the time linear.
  size_t line_ = 1;
  bool within_set_ = false;
};

}  // namespace gofast::pubmed
