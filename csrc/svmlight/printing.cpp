#include "svmlight/printing.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "svmlight/line.hpp"

namespace gofast::svmlight {
namespace {

constexpr int kRoom = 64;  // Characters, for any one number.

char* write_number(char* at, double value, int digits) {
  return std::to_chars(at, at + kRoom, value, std::chars_format::general, digits).ptr;
}

// The text must be followed by room for a newline and a line's padding.
bool reads_as(const char* begin, char* end, float value) {
  *end = '\n';
  return static_cast<float>(Line({begin, end}, 0).take_number().value_or(NAN)) == value;
}

// The same as write_number for a float, several times as fast if its size is from 0.0001 to 1, as nearly
// every weight's is. Its 24 bits times a power of ten up to 1e12 are exact in a double, so it is rounded just
// once, as printf does.
char* write_float(char* at, float value, int digits) {
  constexpr std::array kPowers{1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12};
  const double size = std::abs(value);
  const int zeros = (size < 0.1) + (size < 0.01) + (size < 0.001);
  const double scaled = std::rint(size * kPowers[digits + zeros]);
  if (size < 0.0001 || scaled >= kPowers[digits]) {
    char* end = write_number(at, value, digits);
    return digits == 9 || reads_as(at, end, value) ? end : write_number(at, value, 9);
  }
  if (digits < 9 && static_cast<float>(scaled / kPowers[digits + zeros]) != size)
    return write_float(at, value, 9);
  *at = '-';
  at += value < 0;
  std::copy_n("0.000", 5, at);
  at = std::to_chars(at + 2 + zeros, at + kRoom / 2, static_cast<uint32_t>(scaled)).ptr;
  while (at[-1] == '0') at--;
  return at;
}

}  // namespace

void print_number(std::string& text, double value, int digits) {
  char buffer[kRoom];
  text.append(buffer, write_number(buffer, value, digits));
}

void print_pairs(std::string& text, SparseView rows, int32_t row, int first_id, int digits) {
  char buffer[2 * kRoom] = " ";
  for (int64_t entry = rows.starts[row]; entry < rows.starts[row + 1]; entry++) {
    char* end = std::to_chars(buffer + 1, buffer + kRoom / 2, rows.columns[entry] + first_id).ptr;
    *end++ = ':';
    end = write_float(end, rows.values[entry], digits);
    text.append(buffer, end - buffer);
  }
}

}  // namespace gofast::svmlight
