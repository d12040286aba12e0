// With WARPSIEVE_SMALL_GPU set, the GPU seems as small as the shim's. The tests then take the
// shim's sizes, which compute-sanitizer can afford.
#include <cuda_runtime_api.h>

#include <cstdlib>

#include "shim/machine.hpp"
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

bool on_whole_gpu() { return std::getenv("WARPSIEVE_SMALL_GPU") == nullptr; }

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names
extern "C" {

cudaError_t __real_cudaDeviceGetAttribute(int* value, cudaDeviceAttr which, int index);

cudaError_t __wrap_cudaDeviceGetAttribute(int* value, cudaDeviceAttr which, int index) {
  const cudaError_t status = __real_cudaDeviceGetAttribute(value, which, index);
  if (on_whole_gpu()) return status;
  if (which == cudaDevAttrMultiProcessorCount) *value = shim::kMultiprocessors;
  if (which == cudaDevAttrMaxThreadsPerBlock) *value = shim::kThreadsPerBlock;
  return status;
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

}  // namespace warpsieve::test
