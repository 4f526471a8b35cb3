#include "common/isa.hpp"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

namespace gofast {

std::vector<std::string> supported_isas() {
  std::vector<std::string> names{"baseline"};
#ifdef __x86_64__
  if (!(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2"))) {
    return names;
  }
  names.push_back("avx2");
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl")) {
    names.push_back("avx512");
  }
#endif
  return names;
}

Isa chosen_isa() {
  const auto names = supported_isas();
  const char* wanted = std::getenv("GOFAST_ISA");
  if (!wanted || !*wanted) return static_cast<Isa>(names.size() - 1);
  const auto found = std::ranges::find(names, wanted);
  if (found == names.end()) {
    throw std::invalid_argument("GOFAST_ISA is " + std::string(wanted) +
                                ", but the best that this processor runs is " + names.back());
  }
  return static_cast<Isa>(found - names.begin());
}

}  // namespace gofast
