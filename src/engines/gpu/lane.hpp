#pragma once

#include <optional>

#include "engines/gpu/prime_store.hpp"

namespace warpsieve::gpu {

/// A stream, with the memory for one chunk. While the host waits for one lane, the other works.
class Lane {
 public:
  explicit Lane(const DeviceLimits& limits) : limits_(limits), results_(1) {}

  const Stream& stream() const { return stream_; }

  u64 hit_bytes() const { return hit_memory_.bytes(); }
  void resize_hit_memory(u64 bytes);

  void start_count(const ChunkPlan& plan, const PrimeStore& primes, bool test_survivors);

  /// Waits for the count. There is none if the chunk's hits did not fit.
  std::optional<u64> finish_count();

 private:
  struct Results {
    u64 count;
    u32 tiles_needed;
  };

  Hits hits_for(const SegmentGrid& grid) const;

  DeviceLimits limits_;
  Stream stream_;
  DeviceBuffer<Results> results_;
  DeviceBuffer<u8> hit_memory_;
  u32 tile_capacity_ = 0;
};

}  // namespace warpsieve::gpu
