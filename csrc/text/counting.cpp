#include "text/counting.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>
#include <unordered_map>

#include "text/digests.hpp"
#include "text/porter.hpp"

namespace gofast::text {
namespace {

constexpr size_t kTextsPerItem = 32, kRowsPerItem = 1024;
constexpr int32_t kAbsent = WordTable::kAbsent;

// Sets `feature` to the one that a word counts for, or returns false for a stop word.
bool analyse(const Analysis& analysis, std::string_view word, std::string& feature) {
  if (analysis.stop_words.find(word) != kAbsent) return false;
  feature = word;
  if (analysis.stem) porter_stem(feature);
  return true;
}

size_t total_length(std::span<const Text> texts) {
  size_t characters = 0;
  for (const Text& text : texts) characters += text.length;
  return characters;
}

// Sorts one row by column.
class RowSorter {
 public:
  void sort(std::span<int32_t> columns, std::span<float> values) {
    entries_.resize(columns.size());
    for (size_t i = 0; i < columns.size(); i++) {
      entries_[i] = uint64_t{static_cast<uint32_t>(columns[i])} << 32 | std::bit_cast<uint32_t>(values[i]);
    }
    std::ranges::sort(entries_);
    for (size_t i = 0; i < columns.size(); i++) {
      columns[i] = static_cast<int32_t>(entries_[i] >> 32);
      values[i] = std::bit_cast<float>(static_cast<uint32_t>(entries_[i]));
    }
  }

 private:
  std::vector<uint64_t> entries_;
};

// A direct-mapped cache from recent words to numbers. Most tokens are found here, so a word is read as two
// integers, with no branch on its length. Each word has one possible slot, and evicts whatever is there.
class WordCache {
 public:
  explicit WordCache(size_t characters)
      : slots_(std::bit_ceil(std::clamp<size_t>(characters / 16, 64, kMostSlots))) {}

  template <class Compute>
  int32_t get(std::string_view word, Compute compute) {
    if (word.size() > sizeof(Key)) return compute(word);
    Key key, mask;
    std::memcpy(&key, word.data(), sizeof key);
    std::memcpy(&mask, kOnesThenZeros + sizeof mask - word.size(), sizeof mask);
    key = {key.head & mask.head, key.tail & mask.tail};
    const uint64_t hash = (key.head ^ key.head >> 29 ^ key.tail * kOddNumber) * kOddNumber;
    Slot& slot = slots_[hash >> 48 & (slots_.size() - 1)];
    if ((slot.key.head ^ key.head) | (slot.key.tail ^ key.tail)) slot = {key, compute(word)};
    return slot.number;
  }

 private:
  struct Key {
    uint64_t head, tail;  // Never both zero, as they are in an unused slot.
  };
  struct Slot {
    Key key;
    int32_t number;
  };
  static_assert(sizeof(Key) <= Token::kReadable);
  static constexpr size_t kMostSlots = 1 << 15;
  static constexpr uint64_t kOddNumber = 0x9E3779B97F4A7C15;
  static constexpr int8_t kOnesThenZeros[2 * sizeof(Key)] = {-1, -1, -1, -1, -1, -1, -1, -1,
                                                             -1, -1, -1, -1, -1, -1, -1, -1};
  std::vector<Slot> slots_;
};

// One thread's counting. It is told about how many characters it will read.
template <class ColumnOf>
class RowCounter {
 public:
  RowCounter(const Analysis& analysis, const ColumnOf& column_of, size_t characters)
      : analysis_(analysis), column_of_(column_of), recent_(characters) {}

  void add_row(Text text, Sparse& rows) {
    const std::span<const Token> tokens = tokenizer_.split(text);
    met_.resize(tokens.size() + 1);
    size_t distinct = 0;
    for (const Token& token : tokens) {
      const int32_t tally = recent_.get(token.word, [this](std::string_view word) { return tally_of(word); });
      met_[distinct] = tally;
      distinct += tallies_[tally].count++ == 0;
    }
    for (const int32_t met : std::span(met_).first(distinct)) {
      Tally& tally = tallies_[met];
      if (tally.column != kAbsent) rows.add(tally.column, static_cast<float>(tally.count));
      tally.count = 0;
    }
    rows.end_row();
  }

 private:
  struct Tally {
    int32_t column;
    uint32_t count = 0;  // In the current text.
  };

  int32_t tally_of(std::string_view word) {
    if (!analyse(analysis_, word, feature_)) return 0;
    const size_t tally = features_.add(feature_) + 1;
    if (tally == tallies_.size()) tallies_.push_back({column_of_(feature_)});
    return static_cast<int32_t>(tally);
  }

