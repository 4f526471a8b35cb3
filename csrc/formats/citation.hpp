// A record of PubMed, as its XML and its MEDLINE text both give it.
#pragma once

#include <charconv>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace gofast::pubmed {

struct Heading {
  std::string code;  // The descriptor's UI, or its name where the format has no UI.
  bool major = false, automatic = false;
};

struct Citation {
  int32_t pmid = 0, version = 1;
  bool deleted = false;    // From DeleteCitation: only the PMID and version are set.
  bool automated = false;  // A machine indexed it, whether or not a person then reviewed that.
  bool retracted = false;
  std::string title, abstract, journal, doi;
  std::string other_title,
      other_abstract;  // The book's or the untranslated title; an English abstract by others.
  std::string date;    // As in MEDLINE text: "1979 Jun 5", "1998 Dec-1999 Jan".
  std::vector<Heading> headings;
  std::vector<std::string> chemicals;

  const std::string& best_title() const {
    return (title.empty() || title == "[Not Available].") && !other_title.empty() ? other_title : title;
  }
  const std::string& best_abstract() const { return abstract.empty() ? other_abstract : abstract; }

  // A descriptor may be repeated for each of its qualifiers, one after the other.
  void add(Heading heading) {
    if (!headings.empty() && headings.back().code == heading.code) {
      headings.back().major |= heading.major;
    } else if (!heading.code.empty()) {
      headings.push_back(std::move(heading));
    }
  }
};

struct ParseError : std::runtime_error {
  ParseError(size_t line, const std::string& problem) : std::runtime_error(problem), line(line) {}
  static ParseError too_long(size_t line, size_t limit) {
    return {line, "a record is longer than the limit of " + std::to_string(limit >> 20) + " MB"};
  }
  size_t line;
};

constexpr char kBadPmid[] = "a PMID must be a number of up to nine digits";

// A PMID or a version, or 0 if the text is not a positive number of up to nine digits.
inline int32_t number(std::string_view text) {
  int32_t value = 0;
  const char* end = text.data() + text.size();
  return text.size() < 10 && std::from_chars(text.data(), end, value).ptr == end && value > 0 ? value : 0;
}

}  // namespace gofast::pubmed
