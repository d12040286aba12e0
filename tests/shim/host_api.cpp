#include "shim/host_api.hpp"

#include <array>
#include <cstring>
#include <map>
#include <mutex>
#include <stdexcept>
#include <vector>

#include "shim/machine.hpp"

namespace shim {
namespace {

// New memory is poisoned, and is followed by a guard that must stay so.
constexpr unsigned char kPoison = 0xa5;
constexpr std::size_t kGuardBytes = 256;

// Threads take turns at the GPU.
std::mutex mutex;
thread_local int current_device = 0;

// A stream is known by its place here, which is its device.
std::array<CUstream_st, 8> streams;

bool counts_down_to_failure(std::size_t& calls) { return calls != 0 && --calls == 0; }

std::map<void*, std::vector<unsigned char>>& allocations() {
  static std::map<void*, std::vector<unsigned char>> all;
  return all;
}

void check_guards() {
  for (const auto& [address, bytes] : allocations()) {
    if (std::count(bytes.end() - kGuardBytes, bytes.end(), kPoison) != kGuardBytes) {
      throw std::logic_error("a kernel wrote past an allocation");
    }
  }
}

}  // namespace

Machine& machine() {
  static Machine one;
  return one;
}

cudaError_t load_kernel() {
  return machine().has_kernel_code ? cudaSuccess : cudaErrorNoKernelImageForDevice;
}

cudaError_t launch(const cudaLaunchConfig_t& config, const std::function<void()>& kernel) {
  const unsigned threads = config.blockDim.x;
  if (threads == 0 || threads % 32 != 0 || threads > 1024 ||
      config.dynamicSmemBytes > kSharedBytes) {
    return cudaErrorInvalidValue;
  }
  const std::lock_guard lock(mutex);
  const bool is_foreign = config.stream != nullptr && config.stream != &streams.at(current_device);
  if (is_foreign || counts_down_to_failure(machine().failing_launch)) return cudaErrorInvalidValue;
  ++machine().launches;
  if (counts_down_to_failure(machine().lost_launch)) return cudaSuccess;
  run_grid(config.gridDim.x, threads, config.dynamicSmemBytes, kernel);
  check_guards();
  return cudaSuccess;
}

}  // namespace shim

using shim::machine;

const char* cudaGetErrorString(cudaError_t status) {
  return status == cudaErrorMemoryAllocation ? "out of memory" : "invalid request";
}

cudaError_t cudaGetLastError() { return cudaSuccess; }

cudaError_t cudaDriverGetVersion(int* version) {
  *version = machine().driver_version;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  if (machine().driver_version < CUDART_VERSION) return cudaErrorInsufficientDriver;
  *count = machine().devices;
  return *count == 0 ? cudaErrorNoDevice : cudaSuccess;
}

cudaError_t cudaGetDevice(int* index) {
  *index = shim::current_device;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int index) {
  const std::lock_guard lock(shim::mutex);
  if (machine().is_taken) return cudaErrorMemoryAllocation;
  machine().devices_with_context |= 1U << index;
  shim::current_device = index;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr which, int /*index*/) {
  const std::map<cudaDeviceAttr, int> attributes{
      {cudaDevAttrMultiProcessorCount, shim::kMultiprocessors},
      {cudaDevAttrMaxThreadsPerBlock, shim::kThreadsPerBlock},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, static_cast<int>(shim::kSharedBytes)},
      {cudaDevAttrComputeCapabilityMajor, machine().capability / 10},
      {cudaDevAttrComputeCapabilityMinor, machine().capability % 10},
      {cudaDevAttrSingleToDoublePrecisionPerfRatio, 2},
      {cudaDevAttrIntegrated, machine().is_integrated ? 1 : 0}};
  *value = attributes.at(which);
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*index*/) {
  *properties = {"Host shim", machine().capability / 10, machine().capability % 10,
                 machine().memory_bytes};
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  const std::lock_guard lock(shim::mutex);
  *total = machine().memory_bytes;
  *free = *total - machine().allocated_bytes;
  machine().memory_bytes -= std::min(machine().rival_bytes, *free);
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  const std::lock_guard lock(shim::mutex);
  if (shim::counts_down_to_failure(machine().failing_allocation)) return cudaErrorMemoryAllocation;
  if (machine().allocated_bytes + bytes > machine().memory_bytes) return cudaErrorMemoryAllocation;
  std::vector<unsigned char> storage(bytes + shim::kGuardBytes, shim::kPoison);
  *memory = storage.data();
  shim::allocations()[*memory] = std::move(storage);
  machine().allocated_bytes += bytes;
  machine().peak_allocated_bytes =
      std::max(machine().peak_allocated_bytes, machine().allocated_bytes);
  return cudaSuccess;
}

cudaError_t cudaFree(void* memory) {
  const std::lock_guard lock(shim::mutex);
  const auto freed = shim::allocations().extract(memory);
  if (freed.empty()) return cudaErrorInvalidValue;
  machine().allocated_bytes -= freed.mapped().size() - shim::kGuardBytes;
  return cudaSuccess;
}

cudaError_t cudaMallocHost(void** memory, std::size_t bytes) {
  *memory = ::operator new(bytes);
  return cudaSuccess;
}

cudaError_t cudaFreeHost(void* memory) {
  ::operator delete(memory);
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* memory, int value, std::size_t bytes, cudaStream_t /*stream*/) {
  std::memset(memory, value, bytes);
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind /*kind*/,
                            cudaStream_t /*stream*/) {
  std::memcpy(to, from, bytes);
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  const std::lock_guard lock(shim::mutex);
  *stream = &shim::streams.at(shim::current_device);
  ++machine().open_streams;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) { return cudaSuccess; }

cudaError_t cudaStreamDestroy(cudaStream_t /*stream*/) {
  const std::lock_guard lock(shim::mutex);
  --machine().open_streams;
  return cudaSuccess;
}
