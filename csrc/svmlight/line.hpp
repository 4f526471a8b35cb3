// The grammar that example, model and matrix files share: blank-separated numbers and id:value pairs, then
// perhaps a # and a comment.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "common/sparse.hpp"

namespace gofast::svmlight {

// The message is printable ASCII, whatever the file held.
struct ParseError : std::runtime_error {
  ParseError(int64_t line, const std::string& problem) : std::runtime_error(problem), line(line) {}
  int64_t line;  // From 1, or 0 for the file as a whole.
};

constexpr int32_t kHighestId = std::numeric_limits<int32_t>::max() - 2;

// Removes the rows but keeps their memory, for a reader that needs only one at a time.
inline void clear(Sparse& rows) {
  rows.starts.resize(1);
  rows.columns.clear();
  rows.values.clear();
}

// A cursor over one line. Each take_ method passes what it took and the blanks after it; when it finds
// something else it stays where it was.
class Line {
 public:
  static constexpr size_t kPadding = 8;

  // In memory, a newline and kPadding more bytes must follow `text`. So no scan needs to check for the end.
  Line(std::string_view text, int64_t number) : text_(text), number_(number), at_(text.data()) {
    skip_blanks();
  }

  std::string_view text() const { return text_; }
  // Whether nothing is left but, perhaps, a comment.
  bool done() const { return *at_ == '\n' || *at_ == '#'; }
  // What follows the #, once done.
  std::string_view comment() const;
  // The characters up to the next blank.
  std::string_view word() const;

  bool take(std::string_view prefix);
  // A finite decimal number that ends at a blank, at the end, or at `separator`.
  std::optional<double> take_number(char separator = ' ');
  std::optional<int64_t> take_integer(char separator = ' ');
  // Adds id:value pairs to the open row of `rows` up to the first word that is no pair, and widens `rows` to
  // hold them. Returns whether each id was above the one before it in that row.
  bool take_pairs(Sparse& rows);

  [[noreturn]] void fail(const std::string& problem) const;
  // Fails with "expected WHAT, found 'the next word'".
  [[noreturn]] void expected(const std::string& what) const;

 private:
  void skip_blanks();

  std::string_view text_;
  int64_t number_;
  const char* at_;
};

}  // namespace gofast::svmlight