  const Analysis& analysis_;
  const ColumnOf& column_of_;
  Tokenizer tokenizer_;
  WordCache recent_;
  WordTable features_;
  std::vector<int32_t> met_;
  std::vector<Tally> tallies_{{kAbsent}};  // One for all stop words, then one for each of features_.
  std::string feature_;
};

template <class ColumnOf>
std::vector<Sparse> count(std::span<const Text> texts, const Analysis& analysis, const ColumnOf& column_of,
                          bool sorted, const Run& run) {
  std::vector<Sparse> parts((texts.size() + kTextsPerItem - 1) / kTextsPerItem);
  run_workers(parts.size(), run, [&](WorkQueue& queue) {
    RowCounter counter(analysis, column_of, total_length(texts));
    RowSorter sorter;
    while (const auto item = queue.take()) {
      Sparse rows;
      for (size_t i = *item * kTextsPerItem; i < std::min(texts.size(), (*item + 1) * kTextsPerItem); i++) {
        const size_t start = rows.columns.size();
        counter.add_row(texts[i], rows);
        if (sorted)
          sorter.sort(std::span(rows.columns).subspan(start), std::span(rows.values).subspan(start));
      }
      parts[*item] = std::move(rows);
    }
  });
  return parts;
}

}  // namespace

Sparse count_known(std::span<const Text> texts, const Analysis& analysis, WordView features, const Run& run) {
  const auto column_of = [&](std::string_view feature) { return find_word(features, feature); };
  return stack(count(texts, analysis, column_of, true, run), features.size());
}

Sparse count_all(std::span<const Text> texts, const Analysis& analysis, WordTable& features, const Run& run) {
  // Kept apart from `features` until the batch ends, so that only a new feature takes the lock.
  WordTable fresh;
  std::mutex mutex;
  const auto column_of = [&](std::string_view feature) {
    if (const int32_t known = features.find(feature); known != kAbsent) return known;
    const std::lock_guard lock(mutex);
    return features.size() + fresh.add(feature);
  };
  std::vector<Sparse> parts = count(texts, analysis, column_of, false, run);
  for (int32_t i = 0; i < fresh.size(); i++) features.add(fresh[i]);
  return stack(std::move(parts), features.size());
}

std::vector<std::u32string> spell_features(std::span<const Text> texts, const Analysis& analysis,
                                           WordView features, std::span<const int32_t> rows,
                                           SparseView lists) {
  Tokenizer tokenizer;
  WordCache recent(total_length(texts));
  std::string feature;
  const auto column_of = [&](std::string_view word) {
    return analyse(analysis, word, feature) ? find_word(features, feature) : kAbsent;
  };
  std::unordered_map<int32_t, const Token*> firsts;  // By column, in the current text.
  std::vector<std::u32string> spelled(rows.size());
  for (size_t list = 0; list < rows.size(); list++) {
    const Text text = texts[rows[list]];
    if (list == 0 || rows[list] != rows[list - 1]) {
      firsts.clear();
      for (const Token& token : tokenizer.split(text))
        firsts.try_emplace(recent.get(token.word, column_of), &token);
    }
    for (int64_t entry = lists.starts[list]; entry < lists.starts[list + 1]; entry++) {
      const Token& token = *firsts.at(lists.columns[entry]);
      if (!spelled[list].empty()) spelled[list] += U"; ";
      for (size_t i = token.start; i < token.end; i++) spelled[list] += text[i];
    }
  }
  return spelled;
}

std::vector<int32_t> sort_features(WordTable& features, std::span<const bool> keep) {
  std::vector<int32_t> order, numbers(features.size(), kAbsent);
  for (int32_t i = 0; i < features.size(); i++) {
    if (keep[i]) order.push_back(i);
  }
  std::ranges::sort(order, {}, [&](int32_t i) { return features[i]; });
  WordTable sorted;
  for (const int32_t i : order) numbers[i] = sorted.add(features[i]);
  features = std::move(sorted);
  return numbers;
}

void renumber(std::span<int64_t> starts, std::span<int32_t> columns, std::span<float> values,
              std::span<const int32_t> numbers, const Run& run) {
  const size_t height = starts.size() - 1;
  int64_t read = 0, written = 0;
  for (size_t row = 0; row < height; row++) {
    for (; read < starts[row + 1]; read++) {
      const int32_t number = numbers[columns[read]];
      columns[written] = number;
      values[written] = values[read];
      written += number != kAbsent;
    }
    starts[row + 1] = written;
  }
  run_workers((height + kRowsPerItem - 1) / kRowsPerItem, run, [&](WorkQueue& queue) {
    RowSorter sorter;
    while (const auto item = queue.take()) {
      for (size_t row = *item * kRowsPerItem; row < std::min(height, (*item + 1) * kRowsPerItem); row++) {
        const size_t length = starts[row + 1] - starts[row];
        sorter.sort(columns.subspan(starts[row], length), values.subspan(starts[row], length));
      }
    }
  });
}

}  // namespace gofast::text
