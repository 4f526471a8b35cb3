#include "formats/medline.hpp"

#include <algorithm>
#include <utility>

namespace gofast::pubmed {
namespace {

// Four characters as one number, for a switch.
constexpr uint32_t tag(std::string_view text) {
  uint32_t packed = 0;
  for (int i = 0; i < 4; i++) packed = packed << 8 | static_cast<unsigned char>(text[i]);
  return packed;
}

constexpr bool is_wanted(uint32_t found) {
  for (const char* name : {"MH  ", "PMID", "TI  ", "AB  ", "DP  ", "TA  ", "RN  ", "PT  ", "SO  ", "BTI ",
                           "TT  ", "OAB ", "OABL", "RIN ", "LID ", "AID "}) {
    if (found == tag({name, 4})) return true;
  }
  return false;
}

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

void append_words(std::string_view words, std::string& value) {
  words = trimmed(words);
  if (!value.empty() && !words.empty()) value += ' ';
  value += words;
}

void collapse_blanks(std::string& text) {
  unsigned char untidy = 0;  // Without a branch, so that the usual case is one vectorised pass.
  for (size_t i = 1; i < text.size(); i++)
    untidy |= (text[i] == '\t') | ((text[i] == ' ') & (text[i - 1] == ' '));
  if (!untidy) return;
  std::ranges::replace(text, '\t', ' ');
  text.erase(std::unique(text.begin(), text.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
             text.end());
}

// "*Liver/drug effects/*pathology" is Liver, and a star anywhere makes it a major topic.
Heading heading(std::string_view text) {
  std::string_view name = text.substr(0, text.find('/'));
  if (name.starts_with('*')) name.remove_prefix(1);
  return {std::string(trimmed(name)), text.find('*') != text.npos};
}

}  // namespace

std::vector<Citation> MedlineParser::feed(std::string_view block) {
  std::vector<Citation> citations;
  if (block.empty()) {
    read_line(std::exchange(unfinished_line_, {}), citations);
    end_field();
    // The format has no end mark, but PubMed ends every article with its source.
    if (previous_had_source_ && !has_source_ && !is_book_) {
      throw ParseError(record_line_,
                       "the last record has no SO line, unlike the one before: the file is cut off");
    }
    if (record_line_) end_record(citations);
  }
  for (size_t length; (length = block.find('\n')) != block.npos; block.remove_prefix(length + 1)) {
    const std::string_view line = block.substr(0, length);
    read_line(unfinished_line_.empty() ? line : unfinished_line_.append(line), citations);
    unfinished_line_.clear();
  }
  unfinished_line_ += block;
  if (record_size_ + unfinished_line_.size() > record_limit_)
    throw ParseError::too_long(record_line_, record_limit_);
  return citations;
}

void MedlineParser::read_line(std::string_view line, std::vector<Citation>& citations) {
  if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);  // Joined files keep their byte-order marks.
  record_size_ += line.size();
  line_++;
  if (line.empty() || is_blank(line[0])) {
    if (tag_) append_words(line, value_);
    return;
  }
  if (line.starts_with("PMID-")) {
    end_field();
    if (record_line_) end_record(citations);
    record_line_ = line_;
    record_size_ = 0;
  } else if (!record_line_) {
    return;
  } else if (line.size() < 5 || line[4] != '-' || line[1] < 'A' || line[1] > 'Z') {
    throw ParseError(line_, "expected a tag such as `TI  - `, or an indented line; is the file cut off?");
  }
  end_field();
  if (is_wanted(tag(line))) {
    tag_ = tag(line);
    append_words(line.substr(5), value_);
  }
}

void MedlineParser::end_field() {
  if (!tag_) return;
  collapse_blanks(value_);
  switch (std::exchange(tag_, 0)) {
    case tag("PMID"):
      citation_.pmid = number(value_);
      if (!citation_.pmid) throw ParseError(record_line_, kBadPmid);
      break;
    case tag("TI  "):
      if (!citation_.title.empty())
        throw ParseError(record_line_, "the record has two titles: a PMID line is missing");
      citation_.title = value_;
      break;
    case tag("BTI "):
      is_book_ = true;
      [[fallthrough]];
    case tag("TT  "):
      citation_.other_title = value_;
      break;
    case tag("AB  "):
      append_words(value_, citation_.abstract);
      break;
    case tag("OAB "):
      other_abstract_ = value_;
      break;
    case tag("OABL"):  // The language of the OAB before it.
      if (value_ == "eng" && citation_.other_abstract.empty()) citation_.other_abstract = other_abstract_;
      other_abstract_.clear();
      break;
    case tag("DP  "):
      citation_.date = value_;
      break;
    case tag("TA  "):
      citation_.journal = value_;
      break;
    case tag("MH  "):
      citation_.add(heading(value_));
      break;
    case tag("RN  "):  // A registry number, and then the name in brackets.
      if (const size_t open = value_.find('('); open != value_.npos && value_.ends_with(')')) {
        citation_.chemicals.push_back(value_.substr(open + 1, value_.size() - open - 2));
      }
      break;
    case tag("PT  "):
      citation_.retracted |= value_ == "Retracted Publication";
      break;
    case tag("RIN "):
      citation_.retracted = true;
      break;
    case tag("LID "):
    case tag("AID "):  // An id, and then its kind in square brackets. A long one is wrapped.
      if (value_.ends_with("[doi]") && citation_.doi.empty()) {
        std::erase(value_, ' ');
        citation_.doi = value_.substr(0, value_.rfind('['));
      }
      break;
    case tag("SO  "):
      has_source_ = true;
      break;
  }
  value_.clear();
}

void MedlineParser::end_record(std::vector<Citation>& citations) {
  if (citation_.other_abstract.empty()) citation_.other_abstract = other_abstract_;
  other_abstract_.clear();
  citations.push_back(std::exchange(citation_, {}));
  previous_had_source_ = std::exchange(has_source_, false);
  is_book_ = false;
}

}  // namespace gofast::pubmed
