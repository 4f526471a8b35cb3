#include "svmlight/lines.hpp"

namespace gofast::svmlight {

std::optional<Line> Lines::next() {
  constexpr size_t kLongestLine = size_t{256} << 20;
  size_t end = buffer_.find('\n', start_);
  while (end == buffer_.npos) {
    if (ended_) return std::nullopt;
    buffer_.erase(0, start_);
    start_ = 0;
    const size_t searched = buffer_.size() - Line::kPadding;
    buffer_.resize(searched);
    if (searched > kLongestLine) throw ParseError(number_ + 1, "the line is longer than the limit of 256 MB");
    ended_ = !source_(buffer_);
    if (ended_ && searched > 0) buffer_ += '\n';
    buffer_.append(Line::kPadding, 0);
    end = buffer_.find('\n', searched);
  }
  std::string_view text(buffer_.data() + start_, end - start_);
  start_ = end + 1;
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);  // On any line: files get concatenated.
  return Line(text, ++number_);
}

}  // namespace gofast::svmlight
