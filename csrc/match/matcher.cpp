#include "match/matcher.hpp"

#include "match/scanner.hpp"

namespace gofast::match {

Matcher::Matcher(std::string_view words, std::span<const NearSlot> near, std::span<const State> states,
                 std::span<const Ending> endings, const Settings& settings)
    : lexicon_(text::WordTable::from_lines(words), near, settings),
      automaton_(states, endings),
      settings_(settings) {}

Matcher::~Matcher() {
  for (auto& place : idle_) delete place.load();
}

std::unique_ptr<Scanner> Matcher::borrow_scanner() const {
  for (auto& place : idle_) {
    if (Scanner* scanner = place.exchange(nullptr)) return std::unique_ptr<Scanner>(scanner);
  }
  return std::make_unique<Scanner>(lexicon_, automaton_, settings_);
}

void Matcher::return_scanner(std::unique_ptr<Scanner> scanner) const {
  for (auto& place : idle_) {
    if (Scanner* empty = nullptr; place.compare_exchange_strong(empty, scanner.get())) {
      scanner.release();
      return;
    }
  }
}

Found Matcher::find(std::span<const text::Text> texts, bool keep_overruled, const Run& run) const {
  std::vector<std::vector<Mention>> each(texts.size());
  run_workers(texts.size(), run, [&](WorkQueue& queue) {
    auto scanner = borrow_scanner();
    while (const auto item = queue.take()) {
      const auto mentions = scanner->scan(texts[*item], keep_overruled);
      each[*item].assign(mentions.begin(), mentions.end());
      queue.finish();
      if (scanner->is_oversized()) scanner = std::make_unique<Scanner>(lexicon_, automaton_, settings_);
    }
    return_scanner(std::move(scanner));
  });
  Found found;
  for (const auto& mentions : each) found.starts.push_back(found.starts.back() + std::ssize(mentions));
  found.mentions.reserve(found.starts.back());
  for (auto& mentions : each) {
    found.mentions.insert(found.mentions.end(), mentions.begin(), mentions.end());
    mentions = std::vector<Mention>();
  }
  return found;
}

}  // namespace gofast::match
