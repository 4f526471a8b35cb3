#include "formats/pubmed.hpp"

#include <algorithm>

namespace gofast::pubmed {
namespace {

using xml::count_lines;
using xml::Element;

constexpr std::string_view kSet = "PubmedArticleSet";

void join(std::string& text, std::string more) {
  if (text.empty()) {
    text = std::move(more);
  } else if (!more.empty()) {
    text.append(" ").append(more);
  }
}

// Comments may follow the last element.
bool starts_an_element(std::string_view text) {
  const size_t tag = text.find('<');
  if (tag == text.npos) return false;
  return !text.substr(tag).starts_with("<!--") || text.rfind("-->") + 3 <= text.rfind('<');
}

// Reads one record. Every path is exact, because references and comments hold other papers' PMIDs and titles.
class RecordReader {
 public:
  RecordReader(xml::Cursor& cursor, bool ids_only) : cursor_(cursor), ids_only_(ids_only) {}

  Citation article(const Element& record) {
    while (const auto child = cursor_.next_child(record)) {
      if (child->name == "MedlineCitation" || child->name == "BookDocument") {
        citation(*child);
      } else if (child->name == "PubmedData" && !ids_only_ && citation_.doi.empty()) {
        each(*child, "ArticleIdList", [&](const Element& ids) { article_ids(ids); });
      } else {
        cursor_.skip(*child);
      }
    }
    if (!citation_.pmid) throw xml::Malformed(record.name.data(), "the record has no PMID");
    return std::move(citation_);
  }

  std::vector<Citation> deletions(const Element& record) {
    std::vector<Citation> deleted;
    citation_.deleted = true;
    each(record, "PMID", [&](const Element& element) {
      pmid(element);
      deleted.push_back(citation_);
    });
    return deleted;
  }

 private:
  // Passes the children of one name to `read`, and skips the others.
  template <class Read>
  void each(const Element& parent, std::string_view name, Read read) {
    while (const auto child = cursor_.next_child(parent)) {
      child->name == name ? read(*child) : cursor_.skip(*child);
    }
  }

  void pmid(const Element& element) {
    citation_.version = std::max(1, number(element.attribute("Version")));
    citation_.pmid = number(cursor_.text(element));
    if (!citation_.pmid) throw xml::Malformed(element.name.data(), kBadPmid);
  }

  void citation(const Element& element) {
    const std::string_view method = element.attribute("IndexingMethod");
    citation_.automated = method == "Automated" || method == "Curated";
    while (const auto child = cursor_.next_child(element)) {
      const std::string_view name = child->name;
      if (name == "PMID") {
        pmid(*child);
      } else if (ids_only_) {
        cursor_.skip(*child);
      } else if (name == "Article" || name == "Book") {
        while (const auto part = cursor_.next_child(*child)) publication_part(*part);
      } else if (name == "ArticleIdList") {
        article_ids(*child);
      } else if (name == "MedlineJournalInfo") {
        each(*child, "MedlineTA", [&](const Element& title) { citation_.journal = cursor_.text(title); });
      } else if (name == "MeshHeadingList") {
        each(*child, "MeshHeading", [&](const Element& item) { heading(item); });
      } else if (name == "ChemicalList") {
        each(*child, "Chemical", [&](const Element& item) {
          each(item, "NameOfSubstance",
               [&](const Element& substance) { citation_.chemicals.push_back(cursor_.text(substance)); });
        });
      } else if (name == "CommentsCorrectionsList") {
        each(*child, "CommentsCorrections", [&](const Element& item) {
          citation_.retracted |= item.attribute("RefType") == "RetractionIn";
          cursor_.skip(item);
        });
      } else if (name == "OtherAbstract" && citation_.other_abstract.empty() && is_english(*child)) {
        citation_.other_abstract = sections(*child);
      } else {
        publication_part(*child);  // A book's title and abstract stand at this level.
      }
    }
  }

  void publication_part(const Element& element) {
    const std::string_view name = element.name;
    if (name == "ArticleTitle") {
      citation_.title = cursor_.text(element);
    } else if (name == "BookTitle" || name == "VernacularTitle") {
      citation_.other_title = cursor_.text(element);
    } else if (name == "Abstract") {
      citation_.abstract = sections(element);
    } else if (name == "ELocationID" && element.attribute("EIdType") == "doi" &&
               element.attribute("ValidYN") != "N") {
      citation_.doi = cursor_.text(element);
    } else if (name == "Journal") {
      journal(element);
    } else if (name == "PubDate") {
      date(element);
    } else if (name == "PublicationTypeList") {
      each(element, "PublicationType", [&](const Element& type) {
        citation_.retracted |= type.attribute("UI") == "D016441";  // Retracted Publication
        cursor_.skip(type);
      });
    } else {
      cursor_.skip(element);
    }
  }

