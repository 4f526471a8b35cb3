// MEDLINE text, from blocks of bytes to citations.
#pragma once

#include "formats/citation.hpp"

namespace gofast::pubmed {

// A line is a tag padded to four characters, a hyphen and a value; an indented line continues the value. Each
// PMID starts a record, and what stands before the first is passed over.
class MedlineParser {
 public:
  explicit MedlineParser(size_t record_limit) : record_limit_(record_limit) {}

  // Returns the citations that have become whole. An empty block ends the input. Throws ParseError.
  std::vector<Citation> feed(std::string_view block);

 private:
  void read_line(std::string_view line, std::vector<Citation>& citations);
  void end_field();
  void end_record(std::vector<Citation>& citations);

  const size_t record_limit_;
  size_t line_ = 0, record_line_ = 0, record_size_ = 0;
  uint32_t tag_ = 0;  // Of the field being read, or 0 if it is not wanted.
  std::string unfinished_line_, value_, other_abstract_;
  Citation citation_;
  bool has_source_ = false, previous_had_source_ = false, is_book_ = false;
};

}  // namespace gofast::pubmed
