// The instruction sets that each kernels.cpp is compiled for, and the choice between them at run time.
#pragma once

#include <string>
#include <vector>

namespace gofast {

enum class Isa { baseline, avx2, avx512 };

// The names of the sets that this processor runs, slowest first.
std::vector<std::string> supported_isas();

// The fastest supported set, or the one that the environment variable GOFAST_ISA names.
// Throws std::invalid_argument if this processor lacks that one.
Isa chosen_isa();

}  // namespace gofast
