#include "sieve/cpu/large_primes.hpp"

#include <stdexcept>
#include <utility>

#include "math/seed_primes.hpp"
#include "platform/threads.hpp"
#include "sieve/cpu/class_cofactors.hpp"

namespace warpsieve::cpu {
namespace {

constexpr u32 kBandShift = 21;  // 256 KiB of the bitmap
constexpr u32 kSourceModulus = 30;

u32 band_count(u64 bitmap_bytes) { return static_cast<u32>(8 * bitmap_bytes >> kBandShift) + 1; }

u32 bucket_limit(u32 threads, const Tuning& tuning) {
  const double band_bytes = (1U << kBandShift) / 8.0;
  return static_cast<u32>(tuning.bucket_share * band_bytes / sizeof(u32) / threads) + 1;
}

// Hits are gathered in batches, so that placing them is one long loop with no branch to miss.
constexpr u32 kHitBatch = 256;
constexpr u32 kBatchRoom =
    kHitBatch + 32 + 4;  // one more window, and what its last round overshoots

// There are too many buckets for the hardware prefetcher, so each is prefetched this many hits
// ahead.
constexpr u32 kLookAhead = 32;

// Listing pauses at least after this many segments of primes for each thread, so that a job can be
// cancelled in between.
constexpr u32 kSegmentsBetweenPauses = 16;

// The odd number of cache lines maps the buckets to different cache sets.
u32 bucket_capacity(u32 limit) { return round_up(limit + kLookAhead, 32U) + 16; }

}  // namespace

// Turns a number, given as its strides from the grid's base, into its bit.
class BitFinder {
 public:
  explicit BitFinder(const SegmentGrid& grid)
      : strides_in_turn_(grid.modulus / grid.stride), reciprocal_(kMaxU64 / strides_in_turn_ + 1) {
    u32 wheel_class = 0;
    for (u32 strides = 0; strides < strides_in_turn_; ++strides) {
      if (!is_on_wheel(strides * grid.stride + 1, grid.modulus)) continue;
      class_starts_[strides] = wheel_class++ * grid.layers * grid.length;
    }
  }

  u32 operator()(u64 offset) const {
    const u64 position = multiply_high(offset, reciprocal_);  // exact while offset < 2^53
    return class_starts_[offset - position * strides_in_turn_] + static_cast<u32>(position);
  }

 private:
  u64 strides_in_turn_;
  u64 reciprocal_;
  std::array<u32, 2310 / 2> class_starts_{};
};

// The segments in which the primes are made.
struct LargePrimes::Source {
  SegmentGrid grid;
  std::atomic<u32> next = 0;
};

// Lists the hits of some of the primes in one set of buckets.
template <u32 Stride>
class alignas(64) LargePrimes::Lister {
 public:
  Lister(LargePrimes& owner, const SegmentGrid& grid, u32 set)
      : owner_(owner),
        bit_of_(grid),
        base_(grid.base()),
        offset_end_((grid.range.stop - base_ + Stride - 1) / Stride),
        set_(set) {}

  // Carries on until a pause is wanted, or no primes are left.
  void run(Source& source, Segment& segment) {
    const u32 classes = class_count(kSourceModulus);
    while (!owner_.pause_wanted_.load(std::memory_order_relaxed)) {
      if (words_left_ != 0) {
        segment.for_each_survivor([&](u64 prime) { list(prime); },
                                  segment.words().size() - words_left_--, 1);
        continue;
      }
      const u32 index = source.next++;
      if (index >= source.grid.segments()) return place_batch();
      segment.sieve(
          source.grid.progression(owner_.seeds_.residues[index % classes], index / classes),
          owner_.seeds_, square_root(source.grid.range.stop));
      words_left_ = segment.words().size();
      if ((index + 1) % (kSegmentsBetweenPauses * owner_.sizes_.size()) == 0)
        owner_.pause_wanted_ = true;
    }
  }

 private:
  static constexpr ClassCofactors<Stride> kCofactors{};

  void list(u64 prime) {
    const u64 cofactor = kCofactors.first_above(base_ / prime, prime);
    u64 offset = (cofactor * prime - base_) / Stride;  // right even if the product wraps
    if (offset >= offset_end_) return;                 // as most do in a narrow range
    CofactorFilter::Place place = kCofactors.place_of(cofactor, prime);
    // The multiples in the range, from `offset` on.
    u64 left = (offset_end_ + prime - 1 - offset) / prime;
    for (;; place = place.after(32), offset += 32 * prime, left -= 32) {
      gather(kCofactors.passing(place) & ((u64{1} << std::min<u64>(left, 32)) - 1), offset, prime);
      if (batch_size_ >= kHitBatch) place_batch();
      if (left <= 32) return;
    }
  }

