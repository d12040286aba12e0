#include "sieve/gpu_access.hpp"
#include "support/platform.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::test {

std::optional<std::string> reason_to_skip() {
  try {
    open_gpu(0);
    return std::nullopt;
  } catch (const MachineError& error) {
    return error.what();
  }
}

bool on_real_gpu() { return true; }

}  // namespace warpsieve::test
