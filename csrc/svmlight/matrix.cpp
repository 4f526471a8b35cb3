#include "svmlight/matrix.hpp"

#include <algorithm>

#include "svmlight/printing.hpp"

namespace gofast::svmlight {
namespace {

struct Header {
  int64_t rows, features, labels;
};

std::optional<Header> read_header(Line line) {
  const auto rows = line.take_integer(), features = line.take_integer(), labels = line.take_integer();
  if (!rows || !features || !labels || !line.done()) return std::nullopt;
  return Header{*rows, *features, *labels};
}

void read_labels(Line& line, Matrix& matrix) {
  std::vector<int64_t>& labels = matrix.labels;
  do {
    if (line.done() || (line.word().find(':') < line.word().find(','))) break;
    const std::optional<int64_t> label = line.take_integer(',');
    if (!label) line.expected("a label, which is a whole number");
    labels.push_back(*label);
  } while (line.take(","));
  const auto first = labels.begin() + matrix.label_starts.back();
  std::sort(first, labels.end());
  labels.erase(std::unique(first, labels.end()), labels.end());
  matrix.label_starts.push_back(std::ssize(labels));
}

void sort_open_row(const Line& line, Sparse& rows) {
  const size_t first = rows.starts.back();
  std::vector<std::pair<int32_t, float>> pairs;
  for (size_t i = first; i < rows.columns.size(); i++) pairs.emplace_back(rows.columns[i], rows.values[i]);
  std::ranges::sort(pairs);
  for (size_t i = 0; i < pairs.size(); i++) {
    if (i > 0 && pairs[i].first == pairs[i - 1].first) {
      line.fail("feature " + std::to_string(pairs[i].first) + " is given twice");
    }
    std::tie(rows.columns[first + i], rows.values[first + i]) = pairs[i];
  }
}

void read_features(Line& line, Sparse& rows) {
  if (line.take("qid:") && !line.take_number()) line.expected("a number after qid:");
  const bool ascending = line.take_pairs(rows);
  if (!line.done()) line.expected("id:value (labels come first, joined by commas)");
  if (!ascending) sort_open_row(line, rows);
  rows.end_row();
}

void check_last_row(const Line& line, const Matrix& matrix, const Header& header) {
  const auto check = [&](bool fits, int64_t count, const std::string& what) {
    if (!fits) line.fail("this row is beyond the header's " + std::to_string(count) + ' ' + what);
  };
  check(matrix.features.view().rows() <= header.rows, header.rows, "rows");
  check(matrix.features.width <= header.features, header.features, "features, which are numbered from 0");
  check(matrix.labels.empty() || matrix.labels.back() < header.labels, header.labels,
        "labels, which are numbered from 0");
}

}  // namespace

Matrix read_matrix(Lines& lines) {
  Matrix matrix;
  std::optional<Header> header;
  while (std::optional<Line> line = lines.next()) {
    const int64_t rows = matrix.features.view().rows();
    if (line->done()) {
      const bool empty_row =
          line->text().starts_with(' ') && line->text().find('#') == std::string_view::npos;
      if (!empty_row || (header && rows == header->rows)) continue;
    } else if (!header && rows == 0 && (header = read_header(*line))) {
      continue;
    }
    read_labels(*line, matrix);
    read_features(*line, matrix.features);
    if (header) check_last_row(*line, matrix, *header);
  }
  if (const int64_t rows = matrix.features.view().rows(); header && rows != header->rows) {
    throw ParseError(0, "the header promises " + std::to_string(header->rows) + " rows, but there are " +
                            std::to_string(rows) + ": is the file cut short?");
  }
  matrix.has_header = header.has_value();
  return matrix;
}

std::string print_matrix_rows(SparseView features, SparseView labels, int32_t begin, int32_t end,
                              int first_id) {
  std::string text;
  for (int32_t row = begin; row < end; row++) {
    for (int64_t entry = labels.starts[row]; entry < labels.starts[row + 1]; entry++) {
      if (entry > labels.starts[row]) text += ',';
      text += std::to_string(labels.columns[entry]);
    }
    print_pairs(text, features, row, first_id, std::numeric_limits<float>::max_digits10);
    if (text.empty() || text.back() == '\n') text += ' ';
    text += '\n';
  }
  return text;
}

}  // namespace gofast::svmlight
