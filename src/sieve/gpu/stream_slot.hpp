#pragma once

#include <optional>

#include "sieve/gpu/chunk_bits.hpp"
#include "sieve/gpu/prime_store.hpp"

namespace warpsieve::gpu {

/// A stream, with the memory for one chunk. While the host waits for one slot, the other works.
class StreamSlot {
 public:
  explicit StreamSlot(const DeviceLimits& limits) : limits_(limits), results_(1) {}

  const Stream& stream() const { return stream_; }

  u64 bytes() const { return memory_.bytes(); }
  void resize(u64 bytes);

  /// What it holds beside bytes().
  static constexpr u64 fixed_bytes() { return sizeof(Results); }

  /// For other work on the slot's stream, while it holds no chunk.
  u8* memory() const { return memory_.data(); }

  void start_count(const ChunkPlan& plan, const PrimeStore& primes);
  ChunkBits start_bits(const ChunkPlan& plan, const PrimeStore& primes, bool needs_order);

  /// The same for a chunk that ends by kSeedLimit. It needs no finish().
  ChunkBits upload_seed_bits(Range chunk);

  /// Waits for the chunk, and gives its count if that was started. There is no result, and the
  /// bits are wrong, if its hits did not fit.
  std::optional<u64> finish();

 private:
  struct Results {
    u64 count;
    u32 hits_have_overflowed;
  };

  // Lists the chunk's primes and hits in the memory after the first `taken` bytes.
  SieveLaunch start_listing(const ChunkPlan& plan, const PrimeStore& primes, u64 taken);

  DeviceLimits limits_;
  Stream stream_;
  DeviceBuffer<Results> results_;
  DeviceBuffer<u8> memory_;
};

}  // namespace warpsieve::gpu
