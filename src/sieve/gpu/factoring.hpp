#pragma once

#include "math/folds/fold_result.hpp"
#include "sieve/gpu/downloader.hpp"
#include "sieve/gpu/prime_store.hpp"

namespace warpsieve::gpu {

/// Factors a range, a segment at a time.
class Factoring {
 public:
  /// A column, its count, and more than its share of its slice's start.
  static const u64 kBytesPerNumber;

  Factoring(u32 segment_size, const DeviceLimits& limits);

  /// The store holds all primes up to the root of the segment.
  void write(Range segment, const PrimeStore& primes, Downloader& downloader, const TextSink& sink);

 private:
  DeviceLimits limits_;
  Stream stream_;
  DeviceBuffer<u32> columns_;
  DeviceBuffer<u32> starts_;
};

}  // namespace warpsieve::gpu
