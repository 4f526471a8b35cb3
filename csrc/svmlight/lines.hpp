// Reads a stream one line at a time, in memory that follows the longest line.
#pragma once

#include <functional>

#include "svmlight/line.hpp"

namespace gofast::svmlight {

// Appends the stream's next block, cut anywhere, to a buffer. Returns false at the end.
using Source = std::function<bool(std::string&)>;

class Lines {
 public:
  explicit Lines(Source source) : source_(std::move(source)) {}

  // The next line, valid until the next call. A byte-order mark is skipped; a last newline is not needed.
  std::optional<Line> next();

 private:
  Source source_;
  std::string buffer_ = std::string(Line::kPadding, 0);  // The padding always ends it.
  size_t start_ = 0;                                     // Of the unread bytes.
  int64_t number_ = 0;
  bool ended_ = false;
};

}  // namespace gofast::svmlight
