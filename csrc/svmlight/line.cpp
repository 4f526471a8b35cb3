#include "svmlight/line.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace gofast::svmlight {
namespace {

constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\v' || c == '\f'; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool ends_word(char c) { return is_blank(c) || c == '\n' || c == '#'; }

// The powers of ten that a double holds exactly.
constexpr std::array kPowers{1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                             1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

// Passes a sign, if there is one, and says whether it was a minus.
inline bool scan_sign(const char*& at) {
  const bool negative = *at == '-';
  at += negative || *at == '+';
  return negative;
}

// Appends digits to `value` while it has room for them, passes the rest, and returns how many it appended.
inline int64_t scan_digits(const char*& at, int64_t& value) {
  const char* first = at;
  for (; is_digit(*at) && value < 100'000'000'000'000'000; at++) value = value * 10 + (*at - '0');
  const int64_t appended = at - first;
  while (is_digit(*at)) at++;
  return appended;
}

// A decimal number, or NaN. It is correctly rounded for up to 15 digits scaled by up to 1e22, and otherwise
// within a few units of a double's last place. Not std::from_chars: that is slower, and some libraries lack
// it.
inline double scan_number(const char*& at) {
  const bool negative = scan_sign(at);
  if (!is_digit(at[*at == '.'])) return NAN;
  int64_t digits = 0;
  const char* first = at;
  const int64_t kept = scan_digits(at, digits);
  int64_t exponent = (at - first) - kept;
  if (*at == '.') exponent -= scan_digits(++at, digits);
  if (*at == 'e' || *at == 'E') {
    const bool small = scan_sign(++at);
    int64_t power = 0;
    if (scan_digits(at, power) == 0) return NAN;
    exponent += small ? -power : power;
  }
  double value = static_cast<double>(digits);
  if (exponent <= 0 && -exponent < std::ssize(kPowers)) {
    value /= kPowers[-exponent];
  } else if (digits != 0) {
    value *= std::pow(10.0, static_cast<double>(exponent));
  }
  return negative ? -value : value;
}

// The value of the digits among the next eight characters, up to the first other one, and how many they are.
// It takes all eight at once, because a loop's end would be mispredicted at nearly every number.
inline std::pair<uint32_t, int> leading_digits(const char* at) {
  static_assert(std::endian::native == std::endian::little);
  constexpr uint64_t kEachByte = 0x0101010101010101;
  uint64_t bytes;
  std::memcpy(&bytes, at, sizeof bytes);
  bytes ^= '0' * kEachByte;
  const int count = std::countr_zero((bytes | (bytes + (0x80 - 10) * kEachByte)) & 0x80 * kEachByte) / 8;
  bytes = bytes << (32 - 4 * count) << (32 - 4 * count);  // What follows the digits becomes leading zeros.
  bytes = (bytes * 10 + (bytes >> 8)) & 0x00FF00FF00FF00FF;
  bytes = (bytes * 100 + (bytes >> 16)) & 0x0000FFFF0000FFFF;
  return {static_cast<uint32_t>(bytes * 10000 + (bytes >> 32)), count};
}

// Reads a pair of the usual shape, "123:0.456 " or "123:-4.56 ", with no branch that depends on its lengths.
// It gives what scan_digits and scan_number would, and returns false for any other shape.
inline bool scan_usual_pair(const char*& at, int64_t& id, float& value) {
  const auto [number, id_length] = leading_digits(at);
  if (id_length == 0 || at[id_length] != ':') return false;
  const bool negative = at[id_length + 1] == '-';
  const char* unit = at + id_length + 1 + negative;
  if (!is_digit(unit[0]) || unit[1] != '.') return false;
  const auto [high, high_length] = leading_digits(unit + 2);
  const auto [low, low_length] = leading_digits(unit + 2 + high_length);
  const int places = high_length + low_length;
  if (places > 14 || unit[2 + places] != ' ') return false;
  const double digits = (unit[0] - '0') * kPowers[places] + high * kPowers[low_length] + low;
  id = number;
  value = static_cast<float>(digits / kPowers[places] * (1 - 2 * negative));
  at = unit + 3 + places;
  return true;
}

std::string quoted(std::string_view word) {
  constexpr size_t kShown = 40;
  std::string text = "'";
  for (const unsigned char c : word.substr(0, kShown)) {
    if (c >= ' ' && c <= '~') {
      text += static_cast<char>(c);
    } else {
      text += {'\\', 'x', "0123456789abcdef"[c / 16], "0123456789abcdef"[c % 16]};
    }
  }
  return text + (word.size() > kShown ? "...'" : "'");
}

}  // namespace

void Line::skip_blanks() {
  while (is_blank(*at_)) at_++;
}

std::string_view Line::comment() const {
  std::string_view rest(at_ + (*at_ == '#'), text_.data() + text_.size());
  if (rest.ends_with('\r')) rest.remove_suffix(1);
  return rest;
}

std::string_view Line::word() const {
  const char* end = at_;
  while (!ends_word(*end)) end++;
  return {at_, end};
}

bool Line::take(std::string_view prefix) {
  if (!std::string_view(at_, text_.data() + text_.size()).starts_with(prefix)) return false;
  at_ += prefix.size();
  skip_blanks();
  return true;
}

std::optional<double> Line::take_number(char separator) {
  const char* end = at_;
  const double value = scan_number(end);
  if (!std::isfinite(value) || !(ends_word(*end) || *end == separator)) return std::nullopt;
  at_ = end;
  skip_blanks();
  return value;
}

std::optional<int64_t> Line::take_integer(char separator) {
  Line rest = *this;
  const std::optional<double> value = rest.take_number(separator);
  if (!value || *value != std::trunc(*value) || std::abs(*value) >= 0x1p53) return std::nullopt;
  *this = rest;
  return static_cast<int64_t>(*value);
}

bool Line::take_pairs(Sparse& rows) {
  int64_t previous = std::ssize(rows.columns) > rows.starts.back() ? rows.columns.back() : -1;
  bool ascending = true;
  int64_t highest = rows.width - 1;
  for (const char* at = at_;;) {
    int64_t id = 0;
    float value = 0;
    if (!scan_usual_pair(at, id, value)) {
      at_ = at;
      skip_blanks();
      const char* end = at_ + (*at_ == '+');
      if (scan_digits(end, id) == 0 || *end != ':') break;
      value = static_cast<float>(scan_number(++end));
      if (!std::isfinite(value) || !ends_word(*end))
        expected("id:value with a finite value that fits 32 bits");
      if (id > kHighestId) expected("a feature id of at most " + std::to_string(kHighestId));
      at = end + (*end == ' ');
    }
    ascending &= id > previous;
    previous = id;
    highest = std::max(highest, id);
    rows.add(static_cast<int32_t>(id), value);
  }
  rows.width = static_cast<int32_t>(highest + 1);
  return ascending;
}

void Line::fail(const std::string& problem) const {
  if (text_.find('\0') != text_.npos) {
    throw ParseError(number_, "not plain text: decompress the file, or save it as ASCII or UTF-8");
  }
  if (text_.find_first_not_of('\r', text_.find('\r')) != text_.npos) {
    throw ParseError(number_, problem + "; a carriage return alone does not end a line");
  }
  throw ParseError(number_, problem);
}

void Line::expected(const std::string& what) const {
  fail("expected " + what + ", found " + (done() ? "nothing" : quoted(word())));
}

}  // namespace gofast::svmlight