  void article_ids(const Element& ids) {
    each(ids, "ArticleId", [&](const Element& id) {
      if (id.attribute("IdType") == "doi") {
        citation_.doi = cursor_.text(id);
      } else {
        cursor_.skip(id);
      }
    });
  }

  void journal(const Element& element) {
    while (const auto child = cursor_.next_child(element)) {
      if (child->name == "JournalIssue") {
        each(*child, "PubDate", [&](const Element& published) { date(published); });
      } else if (child->name == "ISOAbbreviation" && citation_.journal.empty()) {
        citation_.journal = cursor_.text(*child);
      } else {
        cursor_.skip(*child);
      }
    }
  }

  void date(const Element& element) {
    while (const auto part = cursor_.next_child(element)) join(citation_.date, cursor_.text(*part));
  }

  // As MEDLINE's text and PubMed's other exports have it: "METHODS: We ... RESULTS: The ...".
  std::string sections(const Element& abstract) {
    std::string text;
    each(abstract, "AbstractText", [&](const Element& section) {
      const std::string label = xml::decoded(section.attribute("Label"));
      if (!label.empty() && label != "UNLABELLED") join(text, label + ":");
      join(text, cursor_.text(section));
    });
    return text;
  }

  void heading(const Element& element) {
    Heading found;
    while (const auto child = cursor_.next_child(element)) {
      found.major = found.major || child->attribute("MajorTopicYN") == "Y";
      if (child->name == "DescriptorName") {
        found.code = child->attribute("UI");
        found.automatic = child->attribute("AutoHM") == "Y";
        if (found.code.empty()) {
          found.code = cursor_.text(*child);
          continue;
        }
      }
      cursor_.skip(*child);
    }
    citation_.add(std::move(found));
  }

  static bool is_english(const Element& abstract) {
    const std::string_view language = abstract.attribute("Language");
    return language.empty() || language == "eng";
  }

  xml::Cursor& cursor_;
  const bool ids_only_;
  Citation citation_;
};

}  // namespace

// Reads a record, or the start or end of a set. It changes nothing unless it gets to the end of that.
void XmlParser::read_next(xml::Cursor& cursor, std::vector<Citation>& citations) {
  const Element parent{.name = within_set_ ? kSet : "?xml", .attributes = {}, .depth = within_set_};
  const auto element = cursor.next_child(parent);
  if (!element) {
    within_set_ = false;
  } else if (element->name == kSet && !within_set_) {
    within_set_ = !element->empty;
  } else if (element->name == "PubmedArticle" || element->name == "PubmedBookArticle") {
    citations.push_back(RecordReader(cursor, ids_only_).article(*element));
  } else if (element->name == "DeleteCitation" || element->name == "DeleteDocument") {
    const auto deleted = RecordReader(cursor, ids_only_).deletions(*element);
    citations.insert(citations.end(), deleted.begin(), deleted.end());
  } else {
    const std::string name(element->name.substr(0, 40));
    throw xml::Malformed(element->name.data(), "expected a PubMed record, found <" + name + ">");
  }
}

std::vector<Citation> XmlParser::feed(std::string_view block) {
  std::vector<Citation> citations;
  pending_ += block;
  const size_t size = pending_.size();
  if (!block.empty() && size < std::min(retry_size_, record_limit_)) return citations;

  pending_.append(xml::kPadding, '\0');
  const char *start = pending_.data(), *done = start;
  try {
    for (xml::Cursor cursor({start, size});; done = cursor.position()) read_next(cursor, citations);
  } catch (const xml::Incomplete&) {
  } catch (const xml::Malformed& error) {
    throw ParseError(line_ + count_lines(start, error.where), std::string("bad XML: ") + error.what());
  }
  line_ += count_lines(start, done);
  pending_.resize(size);
  pending_.erase(0, done - start);
  retry_size_ = 2 * pending_.size();

  if (pending_.size() > record_limit_) throw ParseError::too_long(line_, record_limit_);
  if (block.empty() && (within_set_ || starts_an_element(pending_))) {
    const size_t last_line = line_ + count_lines(pending_.data(), pending_.data() + pending_.size());
    throw ParseError(last_line, "the XML is cut off: download or copy it again");
  }
  return citations;
}

}  // namespace gofast::pubmed
