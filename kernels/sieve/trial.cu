#include "kernels/sieve/trial.hpp"

#include <cmath>

#include "kernels/block/ptx.cuh"
#include "kernels/runtime/launch.cuh"
#include "platform/stopwatch.hpp"

namespace warpsieve::gpu {
namespace {

constexpr u32 kTrialMarks = 2048;  // of a thread
constexpr u32 kTrialWords = 1024;
constexpr double kTrialSecondsOnH100 = 130e-6;

__global__ void mark_at_random() {
  u32* const words = shared_memory<u32>();
  for (u32 i = threadIdx.x; i < kTrialWords; i += blockDim.x) words[i] = 0;
  __syncthreads();
  const u32 address = shared_address(words);
  u32 random = threadIdx.x * threadIdx.x;
#pragma unroll 8
  for (u32 mark = 0; mark < kTrialMarks; ++mark) {
    random = random * 0x9e37'79b1 + 1;
    shared_or(address + (random >> 20) % kTrialWords * 4, random);
  }
}

}  // namespace

void require_kernel_code() {
  cudaFuncAttributes attributes{};
  const cudaError_t status = cudaFuncGetAttributes(&attributes, mark_at_random);
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction ||
      status == cudaErrorUnsupportedPtxVersion || status == cudaErrorInvalidPtx ||
      status == cudaErrorJitCompilerNotFound) {
    check_release(status);
    refuse_for_lack_of_code(status == cudaErrorUnsupportedPtxVersion);
  }
  check(status, "load the sieve");
}

// The least of three times leaves out the loading, and most delays by other processes.
double measure_multiprocessor_speed() {
  require_kernel_code();
  const DeviceLimits limits = current_device_limits();
  const Stream stream;
  double least = HUGE_VAL;
  for (int trial = 0; trial < 3; ++trial) {
    const Stopwatch stopwatch;
    launch(mark_at_random,
           {limits.multiprocessors, limits.threads_per_block, kTrialWords * sizeof(u32)},
           stream.handle());
    stream.synchronize();
    least = std::min(least, stopwatch.seconds());
  }
  const double share = kTrialSecondsOnH100 * limits.threads_per_block / kMaxThreadsPerBlock / least;
  return std::clamp(std::exp2(std::floor(std::log2(1.4 * share))), 0.125, 1.0);
}

}  // namespace warpsieve::gpu
