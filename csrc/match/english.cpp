#include "match/english.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

#include "match/spelling.hpp"
#include "text/word_table.hpp"

namespace gofast::match {
namespace {

using Rewrite = std::pair<std::string_view, std::string_view>;

// clang-format off
constexpr std::string_view kFunctionWords[] = {
    "a", "about", "after", "against", "all", "also", "although", "am", "among", "an", "and", "any", "are", "as",
    "at", "be", "because", "been", "before", "being", "between", "both", "but", "by", "can", "could", "did",
    "do", "does", "during", "each", "either", "for", "from", "had", "has", "have", "he", "her", "here", "his",
    "how", "however", "i", "if", "in", "into", "is", "it", "its", "may", "might", "must", "neither", "no", "nor",
    "not", "of", "on", "onto", "or", "our", "she", "should", "so", "such", "than", "that", "the", "their",
    "them", "then", "there", "these", "they", "this", "those", "through", "thus", "to", "upon", "us", "via",
    "was", "we", "were", "what", "when", "where", "whereas", "whether", "which", "while", "who", "whose", "will",
    "with", "within", "without", "would"};

// The Greek letters from U+03B1 on. Sigma comes twice, because it has a final form.
constexpr std::string_view kGreek[] = {
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu", "nu",
    "xi", "omicron", "pi", "rho", "sigma", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega"};

// The names that are looked for inside a word. The others are part of too many ordinary words.
constexpr std::string_view kEmbeddedGreek[] = {
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "theta", "kappa", "lambda", "sigma", "omega"};

constexpr Rewrite kBritishParts[] = {
    {"ae", "e"}, {"oe", "e"}, {"sulph", "sulf"}, {"leuco", "leuko"}, {"isation", "ization"}, {"our", "or"}};
constexpr Rewrite kBritishEndings[] = {
    {"ise", "ize"}, {"ised", "ized"}, {"ising", "izing"}, {"iser", "izer"}, {"ysed", "yzed"}, {"ysing", "yzing"},
    {"tre", "ter"}, {"bre", "ber"}, {"ogue", "og"}, {"gramme", "gram"}, {"elling", "eling"}, {"elled", "eled"},
    {"alling", "aling"}, {"ageing", "aging"}, {"fence", "fense"}, {"aluminium", "aluminum"}};

constexpr Rewrite kIrregularPlurals[] = {
    {"mice", "mouse"}, {"lice", "louse"}, {"feet", "foot"}, {"teeth", "tooth"}, {"geese", "goose"}, {"men", "man"},
    {"women", "woman"}, {"children", "child"}, {"calves", "calf"}, {"leaves", "leaf"}, {"sera", "serum"},
    {"ova", "ovum"}, {"loci", "locus"}, {"foci", "focus"}, {"pili", "pilus"}, {"axes", "axis"}};
constexpr Rewrite kClassicalPlurals[] = {
    {"i", "us"}, {"a", "um"}, {"a", "on"}, {"ae", "a"}, {"ices", "ex"}, {"ices", "ix"}, {"mata", "ma"},
    {"ses", "sis"}};

// Suffix rules that turn a verb or an adjective into its noun.
constexpr Rewrite kDerivations[] = {
    {"ate", "ation"}, {"ates", "ation"}, {"ated", "ation"}, {"ating", "ation"}, {"atory", "ation"},
    {"ize", "ization"}, {"izes", "ization"}, {"ized", "ization"}, {"izing", "ization"},
    {"ised", "ization"}, {"ising", "ization"}, {"ified", "ification"}, {"ifying", "ification"},
    {"ted", "tion"}, {"ting", "tion"}, {"tive", "tion"}, {"tory", "tion"}, {"ete", "etion"}, {"etes", "etion"},
    {"sed", "sion"}, {"sing", "sion"}, {"sive", "sion"}, {"ed", "ation"}, {"ed", "ing"},
    {"tic", "sis"}, {"tic", "sia"}, {"ic", "ia"}, {"ic", "y"}, {"ic", ""}, {"ic", "e"}, {"ic", "ism"},
    {"ic", "ics"}, {"ic", "is"}, {"ic", "us"}, {"ptic", "pse"}, {"ical", "y"}, {"ically", "y"},
    {"al", ""}, {"al", "e"}, {"al", "a"}, {"al", "um"}, {"al", "us"}, {"drial", "drion"}, {"al", "is"}, {"ial", "y"},
    {"ar", "us"}, {"ar", "um"}, {"ar", "a"}, {"ar", "e"}, {"ular", "le"}, {"ary", "a"}, {"ine", "us"},
    {"ian", "y"}, {"ant", "ancy"}, {"ent", "ency"}};

// The beginnings of words that seldom mean their noun: what is "suggested" is not about Suggestion.
constexpr std::string_view kUnderived[] = {
    "observ", "associat", "suggest", "identif", "mediat", "exhibit", "collect", "classif", "document", "account",
    "publish", "natural", "physical", "medial", "radial", "thermal", "practical", "general", "efficient",
    "kinetic", "antibiotic", "ventricular", "locat", "localiz", "localis", "consider", "reported", "record",
    "formed", "present", "synthetic", "organic", "organiz", "attend", "impress", "project",
    "missed", "missing", "formal", "popular", "mental", "personal", "memorial", "inventory", "comprehensive",
    "automatic", "systematic", "aggressive", "emergent", "oriented", "inhibitory", "lactate", "sulfate", "sulphate",
    "nitrate", "carbonate"};

// Nouns that the rules would reach from the forms of another: "synaptic" is about a synapse, "hypoxic" about hypoxia.
constexpr std::string_view kFalseFriends[] = {"synapsis", "hypoxis"};

constexpr Rewrite kContrasts[] = {
    {"micro", "macro"}, {"ante", "anti"}, {"affer", "effer"}, {"abduct", "adduct"}, {"ase", "ose"}, {"ate", "ite"},
    {"ate", "ase"}, {"ide", "ine"}, {"ide", "ite"}, {"ane", "ene"}, {"ene", "yne"}, {"ene", "one"}, {"ane", "one"},
    {"ine", "one"}, {"ol", "al"}, {"er", "ee"}, {"blast", "clast"}, {"troph", "trop"}, {"ileu", "iliu"},
    {"phag", "phas"}, {"ethyl", "methyl"}, {"plement", "pliment"}, {"ing", "in"}, {"transect", "transfect"},
    {"inflect", "infect"}, {"otomy", "ostomy"}, {"yl", "ol"}, {"amid", "amin"}, {"hemi", "hemo"}, {"rear", "bear"},
    {"de", "re"}, {"de", "di"}, {"ecto", "ento"}, {"ferri", "ferro"}, {"tonic", "toxic"}, {"cytic", "lytic"},
    {"ureter", "urethr"}, {"infect", "inject"}, {"sim", "stim"}, {"side", "tide"}, {"top", "typ"}, {"top", "trop"},
    {"in", "ion"}, {"ino", "iono"}, {"strict", "struct"}, {"firm", "form"}, {"vict", "vect"}, {"formul", "formyl"},
    {"amin", "lamin"}, {"genesis", "genosis"}};

// Words of an English dictionary or of MEDLINE that are one edit from a word of GO or MeSH, and mean something else.
constexpr Rewrite kLookalikes[] = {
    {"acclamation", "acclimation"}, {"adamantine", "adamantane"}, {"anthracnos", "anthracos"}, {"bearberry", "barberry"},
    {"blepharoplasty", "blepharoplast"}, {"brachyury", "brachyura"}, {"californica", "california"},
    {"cancroid", "chancroid"}, {"cariogen", "cardiogen"}, {"cognation", "cognition"}, {"communiz", "communic"},
    {"complexion", "complexon"}, {"conjunctive", "conjunctiva"}, {"connexion", "connexon"}, {"corrasion", "corrosion"},
    {"crenat", "cremat"}, {"cytotax", "cytotox"}, {"defection", "defecation"}, {"dentation", "dentition"},
    {"deprecat", "depreciat"}, {"deuterostom", "deuterosom"}, {"diaphorese", "diaphorase"}, {"eduction", "education"},
    {"endotheci", "endotheli"}, {"epididymidis", "epididymitis"}, {"ethiolog", "etholog"}, {"floresc", "fluoresc"},
    {"fluorinat", "fluoridat"}, {"frication", "friction"}, {"gamboling", "gambling"}, {"geminat", "germinat"},
    {"habitation", "habituation"}, {"hardiness", "hardness"}, {"heliotropism", "heliotropium"},
    {"hydropen", "hydropon"}, {"hypodermics", "hypodermis"}, {"hypophase", "hypophyse"}, {"infract", "infarct"},
    {"intercept", "interocept"}, {"lability", "liability"}, {"lase", "lyse"}, {"lysin", "lysis"},
    {"marasmus", "marasmius"}, {"metaphase", "metaphyse"}, {"metaphysis", "metaphysics"},
    {"overheat", "overeat"}, {"personalty", "personality"}, {"phonograph", "photograph"}, {"phosphon", "phosphin"},
    {"phytogeo", "phylogeo"}, {"plasty", "plasmy"}, {"pornograph", "portograph"}, {"premeditat", "premedicat"},
    {"proptos", "pyroptos"}, {"provab", "probab"}, {"salvation", "salivation"}, {"silyl", "sialyl"},
    {"somatolog", "stomatolog"}, {"tolidin", "toluidin"}, {"verbaliz", "vernaliz"}};
// clang-format on

// From this length on, changing or adding any letter seldom gives another word, as it does in "estimation"
// and "depletion".
constexpr size_t kFewNeighbours = 11;

constexpr size_t kLongestWord = 100;  // A longer one is a sequence or a formula.

bool sound_alike(char first, char second) {
  constexpr std::string_view kGroups[] = {"aeiouy", "csz", "ck", "fv", "mn"};
  return std::ranges::any_of(kGroups, [&](std::string_view group) {
    return group.find(first) != group.npos && group.find(second) != group.npos;
  });
}

// Whether this is a vowel, an h or a doubled letter, which are the letters that writers often get wrong.
bool is_easily_dropped(std::string_view word, size_t at) {
  return sound_alike(word[at], 'a') || word[at] == 'h' || word[at] == word[at - 1];
}

// Trying every rule on every new word would be a third of the matcher's work. This filter gives, as a bit
// mask, the rules that agree with a word in its first two letters, or in its last two.
class RuleFilter {
 public:
  template <class Rules>
  constexpr RuleFilter(const Rules& rules, bool from_end, int side = 0) : from_end_(from_end) {
    static_assert(sizeof rules / sizeof *rules <= 64);
    for (uint64_t bit = 1; const auto& rule : rules) {
      const std::string_view letters = side_of(rule, side);
      for (size_t i = 0; i < 2; i++) {
        for (size_t letter = 0; letter < 32; letter++) {
          if (i >= letters.size() || letter == letter_of(letters, i)) masks_[i][letter] |= bit;
        }
      }
      bit <<= 1;
    }
  }

  // Calls `visit` with each such rule's number, in order. The word has two bytes or more.
  template <class Visit>
  void for_each(std::string_view word, Visit visit) const {
    for (uint64_t mask = masks_[0][letter_of(word, 0)] & masks_[1][letter_of(word, 1)]; mask;
         mask &= mask - 1) {
      visit(std::countr_zero(mask));
    }
  }

 private:
  static constexpr std::string_view side_of(std::string_view rule, int) { return rule; }
  static constexpr std::string_view side_of(const Rewrite& rule, int side) {
    return side ? rule.second : rule.first;
  }
  constexpr size_t letter_of(std::string_view word, size_t i) const {
    return word[from_end_ ? word.size() - 1 - i : i] & 31;
  }

  bool from_end_;
  uint64_t masks_[2][32] = {};
};

constexpr RuleFilter kGreekStarts(kEmbeddedGreek, false), kBritishStarts(kBritishParts, false),
    kBritishEnds(kBritishEndings, true), kDerivedEnds(kDerivations, true),
    kUnderivedStarts(kUnderived, false);
constexpr RuleFilter kIrregularEnds[] = {{kIrregularPlurals, true, 0}, {kIrregularPlurals, true, 1}};
constexpr RuleFilter kClassicalEnds[] = {{kClassicalPlurals, true, 0}, {kClassicalPlurals, true, 1}};

// The name of the Greek letter that the text starts with, if any, and the bytes that it takes there.
std::pair<std::string_view, size_t> greek_at(std::string_view text) {
  if (text.size() < 2) return {};
  if (text[0] == '\xCE' || text[0] == '\xCF') {
    const size_t letter = ((text[0] & 0x1F) << 6 | (text[1] & 0x3F)) - 0x3B1;
    if (letter < std::size(kGreek)) return {kGreek[letter], 2};
  }
  std::string_view found;
  kGreekStarts.for_each(text, [&](int rule) {
    const std::string_view name = kEmbeddedGreek[rule];
    const auto same = [](char written, char small) { return (written | 0x20) == small; };
    if (std::ranges::equal(text.substr(0, name.size()), name, same)) found = name;
  });
  return {found, found.size()};
}

bool ends_with_any(std::string_view word, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(endings, [&](std::string_view ending) { return word.ends_with(ending); });
}

// Whether changing `from` to `to`, around position `at` of the first word, gives the second.
bool turns_into(std::string_view first, std::string_view second, size_t at, std::string_view from,
                std::string_view to) {
  for (size_t start = at - std::min(at, from.size()); start <= at; start++) {
    if (first.substr(start).starts_with(from) && second.substr(start).starts_with(to) &&
        first.substr(start + from.size()) == second.substr(start + to.size())) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool is_function_word(std::string_view word) {
  static const text::WordTable table = [] {
    text::WordTable words;
    for (const std::string_view each : kFunctionWords) words.add(each);
    return words;
  }();
  return table.find(word) != text::WordTable::kAbsent;
}

std::vector<std::string> pieces(std::string_view word) {
  std::vector<std::string> found;
  size_t start = 0;
  const auto close = [&](size_t end) {
    if (end > start) found.emplace_back(word.substr(start, end - start));
    start = end;
  };
  for (size_t i = 0; i < word.size();) {
    if (const auto [name, size] = greek_at(word.substr(i)); size) {
      close(i);
      found.emplace_back(name);
      start = i += size;
    } else {
      if (i > 0 && is_digit(word[i]) != is_digit(word[i - 1])) close(i);
      i++;
    }
  }
  close(word.size());
  return found;
}

std::string standard_form(std::string word) {
  if (word.size() < 4 || word.size() > kLongestWord || word == "news") return word;
  if (word.ends_with("ies") && word.size() > 4) {
    word.resize(word.size() - 2);
    word.back() = 'y';
  } else if (word.back() == 's' && !ends_with_any(word, {"ss", "us", "is", "ics"})) {
    word.pop_back();
  }
  if (word.size() > 4 && word.back() == 'e' &&
      ends_with_any(word, {"sse", "use", "xe", "che", "she", "oe"})) {
    word.pop_back();
  }
  if (word.size() < 5) return word;
  for (size_t at = 0; at + 2 < word.size(); at++) {  // Not at the end, where -ae is a plural.
    kBritishStarts.for_each({&word[at], 2}, [&](int rule) {
      const auto& [british, american] = kBritishParts[rule];
      // "our" is British only after a syllable, and so not in "course".
      if (word.compare(at, british.size(), british) == 0 && (at >= 3 || british != "our")) {
        word.replace(at, british.size(), american);
      }
    });
  }
  kBritishEnds.for_each(word, [&](int rule) {
    const auto& [british, american] = kBritishEndings[rule];
    if (word.ends_with(british)) word.replace(word.size() - british.size(), british.size(), american);
  });
  return word;
}

std::vector<Relative> relatives(std::string_view word) {
  std::vector<Relative> found;
  if (word.size() < 3) return found;
  const auto rewrite = [&](std::string_view from, std::string_view to, size_t shortest_stem, bool derived) {
    if (word.size() < from.size() + shortest_stem || !word.ends_with(from)) return;
    std::string guess = std::string(word.substr(0, word.size() - from.size())).append(to);
    if (std::ranges::count(kFalseFriends, guess) == 0) found.push_back({std::move(guess), derived});
  };
  for (const bool singular : {false, true}) {
    const auto turned = [&](const Rewrite& rule) {
      return singular ? Rewrite(rule.second, rule.first) : rule;
    };
    kIrregularEnds[singular].for_each(word, [&](int rule) {
      const auto [from, to] = turned(kIrregularPlurals[rule]);
      if (word == from) rewrite(from, to, 0, false);
    });
    kClassicalEnds[singular].for_each(word, [&](int rule) {
      const auto [from, to] = turned(kClassicalPlurals[rule]);
      rewrite(from, to, 4 + singular, false);
    });
  }
  bool underived = false;
  kUnderivedStarts.for_each(word, [&](int rule) { underived |= word.starts_with(kUnderived[rule]); });
  if (underived) return found;
  kDerivedEnds.for_each(word, [&](int rule) {
    const auto& [form, noun] = kDerivations[rule];
    rewrite(form, noun, noun.size() > 2 ? 3 : 4, true);
  });
  return found;
}

bool is_slip(std::string_view first, std::string_view second) {
  if (first.size() < second.size()) std::swap(first, second);
  const size_t at = std::ranges::mismatch(first, second).in1 - first.begin();
  if (at == 0 || at == first.size()) return false;
  if (first.size() > second.size()) {
    if (first.substr(at + 1) != second.substr(at)) return false;
    if (first.size() < kFewNeighbours && !is_easily_dropped(first, at)) return false;
  } else {
    const bool changed = first.substr(at + 1) == second.substr(at + 1);
    const bool swapped = !changed && first[at] == second[at + 1] && first[at + 1] == second[at] &&
                         first.substr(at + 2) == second.substr(at + 2);
    if (at < 3 || !(changed || swapped)) return false;
    if (changed && first.size() < kFewNeighbours && !sound_alike(first[at], second[at])) return false;
  }
  const auto parts_them = [&](const Rewrite& pair) {
    return turns_into(first, second, at, pair.first, pair.second) ||
           turns_into(first, second, at, pair.second, pair.first);
  };
  return std::ranges::none_of(kContrasts, parts_them) && std::ranges::none_of(kLookalikes, parts_them);
}

}  // namespace gofast::match
