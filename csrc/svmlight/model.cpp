#include "svmlight/model.hpp"

#include <algorithm>
#include <cmath>

#include "svmlight/printing.hpp"

namespace gofast::svmlight {
namespace {

constexpr std::string_view kProgram = "SVM-light Version", kVersion = "V6.02";

Line header_line(Lines& lines) {
  const std::optional<Line> line = lines.next();
  if (!line) throw ParseError(0, "not a whole SVM Light model: it ends inside the header");
  return *line;
}

int64_t header_count(Lines& lines, const std::string& what, int64_t least) {
  Line line = header_line(lines);
  const Line before = line;
  const std::optional<int64_t> count = line.take_integer();
  if (!count || *count < least) before.expected(what);
  return *count;
}

}  // namespace

Model read_model(Lines& lines) {
  Line first = header_line(lines);
  if (!first.take(kProgram)) first.expected("a model, which starts with '" + std::string(kProgram) + "'");
  if (first.word() != kVersion) first.expected("version " + std::string(kVersion));
  if (const int64_t kernel = header_count(lines, "the kernel type", 0); kernel != 0) {
    throw ParseError(2, "the model has kernel type " + std::to_string(kernel) +
                            ", but gofast has only the linear kernel, type 0");
  }
  for (int parameter = 0; parameter < 5; parameter++) header_line(lines);
  const int64_t highest_id = header_count(lines, "the highest feature index", 0);
  header_count(lines, "the number of training documents", 0);
  Model model;
  model.support_vectors = header_count(lines, "the number of support vectors plus 1", 1) - 1;
  Line threshold = header_line(lines);
  const std::optional<double> b = threshold.take_number();
  if (!b) threshold.expected("the threshold b");
  model.b = *b;

  Sparse vectors;
  std::vector<double> alphas;
  while (std::ssize(alphas) < model.support_vectors) {
    std::optional<Line> line = lines.next();
    if (!line) {
      throw ParseError(0, "the model is cut short: it has " + std::to_string(alphas.size()) + " of its " +
                              std::to_string(model.support_vectors) + " support vectors");
    }
    if (!line->done()) alphas.push_back(read_example(*line, vectors).label);
  }
  model.features = Numbering(vectors.view());
  model.weights.resize(model.features.size() + 1);
  for (size_t row = 0; row < alphas.size(); row++) {
    for (int64_t entry = vectors.starts[row]; entry < vectors.starts[row + 1]; entry++) {
      const int32_t id = vectors.columns[entry];
      if (id <= highest_id) model.weights[model.features[id]] += alphas[row] * vectors.values[entry];
    }
  }
  if (!std::ranges::all_of(model.weights, [](double weight) { return std::abs(weight) < 1e200; })) {
    throw ParseError(0, "the model's weights are too large to score with");
  }
  return model;
}

std::string print_model(const TrainingSet& set, const Learned& learned, const KernelParameters& kernel) {
  const std::vector<double>& alphas = learned.alphas;
  std::string text = std::string(kProgram) + ' ' + std::string(kVersion) + "\n0 # kernel type\n";
  const auto count = [&](int64_t value, const char* remark) { text += std::to_string(value) + remark; };
  const auto number = [&](double value, const char* remark) {
    print_number(text, value, 8);
    text += remark;
  };
  count(kernel.d, " # kernel parameter -d \n");
  number(kernel.g, " # kernel parameter -g \n");
  number(kernel.s, " # kernel parameter -s \n");
  number(kernel.r, " # kernel parameter -r \n");
  text += kernel.u + "# kernel parameter -u \n";
  count(std::max(set.rows.width - 1, 0), " # highest feature index \n");
  count(std::ssize(alphas), " # number of training documents \n");
  const int64_t vectors = learned.weight_vector ? 1 : std::ssize(alphas) - std::ranges::count(alphas, 0.0);
  count(vectors + 1, " # number of support vectors plus 1 \n");
  print_number(text, learned.b, 17);
  text += " # threshold b, each following line is a SV (starting with alpha*y)\n";
  if (learned.weight_vector) {
    text += '1';
    print_pairs(text, learned.weight_vector->view(), 0, 0, 8);
    return text + " #\n";
  }
  for (int32_t row = 0; row < std::ssize(alphas); row++) {
    if (alphas[row] == 0) continue;
    print_number(text, alphas[row], 32);
    print_pairs(text, set.rows.view(), row, 0, 8);
    text += " #" + set.comments[row] + '\n';
  }
  return text;
}

std::string print_alphas(std::span<const double> alphas) {
  std::string text;
  for (const double alpha : alphas) {
    print_number(text, alpha, 18);
    text += '\n';
  }
  return text;
}

}  // namespace gofast::svmlight
