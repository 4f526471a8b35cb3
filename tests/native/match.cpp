// The matcher on random vocabularies and texts, full of what its spelling rules look for, from several
// threads.
#include <algorithm>
#include <cstdio>
#include <random>
#include <string>

#include "match/compile.hpp"
#include "match/matcher.hpp"
#include "match/products.hpp"
#include "match/sentences.hpp"

using namespace gofast;
using namespace gofast::match;

namespace {

std::u32string phrase(std::mt19937& random, size_t parts) {
  static const std::u32string kParts[] = {U"cell",
                                          U"cells",
                                          U"of",
                                          U"A",
                                          U"CC",
                                          U"(CC)",
                                          U"kappa",
                                          U"β",
                                          U"2",
                                          U"ae",
                                          U"our",
                                          U"ies",
                                          U"al",
                                          U"phosphorylation",
                                          U"phosphorilation",
                                          U"nuclear",
                                          U"nucleus",
                                          U"METHODS:",
                                          U"胞",
                                          U"😀",
                                          U"\u0301",
                                          U"x"};
  static const std::u32string kGaps[] = {U" ",  U" ",    U" ",  U" ",   U"",  U"-",
                                         U", ", U"\n\n", U"+ ", U"(-)", U". "};
  std::u32string text;
  while (parts--)
    text += kParts[random() % std::size(kParts)] + (parts ? kGaps[random() % std::size(kGaps)] : U"");
  return text;
}

// With no room after the last character, so that reading past it is caught.
struct Strings {
  std::vector<std::vector<char32_t>> characters;
  std::vector<text::Text> texts;

  Strings(std::mt19937& random, size_t count, size_t longest) {
    while (count--) {
      const std::u32string text = phrase(random, random() % longest);
      characters.emplace_back(text.begin(), text.end());
      texts.push_back({characters.back().data(), text.size(), 4});
    }
  }
};

bool same(const Mention& a, const Mention& b) {
  return a.entry == b.entry && a.start == b.start && a.end == b.end && a.cost == b.cost && a.flags == b.flags;
}

}  // namespace

int main() {
  std::mt19937 random(1);
  size_t total = 0;
  for (int round = 0; round < 60; round++) {
    const auto coin = [&] { return random() % 4 != 0; };
    const Settings settings{coin() ? 0 : 5, 2,      coin(), coin(),          coin(),
                            coin(),         coin(), coin(), coin() ? 2 : 100};
    const Strings terms(random, round * 3, 6), texts(random, 40, 120);
    std::vector<int32_t> codes;
    for (size_t i = 0; i < terms.texts.size(); i++) codes.push_back(static_cast<int32_t>(i / 2));
    const Tables tables = compile(terms.texts, codes, settings);
    const Matcher matcher(tables.words, tables.near, tables.states, tables.endings, settings);
    const Found one = matcher.find(texts.texts, true, {1, {}}),
                many = matcher.find(texts.texts, true, {4, {}});
    bool right = one.starts == many.starts && std::ranges::equal(one.mentions, many.mentions, same);
    for (size_t text = 0; text < texts.texts.size(); text++) {
      for (int64_t i = one.starts[text]; i < one.starts[text + 1]; i++) {
        const Mention& mention = one.mentions[i];
        right &= mention.start < mention.end && mention.end <= texts.texts[text].length &&
                 mention.code == codes.at(mention.entry);
      }
    }
    right &= std::ranges::count(contradicted(texts.texts, texts.texts), 1) == 0;
    for (const auto [text, start, end] : sentences(texts.texts))
      right &= start < end && end <= texts.texts[text].length;
    if (!right) return std::printf("round %d is wrong\n", round), 1;
    total += one.mentions.size();
  }

  const Sparse rows{{0, 2, 3}, {0, 2, 2}, {1, 2, 3}, 3};
  const std::vector<int32_t> left(40, 0), right(40, 1);
  return total < 10000 || products(rows.view(), rows.view(), left, right) != std::vector<float>(40, 6);
}
