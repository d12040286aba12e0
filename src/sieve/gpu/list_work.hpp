// Engine::test() and Engine::match() on the device.
#pragma once

#include <span>

#include "kernels/runtime/device.hpp"
#include "kernels/runtime/stream.hpp"

namespace warpsieve::gpu {

struct ListWork {
  DeviceLimits limits;
  StreamHandle stream;
  u64 batch_size;  // so many numbers are on the device at once

  void test(std::span<const u64> numbers, std::span<u8> answers) const;
  void match(std::span<const u64> primes, std::span<u64> entries, std::span<u32> listed) const;
};

}  // namespace warpsieve::gpu
