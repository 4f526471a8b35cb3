// PubMed's XML, from blocks of bytes to citations.
#pragma once

#include "formats/citation.hpp"
#include "formats/xml.hpp"

namespace gofast::pubmed {

// Takes a file, or several joined end to end, in blocks cut anywhere. It holds one unfinished record at most.
class XmlParser {
 public:
  // With `ids_only` the citations have only their PMID, version and `deleted`.
  XmlParser(size_t record_limit, bool ids_only) : record_limit_(record_limit), ids_only_(ids_only) {}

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
