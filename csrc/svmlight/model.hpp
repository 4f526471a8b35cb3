// SVM Light's model files: eleven lines of header, then each support vector after its alpha * y.
#pragma once

#include "svmlight/learn.hpp"
#include "svmlight/numbering.hpp"

namespace gofast::svmlight {

// A linear model, with its support vectors summed. The score of x is w.x - b.
struct Model {
  Numbering features;
  std::vector<double> weights;  // By number, then a zero for every unknown feature.
  double b = 0;
  int64_t support_vectors = 0;
};

Model read_model(Lines& lines);

// The options -d, -g, -s, -r and -u, which a linear model only repeats in its header.
struct KernelParameters {
  int64_t d = 3;
  double g = 1, s = 1, r = 1;
  std::string u = "empty";
};

// Every number is written so that it reads back as it is.
std::string print_model(const TrainingSet& set, const Learned& learned, const KernelParameters& kernel);
std::string print_alphas(std::span<const double> alphas);

}  // namespace gofast::svmlight
