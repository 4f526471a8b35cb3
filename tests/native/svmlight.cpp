// Fuzzes the example, model and matrix parsers with mutations of valid files: `svmlight [ROUNDS [SEED]]`.
// An input must be refused with a printable message or read into a sound result, however its blocks are cut.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>

#include "svmlight/classify.hpp"
#include "svmlight/learn.hpp"
#include "svmlight/matrix.hpp"

using namespace gofast;
using namespace gofast::svmlight;

namespace {

const std::string kExamples =
    "# note\n+1 qid:3 1:2 2:1e0 cost:2\r\n-1\t1:-1.25 2:0.00123456789 3:.5#x\n-1\n2.5 sid:1 2:1 99999999:4";
const std::string kModel =
    "SVM-light Version V6.02\n0 #\n3 #\n1 #\n1 #\n1 #\nempty#\n3 #\n7 #\n3 #\n0.5 #\n1 1:1 3:-2 #\n-0.25 2:1 "
    "#c\n";
const std::vector<std::string> kMatrices{"3 5 4\n0,3 0:0.125 4:2\n 2:1\n \n",
                                         "3, 7 9:1 2:0.5 # x\n-1 qid:2 1:1\n"};

std::string mutated(std::string text, std::mt19937& random) {
  static const std::vector<std::string> numbers{
      "0",          "-0",         "1e38", "1e-44", "1e308", "1e-400", "e99999999999999999999",
      "2147483645", "2147483647", "nan"};
  static const std::vector<std::string> words{"cost:", "qid:", "sid:", "\xEF\xBB\xBF", std::string(1, '\0')};
  const std::string_view characters = "0123456789+-.e:,# \t\r\n";
  for (int edits = 1 + random() % 4; edits > 0; edits--) {
    const size_t at = random() % (text.size() + 1);
    switch (random() % 8) {
      case 0:
        text.erase(at, random() % 6);
        break;
      case 1:
        text.replace(at, 1, numbers[random() % numbers.size()]);
        break;
      case 2:
        text.insert(at, words[random() % words.size()]);
        break;
      case 3:
        text.insert(at, text.substr(random() % (text.size() + 1), random() % 30));
        break;
      case 4:
        text.replace(at, 1, 1, static_cast<char>(random()));
        break;
      case 5:
        text.resize(std::max(at, random() % (text.size() + 1)));
        break;
      default:
        text.insert(at, random() % 8 ? 1 : 25, characters[random() % characters.size()]);
    }
  }
  return text;
}

Lines lines_of(std::string text, size_t block = 1 << 16) {
  return Lines([text = std::move(text), block, at = size_t{0}](std::string& buffer) mutable {
    if (at >= text.size()) return false;
    buffer.append(text, at, block);
    at += block;
    return true;
  });
}

void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

void check_rows(const Sparse& rows) {
  require(rows.starts.back() == std::ssize(rows.columns), "an open row");
  for (size_t row = 0; row + 1 < rows.starts.size(); row++) {
    for (int64_t i = rows.starts[row]; i < rows.starts[row + 1]; i++) {
      require(rows.columns[i] >= 0 && rows.columns[i] < rows.width, "a column out of range");
      require(i == rows.starts[row] || rows.columns[i - 1] < rows.columns[i], "columns out of order");
      require(std::isfinite(rows.values[i]), "a value that is not finite");
    }
  }
}

std::string scores(const Model& model, const std::string& examples) {
  Lines lines = lines_of(examples);
  const std::string text = classify(model, lines, false).text;
  require(text.find('n') == text.npos, "a score of nan or inf");
  return text;
}

std::string try_model(Lines& lines) { return scores(read_model(lines), kExamples); }

std::string try_examples(Lines& lines) {
  const TrainingSet set = read_training_set(lines, 0);
  check_rows(set.rows);
  Learned learned;
  learned.alphas.assign(set.signs.size(), 0.5);
  return print_model(set, learned, {});
}

// Whatever is learnt must read back as a model.
std::string try_learning(Lines& lines) {
  const TrainingSet set = read_training_set(lines, 0);
  Options options{{}, static_cast<Retraining>(set.rows.columns.size() % 4), 2, true};
  options.settings.max_iterations = 50;
  const Learned learned = learn(set, options, {2, {}});
  try {
    Lines model = lines_of(print_model(set, learned, {}));
    return try_model(model);
  } catch (const ParseError& error) {
    throw std::logic_error(error.what());
  }
}

std::string try_matrix(Lines& lines) {
  const auto features_of = [](Lines& file) {
    MatrixReader reader(std::move(file));
    std::string pairs;
    while (const std::optional<MatrixRow> row = reader.next()) pairs += std::string(row->pairs) + '\n';
    Lines checked = lines_of(pairs);
    return read_pairs(checked);
  };
  const Sparse rows = features_of(lines);
  check_rows(rows);
  Lines again = lines_of(print_matrix_rows(rows.view(), rows.view(), 0, rows.view().rows(), 0));
  const Sparse back = features_of(again);
  require(back.starts == rows.starts && back.values == rows.values, "a lossy round trip");
  return std::to_string(rows.columns.size());
}

std::string outcome(std::string (*attempt)(Lines&), const std::string& text, size_t block) {
  Lines lines = lines_of(text, block);
  try {
    return attempt(lines);
  } catch (const ParseError& error) {
    const std::string message = error.what();
    require(std::ranges::all_of(message, [](char c) { return c >= ' ' && c <= '~'; }),
            "an unprintable message");
    return std::to_string(error.line) + message;
  }
}

bool survives(std::string (*attempt)(Lines&), const std::string& text, size_t block) {
  try {
    require(outcome(attempt, text, block) == outcome(attempt, text, 1 << 16),
            "the blocks changed the result");
    return true;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s, for this input:\n", error.what());
    std::fwrite(text.data(), 1, text.size(), stderr);
    return false;
  }
}

}  // namespace

int main(int argc, char** argv) {
  const long rounds = argc > 1 ? std::atol(argv[1]) : 1000;
  std::mt19937 random(argc > 2 ? std::atol(argv[2]) : 0);
  for (long round = 0; round < rounds; round++) {
    const size_t block = 1 + random() % 9;
    if (!survives(try_examples, mutated(kExamples, random), block) ||
        !survives(try_model, mutated(kModel, random), block) ||
        !survives(try_matrix, mutated(kMatrices[round % 2], random), block) ||
        (round % 4 == 0 && !survives(try_learning, mutated(kExamples, random), block))) {
      return EXIT_FAILURE;
    }
  }
}
