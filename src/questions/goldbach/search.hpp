// This header needs no CUDA.
#pragma once

#include "kernels/runtime/device.hpp"
#include "kernels/runtime/stream.hpp"
#include "math/prime_bits.hpp"

namespace warpsieve::goldbach {
struct Findings;
}

namespace warpsieve::gpu {

/// With a record, which an earlier number has set, it may leave out the least primes up to that.
void find_least_primes(const PrimeBits& bits, std::optional<u64> record,
                       goldbach::Findings* findings, const DeviceLimits& limits,
                       StreamHandle stream);

}  // namespace warpsieve::gpu
