#include "engines/cpu/large_primes.hpp"

#include <omp.h>

#include <stdexcept>
#include <utility>

#include "math/cofactor_filter.hpp"
#include "math/seed_primes.hpp"

namespace warpsieve::cpu {
namespace {

constexpr u32 kBandShift = 22;  // 512 KiB of the bitmap
constexpr u32 kSourceModulus = 30;
constexpr CofactorFilter kFilter;

u32 band_count(u64 bitmap_bytes) { return static_cast<u32>(8 * bitmap_bytes >> kBandShift) + 1; }

u32 bucket_limit(u32 threads, const Tuning& tuning) {
  const double band_bytes = (1U << kBandShift) / 8.0;
  return static_cast<u32>(tuning.bucket_share * band_bytes / sizeof(u32) / threads) + 1;
}

// A prime above 2^16 hits each class at most once in 2^16 positions, and once more for each class
// that the band cuts into. The odd number of cache lines keeps buckets out of each other's sets.
u32 bucket_capacity(u32 limit) {
  const u32 hits_of_one_prime = (1U << kBandShift) / kSeedLimit + class_count(2310) + 1;
  return round_up(limit + hits_of_one_prime, 32U) + 16;
}

// Turns an odd number, given as half its distance from the grid's base, into its bit.
class BitFinder {
 public:
  explicit BitFinder(const SegmentGrid& grid)
      : half_modulus_(grid.modulus / 2), reciprocal_(kMaxU64 / half_modulus_ + 1) {
    u32 wheel_class = 0;
    for (u32 half = 0; half < half_modulus_; ++half) {
      if (!is_on_wheel(2 * half + 1, grid.modulus)) continue;
      class_starts_[half] = wheel_class++ * grid.layers * grid.length;
    }
  }

  u32 operator()(u64 offset) const {
    const u64 position = multiply_high(offset, reciprocal_);  // exact while offset < 2^53
    return class_starts_[offset - position * half_modulus_] + static_cast<u32>(position);
  }

 private:
  u64 half_modulus_;
  u64 reciprocal_;
  std::array<u32, 2310 / 2> class_starts_{};
};

}  // namespace

// One thread's way from primes to its buckets.
class LargePrimes::Lister {
 public:
  Lister(LargePrimes& owner, const SegmentGrid& grid, u32 thread)
      : bit_of_(grid),
        base_(grid.base()),
        offset_end_((grid.range.stop - base_ + 1) / 2),
        buckets_(owner.buckets_.data<u32>() + u64{thread} * owner.bands_ * owner.bucket_capacity_),
        sizes_(owner.sizes_[thread].data()),
        capacity_(owner.bucket_capacity_),
        limit_(owner.bucket_limit_) {}

  // Returns whether a bucket is now full.
  bool list(u64 prime) const {
    const u64 cofactor = (base_ / prime + 1) | 1;
    u64 offset = (cofactor * prime - base_) / 2;  // right even if the product wraps
    bool full = false;
    for (CofactorFilter::Place place(cofactor); offset < offset_end_;
         place.advance(), offset += 32 * prime) {
      u32 hits = kFilter.passing(place);
      if (const u64 room = offset_end_ - 1 - offset; room < 31 * prime) {
        hits &= (2U << room / prime) - 1;
      }
      for (; hits != 0; hits &= hits - 1) {
        const u32 bit = bit_of_(offset + std::countr_zero(hits) * prime);
        const u32 band = bit >> kBandShift;
        const u32 size = sizes_[band]++;
        buckets_[u64{band} * capacity_ + size] = bit;
        full |= size >= limit_;
      }
    }
    return full;
  }

 private:
  BitFinder bit_of_;
  u64 base_;
  u64 offset_end_;
  u32* buckets_;
  u32* sizes_;
  u64 capacity_;
  u64 limit_;
};

LargePrimes::LargePrimes(u64 bitmap_bytes, u32 threads, const VectorPath& path,
                         const Tuning& tuning)
    : bitmap_bytes_(bitmap_bytes),
      bands_(band_count(bitmap_bytes)),
      bucket_limit_(bucket_limit(threads, tuning)),
      bucket_capacity_(bucket_capacity(bucket_limit_)),
      longest_segment_(8 * std::min(tuning.segment_bytes, 4 * tuning.block_bytes)),
      seeds_(make_wheel_primes(kSourceModulus, seed_primes(),
                               {path.presieve_limit, tuning.dense_limit, kSeedLimit}, 1)),
      bitmap_(bitmap_bytes),
      buckets_(u64{threads} * bands_ * bucket_capacity_ * sizeof(u32)),
      sizes_(threads, std::vector<u32>(bands_ + 16)) {}  // 16 keeps threads off each other's lines

u64 LargePrimes::bytes_needed(u64 bitmap_bytes, u32 threads, const Tuning& tuning) {
  if (bitmap_bytes == 0) return 0;
  const u64 buckets = u64{threads} * band_count(bitmap_bytes);
  return bitmap_bytes + buckets * bucket_capacity(bucket_limit(threads, tuning)) * sizeof(u32);
}

void LargePrimes::mark(const SegmentGrid& grid, Range primes, std::span<Segment> segments) {
  if (grid.positions() > 8 * bitmap_bytes_) throw std::logic_error("a chunk outgrew its bitmap");
  const auto threads = static_cast<u32>(segments.size());
  const auto source = SegmentGrid::covering(primes, kSourceModulus, longest_segment_, 16 * threads);
  const u32 classes = class_count(kSourceModulus);
  const u32 seed_limit = square_root(primes.stop);
  std::atomic<u32> next_segment = 0;

#pragma omp parallel num_threads(threads)
  {
    const auto thread = static_cast<u32>(omp_get_thread_num());
    const Lister lister(*this, grid, thread);
    Segment& segment = segments[thread];
    for (u32 index = next_segment++; index < source.segments(); index = next_segment++) {
      segment.sieve(source.progression(seeds_.residues[index % classes], index / classes), seeds_,
                    seed_limit);
      segment.for_each_survivor([&](u64 prime) {
        if (lister.list(prime)) pause_wanted_ = true;
        if (pause_wanted_.load(std::memory_order_relaxed)) empty_buckets();
      });
    }
    while (empty_buckets()) {
    }
  }
}

// Every thread joins in. Returns false when none asked for the pause, and so all have finished.
bool LargePrimes::empty_buckets() {
#pragma omp barrier
  const bool was_wanted = pause_wanted_;
  u64* const bitmap = bitmap_.data<u64>();
#pragma omp for schedule(dynamic)
  for (u32 band = 0; band < bands_; ++band) {
    for (std::size_t thread = 0; thread < sizes_.size(); ++thread) {
      const u32* bucket = buckets_.data<u32>() + (thread * bands_ + band) * bucket_capacity_;
      for (const u32 bit : std::span(bucket, std::exchange(sizes_[thread][band], 0))) {
        bitmap[bit / 64] |= u64{1} << bit % 64;
      }
    }
  }
#pragma omp single
  pause_wanted_ = false;
  return was_wanted;
}

}  // namespace warpsieve::cpu
