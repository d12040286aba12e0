// Finding a GPU and learning its sizes. This header needs no CUDA.
#pragma once

#include <string>

#include "math/integers.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::gpu {

inline constexpr u32 kWarpSize = 32;
inline constexpr u32 kMaxThreadsPerBlock = 1024;

/// No kernel declares more shared memory than this beside its dynamic array.
inline constexpr u32 kStaticSharedBytes = 512;

/// The sizes that every launch is fitted to.
struct DeviceLimits {
  u32 multiprocessors = 0;
  u32 threads_per_block = 0;
  u32 shared_bytes_per_block = 0;
  /// Whether doubles are about as quick as floats, as on an A100 or an H100.
  bool has_quick_doubles = false;
  /// As measured, where an H100's is 1. Launches shrink with it, to stay short of any watchdog.
  double multiprocessor_speed = 1;

  /// How many of an H100's multiprocessors the GPU is worth, and how much of a whole H100.
  double strength() const { return multiprocessors * multiprocessor_speed; }
  double speed() const { return strength() / 132; }
  u32 dynamic_shared_bytes() const { return shared_bytes_per_block - kStaticSharedBytes; }
};

struct DeviceDescription {
  std::string name;
  int capability_major = 0;
  int capability_minor = 0;
  u64 memory_bytes = 0;
  DeviceLimits limits;
};

/// The machine shows no GPU, as opposed to one that cannot be used.
class NoGpu : public MachineError {
 public:
  using MachineError::MachineError;
};

/// How many GPUs there are. Throws MachineError with the reason if there is none.
int device_count();

DeviceDescription describe_device(int index);

/// Makes a GPU current and creates its context. Throws MachineError if it cannot run our code.
void open_device(int index);

/// Says how to get a build that has code for the current GPU, which this one lacks.
[[noreturn]] void refuse_for_lack_of_code(bool has_newer_ptx);

/// The calling thread's GPU.
int current_device();
void use_device(int index);

DeviceLimits current_device_limits();

u64 free_device_bytes();

/// Whether the current GPU has no memory of its own, as on Jetson and DGX Spark.
bool shares_host_memory();

}  // namespace warpsieve::gpu
