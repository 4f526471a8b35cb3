#include "formats/xml.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <utility>

namespace gofast::xml {
namespace {

constexpr std::string_view kSpaces = " \t\r\n";
constexpr size_t kShownLength = 40;  // Of a name that a message quotes.

using Bytes = unsigned char __attribute__((vector_size(16)));

Bytes load(const char* at) {
  Bytes bytes;
  std::memcpy(&bytes, at, sizeof bytes);
  return bytes;
}

// The first byte at or after `at` that `wanted` marks, or a place at or past `end`. Tags and the gaps between
// them are so short that a call to memchr would cost more than the search.
template <class Test>
inline const char* find(const char* at, const char* end, Test wanted) {
  static_assert(std::endian::native == std::endian::little);
  for (; at < end; at += sizeof(Bytes)) {
    const auto marks = wanted(load(at));
#ifdef __SSE2__
    using Chars = char __attribute__((vector_size(16)));
    if (const unsigned bits = __builtin_ia32_pmovmskb128(Chars(marks))) return at + std::countr_zero(bits);
#else
    uint64_t halves[2];
    std::memcpy(halves, &marks, sizeof halves);
    if (halves[0]) return at + std::countr_zero(halves[0]) / 8;
    if (halves[1]) return at + 8 + std::countr_zero(halves[1]) / 8;
#endif
  }
  return at;
}

bool is_space(char c) { return static_cast<unsigned char>(c) <= ' '; }

[[gnu::cold]] std::string shown(std::string_view name) { return std::string(name.substr(0, kShownLength)); }

void append_space(std::string& text) {
  if (!text.empty() && text.back() != ' ') text += ' ';
}

void append_character(uint32_t code, std::string& text) {
  if (code <= ' ') return append_space(text);
  const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  constexpr unsigned char kLeads[] = {0, 0xC0, 0xE0, 0xF0};
  text += static_cast<char>(kLeads[more] | code >> 6 * more);
  for (int left = more - 1; left >= 0; left--) text += static_cast<char>(0x80 | (code >> 6 * left & 0x3F));
}

// The character that `&name;` stands for, or 0.
uint32_t referenced(std::string_view name) {
  if (name == "lt") return '<';
  if (name == "gt") return '>';
  if (name == "amp") return '&';
  if (name == "quot") return '"';
  if (name == "apos") return '\'';
  if (!name.starts_with('#')) return 0;
  const bool hexadecimal = name.starts_with("#x");
  const char* end = name.data() + name.size();
  uint32_t code = 0;
  const bool whole =
      std::from_chars(name.data() + 1 + hexadecimal, end, code, hexadecimal ? 16 : 10).ptr == end;
  return whole && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) ? code : 0;
}

// Appends [at, end) with its whitespace collapsed and, outside CDATA, its references replaced.
void append_characters(const char* at, const char* end, bool cdata, std::string& text) {
  while (at < end) {
    if (is_space(*at)) {
      append_space(text);
      at++;
    } else if (*at == '&' && !cdata) {
      const std::string_view rest(at + 1, std::min<size_t>(end - at - 1, kShownLength));
      const size_t length = rest.find(';');
      if (length == rest.npos) throw Malformed(at, "a bare & must be written as &amp;");
      const uint32_t code = referenced(rest.substr(0, length));
      if (!code)
        throw Malformed(at, "&" + shown(rest.substr(0, length)) + "; is not one of XML's own entities");
      append_character(code, text);
      at += length + 2;
    } else {  // Prose, with its single spaces, is copied in one piece.
      const auto ends_prose = [next = at + 2](Bytes bytes) mutable {
        const Bytes after = load(std::exchange(next, next + sizeof(Bytes)));
        return (bytes < ' ') | (bytes == '&') | ((bytes == ' ') & (after == ' '));
      };
      const char* stop = std::min(end, find(at + 1, end, ends_prose));
      text.append(at, stop);
      at = stop;
    }
  }
}

}  // namespace

std::string_view Element::attribute(std::string_view wanted) const {
  const char *at = attributes.data(), *end = at + attributes.size();
  while (true) {
    while (at < end && is_space(*at)) at++;
    const char* open = find(at, end, [](Bytes bytes) { return (bytes == '"') | (bytes == '\''); });
    if (open >= end) return {};
    const char* close = std::find(open + 1, end, *open);
    const std::string_view key(at, open);
    if (key.size() > wanted.size() && key.starts_with(wanted) &&
        (key[wanted.size()] == '=' || is_space(key[wanted.size()]))) {
      return {open + 1, close};
    }
    at = close + 1;
  }
}

size_t count_lines(const char* at, const char* end) {
  constexpr ptrdiff_t kRun = 255 * sizeof(Bytes);  // As much as can be counted in bytes.
  size_t lines = 0;
  while (end - at >= kRun) {
    Bytes counts = {};
    for (const char* stop = at + kRun; at < stop; at += sizeof(Bytes)) counts -= Bytes(load(at) == '\n');
    for (size_t lane = 0; lane < sizeof(Bytes); lane++) lines += counts[lane];
  }
  return lines + std::count(at, end, '\n');
}