  [[gnu::noinline]] void place_batch() {
    u32* const buckets = owner_.bucket(set_, 0);
    u32* const sizes = owner_.sizes_[set_].data();
    const u64 capacity = owner_.bucket_capacity_;
    const u32 limit = owner_.bucket_limit_;
    for (const u64 offset : std::span(batch_.data(), std::exchange(batch_size_, 0))) {
      const u32 bit = bit_of_(offset);
      const u32 band = bit >> kBandShift;
      if (sizes[band] == limit) [[unlikely]] {
        owner_.mark_past_full_bucket(bit);
        continue;
      }
      u32* const slot = buckets + band * capacity + sizes[band]++;
      *slot = bit;
      __builtin_prefetch(slot + kLookAhead, 1);
    }
  }

  // In rounds of four, whether or not there are so many: the processor then predicts the loop.
  void gather(u64 hits, u64 offset, u64 prime) {
    u64 size = batch_size_;
    do {
#pragma GCC unroll 4
      for (int slot = 0; slot < 4; ++slot) {
        batch_[size] = offset + std::countr_zero(hits | u64{1} << 32) * prime;
        size += hits != 0 ? 1 : 0;
        hits &= hits - 1;
      }
    } while (hits != 0);
    batch_size_ = static_cast<u32>(size);
  }

  LargePrimes& owner_;
  BitFinder bit_of_;
  u64 base_;
  u64 offset_end_;
  u32 set_;
  u64 words_left_ = 0;  // of the segment of primes
  u32 batch_size_ = 0;
  std::array<u64, kBatchRoom> batch_;
};

LargePrimes::LargePrimes(u64 bitmap_bytes, u32 threads, u32 seed_limit, const VectorPath& path,
                         const Tuning& tuning)
    : bitmap_bytes_(bitmap_bytes),
      bands_(band_count(bitmap_bytes)),
      bucket_limit_(bucket_limit(threads, tuning)),
      bucket_capacity_(bucket_capacity(bucket_limit_)),
      longest_segment_(8 * std::min(tuning.segment_bytes, 4 * tuning.block_bytes)),
      seeds_(
          make_wheel_primes(kSourceModulus, seed_primes(), {path.presieve_limit, seed_limit}, 1)),
      bitmap_(bitmap_bytes),
      buckets_(u64{threads} * bands_ * bucket_capacity_ * sizeof(u32)),
      sizes_(threads, std::vector<u32>(bands_ + 16)) {}  // 16 more, against false sharing

u64 LargePrimes::bytes_needed(u64 bitmap_bytes, u32 threads, const Tuning& tuning) {
  const u64 buckets = u64{threads} * band_count(bitmap_bytes);
  return bitmap_bytes + buckets * bucket_capacity(bucket_limit(threads, tuning)) * sizeof(u32);
}

void LargePrimes::mark(const SegmentGrid& grid, Range primes, std::span<Segment> segments) {
  if (grid.positions() > 8 * bitmap_bytes_) throw std::logic_error("a chunk outgrew its bitmap");
  switch (grid.stride) {
    case 2:
      return mark_class<2>(grid, primes, segments);
    case 6:
      return mark_class<6>(grid, primes, segments);
    case 10:
      return mark_class<10>(grid, primes, segments);
    case 14:
      return mark_class<14>(grid, primes, segments);
    case 30:
      return mark_class<30>(grid, primes, segments);
    default:
      throw std::logic_error("no lister is compiled for this stride");
  }
}

template <u32 Stride>
void LargePrimes::mark_class(const SegmentGrid& grid, Range primes, std::span<Segment> segments) {
  const auto threads = static_cast<u32>(segments.size());
  Source source{SegmentGrid::covering(primes, kSourceModulus, longest_segment_, 16 * threads)};
  std::vector<Lister<Stride>> listers;
  listers.reserve(threads);
  for (u32 set = 0; set < threads; ++set) listers.emplace_back(*this, grid, set);
  do {
    pause_wanted_ = false;
    parallel_for(threads, threads, [&](u64 set) { listers[set].run(source, segments[set]); });
    if (has_full_bucket_.exchange(false) || !pause_wanted_)
      parallel_for(bands_, threads, [&](u64 band) { empty_buckets(band); });
  } while (pause_wanted_);
}

void LargePrimes::mark_past_full_bucket(u32 bit) {
  std::atomic_ref(bitmap()[bit / 64]).fetch_or(u64{1} << bit % 64, std::memory_order_relaxed);
  has_full_bucket_.store(true, std::memory_order_relaxed);
  pause_wanted_.store(true, std::memory_order_relaxed);
}

// Prefetching a band in order is far quicker than missing the cache at each hit.
void LargePrimes::fetch_band(u32 band) const {
  const u64 end = std::min(bitmap_bytes_, (band + u64{1}) << kBandShift >> 3);
  for (u64 byte = u64{band} << kBandShift >> 3; byte < end; byte += 64) {
    static_cast<void>(bitmap_.data<volatile u8>()[byte]);
  }
}

void LargePrimes::empty_buckets(u32 band) {
  u64* const words = bitmap();
  fetch_band(band);
  for (std::size_t set = 0; set < sizes_.size(); ++set) {
    for (const u32 bit : std::span(bucket(set, band), std::exchange(sizes_[set][band], 0)))
      words[bit / 64] |= u64{1} << bit % 64;
  }
}

}  // namespace warpsieve::cpu
