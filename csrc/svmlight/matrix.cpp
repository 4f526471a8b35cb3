#include "svmlight/matrix.hpp"

#include <algorithm>

#include "svmlight/printing.hpp"

namespace gofast::svmlight {
namespace {

std::vector<int64_t> read_labels(Line& line) {
  std::vector<int64_t> labels;
  do {
    if (line.done() || line.word().find(':') < line.word().find(',')) break;
    const std::optional<int64_t> label = line.take_integer(',');
    if (!label) line.expected("a label, which is a whole number");
    labels.push_back(*label);
  } while (line.take(","));
  if (line.take("qid:") && !line.take_number()) line.expected("a number after qid:");
  std::ranges::sort(labels);
  labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
  return labels;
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
  const bool ascending = line.take_pairs(rows);
  if (!line.done()) line.expected("id:value");
  if (!ascending) sort_open_row(line, rows);
  rows.end_row();
}

}  // namespace

// Takes note of the header, if this is it.
bool MatrixReader::is_row(Line line) {
  if (line.done()) {
    const bool surplus = header_ && rows_ == header_->rows;
    return line.text().starts_with(' ') && line.text().find('#') == std::string_view::npos && !surplus;
  }
  if (header_ || rows_ > 0) return true;
  const auto rows = line.take_integer(), features = line.take_integer(), labels = line.take_integer();
  if (rows && features && labels && line.done()) header_ = {*rows, *features, *labels};
  return !header_;
}

std::optional<MatrixRow> MatrixReader::next() {
  std::optional<Line> line;
  do line = lines_.next();
  while (line && !is_row(*line));
  if (!line) {
    if (!header_ || rows_ == header_->rows) return std::nullopt;
    throw ParseError(0, "the header promises " + std::to_string(header_->rows) + " rows, but there are " +
                            std::to_string(rows_) + ": is the file cut short?");
  }
  rows_++;
  MatrixRow row{read_labels(*line), {}};
  const char* first = line->word().data();
  clear(features_);
  read_features(*line, features_);
  row.pairs = {first, line->word().data()};
  row.pairs = row.pairs.substr(0, row.pairs.find_last_not_of(" \t\r") + 1);
  if (header_) {
    const auto check = [&](bool fits, int64_t count, const char* what) {
      if (!fits) line->fail("this row is beyond the header's " + std::to_string(count) + what);
    };
    check(rows_ <= header_->rows, header_->rows, " rows");
    check(features_.width <= header_->features, header_->features, " features, which are numbered from 0");
    check(row.labels.empty() || row.labels.back() < header_->labels, header_->labels,
          " labels, which are numbered from 0");
  }
  return row;
}

Sparse read_pairs(Lines& lines) {
  Sparse rows;
  while (std::optional<Line> line = lines.next()) read_features(*line, rows);
  return rows;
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
