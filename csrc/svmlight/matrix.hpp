// Multi-label matrix files, whose rows are like "3,17 0:0.5 9:1.2". Those of the extreme-classification
// repository start with a line of three counts: rows, features and labels. LIBSVM's have no such header.
#pragma once

#include "svmlight/lines.hpp"

namespace gofast::svmlight {

struct MatrixRow {
  std::vector<int64_t> labels;  // Ascending, none twice.
  std::string_view pairs;       // Its id:value pairs as written, checked. Valid until the next row is read.
};

class MatrixReader {
 public:
  explicit MatrixReader(Lines lines) : lines_(std::move(lines)) {}

  // A line of spaces is a row with no labels and no features. An empty line, or a comment alone, is no row.
  std::optional<MatrixRow> next();
  // The features of the row that was read last, with the ids as columns, ascending.
  const Sparse& features() const { return features_; }
  // The number of features, if there is a header. Known once a row has been read.
  std::optional<int64_t> header_width() const {
    return header_ ? std::optional(header_->features) : std::nullopt;
  }

 private:
  struct Header {
    int64_t rows, features, labels;
  };
  bool is_row(Line line);

  Lines lines_;
  std::optional<Header> header_;
  int64_t rows_ = 0;
  Sparse features_;
};

// A row for each line of id:value pairs. The columns are the ids as written, ascending.
Sparse read_pairs(Lines& lines);

// The rows from `begin` to `end`, with the columns of `labels` as their labels. Every float reads back
// exactly.
std::string print_matrix_rows(SparseView features, SparseView labels, int32_t begin, int32_t end,
                              int first_id);

}  // namespace gofast::svmlight
