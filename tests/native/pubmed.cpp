// The parsers of PubMed's XML and MEDLINE text on every cut of a file, and on thousands of damaged copies.
#include "formats/pubmed.hpp"

#include <cstdio>
#include <random>

#include "formats/medline.hpp"

using namespace gofast;

namespace {

const std::string kFile = R"(<?xml version="1.0"?>
<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD" "pubmed.dtd">
<PubmedArticleSet><!-- <PubmedArticle> -->
<PubmedArticle><MedlineCitation Owner='a>b'><PMID Version="2">7</PMID><Article>
<Journal><JournalIssue><PubDate><Year>1979</Year><Month>Jun</Month></PubDate></JournalIssue></Journal>
<ArticleTitle>Ca<sup>2+</sup>  &amp; &#x3b2;<![CDATA[ <&> ]]></ArticleTitle >
<Abstract><AbstractText Label="A &amp; B">One.</AbstractText><AbstractText/></Abstract></Article>
<MeshHeadingList><MeshHeading><DescriptorName UI = "D1">A</DescriptorName>
<QualifierName MajorTopicYN="Y">b</QualifierName></MeshHeading></MeshHeadingList></MedlineCitation></PubmedArticle>
<DeleteCitation><PMID>8</PMID></DeleteCitation>
</PubmedArticleSet>)";

const std::string kMedline =
    "PMID- 7\nDP  - 1979\nTI  - One\n      two\nRN  - 0 (A)\nMH  - Liver/drug\n      effects/*x\nOAB - B\nSO "
    " - C\n";

std::string damage(std::string file, std::mt19937& random) {
  constexpr char kHarmful[] = "<>/&;#\"'![]?-=*() \n\0\xff";
  for (int edits = 1 + random() % 3; edits; edits--) {
    file.replace(random() % file.size(), random() % 3, 1, kHarmful[random() % (sizeof kHarmful - 1)]);
  }
  return file;
}

// The citations in a few words, or "refused".
template <class Parser = pubmed::XmlParser>
std::string parse(std::string_view file, size_t block_size, Parser parser = {1 << 20, false}) {
  std::string found;
  try {
    for (bool more = true; more; file.remove_prefix(std::min(block_size, file.size()))) {
      more = !file.empty();
      for (const auto& citation : parser.feed(file.substr(0, block_size))) {
        found += std::to_string(citation.pmid) + "|" + citation.title + "|" + citation.abstract + "|" +
                 citation.date;
        for (const auto& heading : citation.headings)
          found += "|" + heading.code + (heading.major ? "*" : "");
        found += citation.deleted ? " deleted" : "\n";
      }
    }
  } catch (const pubmed::ParseError&) {
    return "refused";
  }
  return found;
}

int failures = 0;

void expect(const std::string& found, const std::string& expected, const char* what, size_t number) {
  if (found == expected) return;
  std::printf("%s %zu: expected %s, found %s\n", what, number, expected.c_str(), found.c_str());
  failures++;
}

}  // namespace

int main() {
  for (size_t size = 1; size <= kFile.size(); size++) {
    expect(parse(kFile, size), "7|Ca2+ & β <&>|A & B: One.|1979 Jun|D1*\n8||| deleted", "blocks of", size);
  }
  for (size_t end = kFile.find("<PubmedArticleSet") + 1; end < kFile.size(); end++) {
    expect(parse(kFile.substr(0, end), 64), "refused", "cut at", end);
  }
  const pubmed::MedlineParser medline(1 << 20);
  for (size_t size = 1; size <= kMedline.size(); size++) {
    expect(parse(kMedline, size, medline), "7|One two||1979|Liver*\n", "MEDLINE text in blocks of", size);
  }
  std::mt19937 random(1);
  for (size_t trial = 0; trial < 5000; trial++) {
    parse(damage(kMedline + kMedline, random), 1000, medline);  // The sanitizers judge this one.
    const std::string damaged = damage(kFile, random);
    expect(parse(damaged, 1 + random() % 99), parse(damaged, damaged.size()), "damaged copy", trial);
  }
  return failures != 0;
}
