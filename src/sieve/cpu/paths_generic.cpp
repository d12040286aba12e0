// The paths of a processor for which we have no instruction sets of our own.
#include "sieve/cpu/vector_path.hpp"

namespace warpsieve::cpu {

std::vector<VectorPath> available_paths() { return {kPortablePath}; }

}  // namespace warpsieve::cpu
