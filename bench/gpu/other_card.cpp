// Makes the program see another card than the one that it runs on. The linker sends some of its
// calls to CUDA here. WARPSIEVE_CARD names the card:
//   rtx     99 KiB of shared memory for a multiprocessor, and 8 GiB
//   turing  64 KiB, and 6 GiB
//   slow    the same with 4 GiB and 12 multiprocessors, which really share 4. It prints its longest
//           launch at the end
//   faulty  the real card, which loses one launch in a hundred without a word
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <random>
#include <string_view>

#include "math/integers.hpp"
#include "platform/stopwatch.hpp"

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)
extern "C" {
decltype(cudaDeviceGetAttribute) __real_cudaDeviceGetAttribute;
decltype(cudaMemGetInfo) __real_cudaMemGetInfo;
decltype(cudaSetDevice) __real_cudaSetDevice;
decltype(cudaLaunchKernelExC) __real_cudaLaunchKernelExC;
}
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)

namespace {

using namespace warpsieve;

// What the system takes of each block's shared memory, and the context and a display of a card's.
constexpr int kReservedShared = 1024;
constexpr u64 kTakenBytes = 768 * kMiB;

struct Card {
  int shared_bytes = 0;  // for a block, or 0 for the real card's
  u64 memory_bytes = 0;
  bool is_slow = false;
  bool is_faulty = false;
};

const Card kCard = [] {
  const char* const given = std::getenv("WARPSIEVE_CARD");
  const std::string_view name = given != nullptr ? given : "";
  return name == "rtx"      ? Card{99 * kKiB, 8 * kGiB}
         : name == "turing" ? Card{64 * kKiB, 6 * kGiB}
         : name == "slow"   ? Card{64 * kKiB, 4 * kGiB, true}
                            : Card{.is_faulty = name == "faulty"};
}();

void require(bool has_worked) {
  if (has_worked) return;
  fmt::print(stderr, "this GPU cannot imitate that card\n");
  std::abort();
}

// A context that has only four multiprocessors.
CUcontext make_narrow_context(int device) {
  void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  const auto call = [&]<class... Arguments>(const char* name, Arguments... arguments) {
    const auto function = reinterpret_cast<CUresult (*)(Arguments...)>(dlsym(driver, name));
    require(function != nullptr && function(arguments...) == CUDA_SUCCESS);
  };
  CUdevResource all{};
  CUdevResource own{};
  unsigned groups = 1;
  CUdevResourceDesc description = nullptr;
  CUgreenCtx green = nullptr;
  CUcontext context = nullptr;
  call("cuDeviceGetDevResource", device, &all, CU_DEV_RESOURCE_TYPE_SM);
  call("cuDevSmResourceSplitByCount", &own, &groups, &all, nullptr,
       unsigned{CU_DEV_SM_RESOURCE_SPLIT_IGNORE_SM_COSCHEDULING}, 4U);
  require(own.sm.smCount == 4);
  call("cuDevResourceGenerateDesc", &description, &own, 1U);
  call("cuGreenCtxCreate", &green, description, device, unsigned{CU_GREEN_CTX_DEFAULT_STREAM});
  call("cuCtxFromGreenCtx", &context, green);
  return context;
}

struct LongestLaunch {
  ~LongestLaunch() {
    if (seconds != 0) fmt::print(stderr, "longest launch: {:.4f} s, {}\n", seconds, kernel);
  }

  double seconds = 0;
  std::string kernel;
} longest_launch;

// Each block takes as large a share of the real shared memory as it would of the card's.
void pad_shared_memory(cudaLaunchConfig_t& config, const void* kernel) {
  int real = 0;
  cudaFuncAttributes attributes{};
  __real_cudaDeviceGetAttribute(&real, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
  cudaFuncGetAttributes(&attributes, kernel);
  const u64 fixed = attributes.sharedSizeBytes + kReservedShared;
  const u64 blocks = (kCard.shared_bytes + kReservedShared) / (config.dynamicSmemBytes + fixed);
  config.dynamicSmemBytes = round_down((real + kReservedShared) / blocks, 128U) - fixed;
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                       static_cast<int>(real - attributes.sharedSizeBytes));
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)
extern "C" {

cudaError_t __wrap_cudaDeviceGetAttribute(int* value, cudaDeviceAttr which, int device) {
  const cudaError_t status = __real_cudaDeviceGetAttribute(value, which, device);
  if (kCard.shared_bytes == 0) return status;
  if (which == cudaDevAttrMaxSharedMemoryPerBlockOptin) *value = kCard.shared_bytes;
  if (which == cudaDevAttrSingleToDoublePrecisionPerfRatio) *value = 32;
  if (which == cudaDevAttrMultiProcessorCount && kCard.is_slow) *value = 12;
  return status;
}

cudaError_t __wrap_cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  const cudaError_t status = __real_cudaMemGetInfo(free, total);
  static const u64 at_first = *free;
  if (kCard.memory_bytes == 0) return status;
  const u64 taken = at_first - std::min<u64>(*free, at_first) + kTakenBytes;
  *free = kCard.memory_bytes - std::min(taken, kCard.memory_bytes);
  return status;
}

cudaError_t __wrap_cudaSetDevice(int device) {
  const cudaError_t status = __real_cudaSetDevice(device);
  if (!kCard.is_slow) return status;
  static CUctx_st* const narrow = make_narrow_context(device);
  static const auto make_current = reinterpret_cast<decltype(&cuCtxSetCurrent)>(
      dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuCtxSetCurrent"));
  require(make_current(narrow) == CUDA_SUCCESS);
  return status;
}

cudaError_t __wrap_cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                       void** arguments) {
  thread_local std::minstd_rand random{std::random_device()()};
  if (kCard.is_faulty && random() % 100 == 0) return cudaSuccess;
  cudaLaunchConfig_t own = *config;
  if (kCard.shared_bytes != 0 && own.dynamicSmemBytes != 0) pad_shared_memory(own, kernel);
  if (!kCard.is_slow) return __real_cudaLaunchKernelExC(&own, kernel, arguments);

  cudaDeviceSynchronize();
  const cudaError_t status = __real_cudaLaunchKernelExC(&own, kernel, arguments);
  const Stopwatch stopwatch;
  cudaStreamSynchronize(own.stream);
  if (const double seconds = stopwatch.seconds(); seconds > longest_launch.seconds) {
    const char* name = "";
    cudaFuncGetName(&name, kernel);
    longest_launch.seconds = seconds;
    longest_launch.kernel = name;
  }
  return status;
}
}
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
