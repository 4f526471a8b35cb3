// A cursor over part of a UTF-8 XML document, for readers that want a few elements out of very many.
//
// It copies only the text that is asked for, checks that every element is closed by its own name, and knows
// no entities but XML's five, so it can load nothing. General XML goes to libxml2, which is ten times slower.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace gofast::xml {

// Bytes past the end of the input that must be readable, and zero.
constexpr size_t kPadding = 32;
constexpr int kMaxDepth = 256;

// The input ended before the thing being read did. Read it again when there is more.
struct Incomplete {};

struct Malformed : std::runtime_error {
  Malformed(const char* where, const std::string& problem) : std::runtime_error(problem), where(where) {}
  const char* where;
};

// A start tag.
struct Element {
  std::string_view name, attributes;
  bool empty = false;  // Written as <name/>.
  int depth = 0;

  // The value as written, or "" if there is none.
  std::string_view attribute(std::string_view wanted) const;
};

// An attribute's value as text: references replaced, and whitespace as in Cursor::text.
std::string decoded(std::string_view value);

size_t count_lines(const char* at, const char* end);

// Each element that next_child gives must be passed to skip or text, or have its own children read to the
// end.
class Cursor {
 public:
  explicit Cursor(std::string_view input) : at_(input.data()), end_(input.data() + input.size()) {}

  const char* position() const { return at_; }

  // Moves into the next child of `parent`, or else past the parent's end tag.
  std::optional<Element> next_child(const Element& parent);
  void skip(const Element& element);
  // All the text within the element, trimmed, with each run of whitespace made one space.
  std::string text(const Element& element);

 private:
  template <bool kKeepText>
  bool advance(const Element& parent, Element& child, std::string* text);
  void append_text(const Element& element, std::string& text);
  void read_start_tag(Element& element);
  void read_end_tag(const Element& element);
  void read_unusual_end_tag(const Element& element);
  void read_markup(std::string* text);
  std::string_view read_until(std::string_view ending);

  const char* at_;
  const char* const end_;
};

}  // namespace gofast::xml