std::string decoded(std::string_view value) {
  std::string text;
  append_characters(value.data(), value.data() + value.size(), false, text);
  if (text.ends_with(' ')) text.pop_back();
  return text;
}

[[gnu::always_inline]] inline void Cursor::read_start_tag(Element& element) {
  const char* name = at_ + 1;
  const char* after_name =
      find(name, end_, [](Bytes bytes) { return (bytes <= ' ') | (bytes == '>') | (bytes == '/'); });
  const char* at = after_name;
  while (at < end_ && *at != '>') {
    at = find(at, end_, [](Bytes bytes) { return (bytes == '>') | (bytes == '"') | (bytes == '\''); });
    if (at < end_ && *at != '>') {
      at = find(at + 1, end_,
                [quote = static_cast<unsigned char>(*at)](Bytes bytes) { return bytes == quote; });
      at++;
    }
  }
  if (after_name == name && name < end_) throw Malformed(at_, "a bare < must be written as &lt;");
  if (at >= end_) throw Incomplete();
  element.name = {name, after_name};
  element.attributes = {after_name, at};
  element.empty = at[-1] == '/';
  at_ = at + 1;
}

[[gnu::always_inline]] inline void Cursor::read_end_tag(const Element& element) {
  const char* name = at_ + 2;
  const size_t length = element.name.size();
  if (end_ - name > static_cast<ptrdiff_t>(length) && name[length] == '>' &&
      std::memcmp(name, element.name.data(), length) == 0) [[likely]] {
    at_ = name + length + 1;
  } else {
    read_unusual_end_tag(element);
  }
}

void Cursor::read_unusual_end_tag(const Element& element) {
  const char* tag = at_;
  std::string_view name = read_until(">").substr(2);
  name = name.substr(0, name.find_last_not_of(kSpaces) + 1);
  if (name != element.name)
    throw Malformed(tag, "<" + shown(element.name) + "> is closed by </" + shown(name) + ">");
}

std::string_view Cursor::read_until(std::string_view ending) {
  const std::string_view rest(at_, end_);
  const size_t length = rest.find(ending);
  if (length == rest.npos) throw Incomplete();
  at_ += length + ending.size();
  return rest.substr(0, length);
}

// A processing instruction, comment, CDATA section or declaration.
void Cursor::read_markup(std::string* text) {
  constexpr std::string_view kCdata = "<![CDATA[";
  const std::string_view rest(at_, end_);
  if (rest.starts_with("<?")) {
    read_until("?>");
  } else if (rest.starts_with("<!--")) {
    at_ += 4;
    read_until("-->");
  } else if (rest.starts_with(kCdata)) {
    at_ += kCdata.size();
    const std::string_view content = read_until("]]>");
    if (text) append_characters(content.data(), content.data() + content.size(), true, *text);
  } else {
    const size_t stop = rest.find_first_of("[>");
    if (stop == rest.npos || kCdata.starts_with(rest)) throw Incomplete();
    if (!rest.starts_with("<!DOCTYPE") || rest[stop] == '[') {
      throw Malformed(at_, "it declares entities or other markup of its own, which is never loaded");
    }
    at_ += stop + 1;
  }
}

template <bool kKeepText>
[[gnu::always_inline]] inline bool Cursor::advance(const Element& parent, Element& child, std::string* text) {
  if (parent.empty) return false;
  while (true) {
    const char* tag = find(at_, end_, [](Bytes bytes) { return bytes == '<'; });
    if (tag >= end_) throw Incomplete();
    if constexpr (kKeepText) append_characters(at_, tag, false, *text);
    at_ = tag;
    if (tag[1] == '/') {
      read_end_tag(parent);
      return false;
    }
    if (tag[1] != '!' && tag[1] != '?') [[likely]] {
      if (parent.depth == kMaxDepth) {
        throw Malformed(tag,
                        "elements are nested past the limit of " + std::to_string(kMaxDepth) + " levels");
      }
      read_start_tag(child);
      child.depth = parent.depth + 1;
      return true;
    }
    read_markup(text);
  }
}

std::optional<Element> Cursor::next_child(const Element& parent) {
  Element child;
  return advance<false>(parent, child, nullptr) ? std::optional(child) : std::nullopt;
}

void Cursor::skip(const Element& element) {
  for (Element child; advance<false>(element, child, nullptr);) skip(child);
}

void Cursor::append_text(const Element& element, std::string& text) {
  for (Element child; advance<true>(element, child, &text);) append_text(child, text);
}

std::string Cursor::text(const Element& element) {
  std::string text;
  append_text(element, text);
  if (text.ends_with(' ')) text.pop_back();
  return text;
}

}  // namespace gofast::xml
