#include "sieve/cpu/large_primes.hpp"

#include <numeric>
#include <stdexcept>
#include <utility>

#include "math/estimates.hpp"
#include "math/patterns/class_grid.hpp"
#include "math/seed_primes.hpp"
#include "platform/threads.hpp"

namespace warpsieve::cpu {
namespace {

constexpr u32 kBandShift = 21;  // 256 KiB of the bitmap
constexpr u64 kBandWords = (1U << kBandShift) / 64;

u32 band_count(u64 bitmap_bytes) { return static_cast<u32>(8 * bitmap_bytes >> kBandShift) + 1; }

u32 bucket_limit(u32 threads, const Tuning& tuning) {
  const double band_bytes = (1U << kBandShift) / 8.0;
  return static_cast<u32>(tuning.bucket_share * band_bytes / sizeof(u32) / threads) + 1;
}

// There are too many buckets for the hardware prefetcher, so each is prefetched this many hits
// ahead.
constexpr u32 kBucketLookAhead = 32;

// The odd number of cache lines maps the buckets to different cache sets.
u32 bucket_capacity(u32 limit) { return round_up(limit + kBucketLookAhead, 32U) + 16; }

// Listing pauses at least after this many segments of primes for each thread, so that a job can be
// cancelled in between.
constexpr u32 kSegmentsBetweenPauses = 16;

// The primes are made in the classes of a wheel that all strides divide. Its residues have 16 bits.
constexpr u64 kLargestSourceWheel = 0xffff;

u64 source_wheel(std::span<const u32> strides) {
  u64 wheel = 30;
  for (const u32 stride : strides) {
    if (wheel <= kLargestSourceWheel) wheel = std::lcm(wheel, u64{stride});
  }
  return wheel <= 210 ? std::lcm(wheel, u64{7}) : wheel;
}

// The primes of this many words of a segment are listed together.
constexpr u32 kListedWords = 16;
constexpr u32 kMostListedPrimes = 64 * kListedWords;

// Hits are gathered in batches, so that placing them is one long loop with no branch to miss.
constexpr u32 kHitBatch = 256;

// For each byte, the places of its clear bits, and how many they are.
struct ClearBits {
  using Places [[gnu::vector_size(16)]] = u16;

  constexpr ClearBits() {
    for (u32 byte = 0; byte < 256; ++byte) {
      for (u16 bit = 0; bit < 8; ++bit) {
        if ((byte >> bit & 1) == 0) places[byte][counts[byte]++] = bit;
      }
    }
  }

  // It may write up to seven more.
  std::span<const u16> write(std::span<const u64> words, u16* const out) const {
    u16* end = out;
    Places start{};
#pragma GCC unroll 8
    for (const u8 byte : std::span(reinterpret_cast<const u8*>(words.data()), words.size_bytes())) {
      const Places own = same_bits<Places>(places[byte]) + start;
      std::memcpy(end, &own, sizeof(own));
      end += counts[byte];
      start += 8;
    }
    return {out, end};
  }

  std::array<std::array<u16, 8>, 256> places{};
  std::array<u8, 256> counts{};
};

constexpr ClearBits kClearBits;

// The primes up to here have so many multiples that it pays to filter them.
double filtered_limit(double offsets, const Tuning& tuning) {
  return offsets / tuning.least_filtered_multiples;
}

}  // namespace

// The segments in which the primes are made.
struct LargePrimes::Source {
  std::vector<u64> residues;
  patterns::ClassGrid grid;
  std::atomic<u64> next = 0;
};

// Lists the hits of some of the primes in one set of buckets.
class alignas(64) LargePrimes::Lister {
 public:
  Lister(LargePrimes& owner, const BitmapLayout& layout, u32 set)
      : owner_(owner),
        layout_(layout),
        offsets_(layout.offsets),
        filtered_limit_(owner.find_offsets_ == nullptr
                            ? kMaxU64
                            : static_cast<u64>(filtered_limit(offsets_, owner.tuning_))),
        set_(set) {}

  // Carries on until a pause is wanted, or no primes are left.
  void run(Source& source, Segment& segment) {
    while (!owner_.pause_wanted_.load(std::memory_order_relaxed)) {
      if (!words_left_.empty()) {
        list_next_words();
        continue;
      }
      const u64 index = source.next++;
      if (index >= source.grid.segments()) return place_batch();
      make_primes(source.grid.segment(index, source.residues.data()), segment);
      if ((index + 1) % (kSegmentsBetweenPauses * owner_.sizes_.size()) == 0)
        owner_.pause_wanted_ = true;
    }
  }

 private:
  void make_primes(patterns::ClassSegment own, Segment& segment) {
    if (own.size == 0) return;
    const WheelPrimes& seeds = owner_.seeds_;
    const bool is_light = owner_.find_offsets_ != nullptr &&
                          static_cast<double>(own.first) >
                              owner_.tuning_.lightly_sieved_above * static_cast<double>(offsets_);
    segment.sieve({own.first, 0, own.size}, seeds, is_light ? 0 : kSeedLimit);
    words_left_ = segment.words();
    position_ = 0;
    multiples_.clear();
    for (std::size_t i = 0; i < layout_.members.size(); ++i)
      multiples_.emplace_back(layout_.members[i], owner_.filters_[i], own.first, seeds.modulus);
  }

  void list_next_words() {
    const u64 least_prime = multiples_.front().prime_at(position_);
    const std::span<const u64> words =
        words_left_.first(std::min<u64>(kListedWords, words_left_.size()));
    const std::span<const u16> positions = kClearBits.write(words, positions_.data());
    for (std::size_t i = 0; i < multiples_.size(); ++i) {
      if (least_prime <= filtered_limit_) {
        list_filtered(multiples_[i], owner_.filters_[i], positions);
      } else {
        list_all(multiples_[i], positions);
      }
    }
    words_left_ = words_left_.subspan(words.size());
    position_ += 64 * words.size();
  }

  // In each round, every prime that is left gives its next multiple.
  void list_all(const Multiples& multiples, std::span<const u16> positions) {
    const u64 end = offsets_;
    PrimeCursor* const first = cursors_.data();
    PrimeCursor* last =
        owner_.find_offsets_(multiples.finder_from(position_), positions, end, first);
    while (last != first) {
      u64* hit = &batch_[batch_size_];
      batch_size_ += last - first;
      for (const auto [offset, prime] : std::span(first, std::exchange(last, first))) {
        *hit++ = offset;
        *last = {offset + prime, prime};
        last += offset + prime < end ? 1 : 0;
      }
      if (batch_size_ >= kHitBatch) place_batch();
    }
  }

  void list_filtered(const Multiples& multiples, const StrideFilter& filter,
                     std::span<const u16> positions) {
    for (const u16 position : positions) {
      const u64 prime = multiples.prime_at(position_ + position);
      auto [offset, place] = multiples.first_at(position_ + position);
      if (offset >= offsets_) continue;
      // The multiples in the range, from `offset` on. There are fewer than 2^29.
      u64 left = (offsets_ + prime - 1 - offset) / prime;
      for (;; place = place.after(32), offset += 32 * prime, left -= 32) {
        gather(filter.passing(place) & ((u64{1} << std::min<u64>(left, 32)) - 1), offset, prime);
        if (batch_size_ >= kHitBatch) place_batch();
        if (left <= 32) break;
      }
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

  // Turns the batch's offsets into their bits, and drops those that are off the wheel.
  std::span<const u64> take_bits() {
    const u32* const starts = layout_.plane_starts.data();
    const u64 turn = layout_.plane_starts.size();
    const u64 reciprocal = (u64{1} << 63) / turn + 1;
    u64 size = 0;
#pragma GCC unroll 4
    for (const u64 offset : std::span(batch_).first(std::exchange(batch_size_, 0))) {
      const u64 position = multiply_high(2 * offset, reciprocal);  // exact while offset < 2^50
      const u32 start = starts[offset - position * turn];
      batch_[size] = start + position;
      size += start != BitmapLayout::kNoPlane ? 1 : 0;
    }
    return std::span(batch_).first(size);
  }

  [[gnu::noinline]] void place_batch() {
    u32* const buckets = owner_.bucket(set_, 0);
    u32* const sizes = owner_.sizes_[set_].data();
    const u64 capacity = owner_.bucket_capacity_;
    const u32 limit = owner_.bucket_limit_;
    for (const u64 bit : take_bits()) {
      const u64 band = bit >> kBandShift;
      if (sizes[band] == limit) [[unlikely]] {
        owner_.mark_past_full_bucket(static_cast<u32>(bit));
        continue;
      }
      u32* const slot = buckets + band * capacity + sizes[band]++;
      *slot = static_cast<u32>(bit);
      __builtin_prefetch(slot + kBucketLookAhead, 1);
    }
  }

  LargePrimes& owner_;
  const BitmapLayout& layout_;
  u64 offsets_;
  u64 filtered_limit_;
  u32 set_;

  // The segment of primes.
  std::vector<Multiples> multiples_;
  std::span<const u64> words_left_;
  u64 position_ = 0;

  std::array<u16, kMostListedPrimes + 8> positions_{};
  std::array<PrimeCursor, kMostListedPrimes> cursors_;
  u32 batch_size_ = 0;
  std::array<u64, kHitBatch + kMostListedPrimes> batch_;
};

bool LargePrimes::serves(std::span<const u32> strides) {
  return source_wheel(strides) <= kLargestSourceWheel;
}

LargePrimes::LargePrimes(std::span<const u32> strides, u64 bitmap_bytes, u32 threads,
                         const VectorPath& path, const Tuning& tuning)
    : find_offsets_(path.find_offsets),
      tuning_(tuning),
      bitmap_bytes_(bitmap_bytes),
      bands_(band_count(bitmap_bytes)),
      bucket_limit_(bucket_limit(threads, tuning)),
      bucket_capacity_(bucket_capacity(bucket_limit_)),
      filters_(strides.begin(), strides.end()),
      seeds_(make_wheel_primes(static_cast<u32>(source_wheel(strides)), seed_primes(),
                               {path.presieve_limit, kSeedLimit}, 1)),
      bitmap_(bitmap_bytes + sizeof(u64)),
      buckets_(u64{threads} * bands_ * bucket_capacity_ * sizeof(u32)),
      sizes_(threads, std::vector<u32>(bands_ + 16)) {}  // 16 more, against false sharing

u64 LargePrimes::wanted_bitmap_bytes(u64 root, u32 threads, const Tuning& tuning) {
  const double each = tuning.bitmap_bytes_per_prime * static_cast<double>(prime_count_bound(root));
  return std::min(threads * static_cast<u64>(each) + tuning.least_bitmap_bytes,
                  tuning.most_bitmap_bytes);
}

u64 LargePrimes::bytes_needed(u64 members, u64 bitmap_bytes, u32 threads, const Tuning& tuning) {
  const u64 buckets = u64{threads} * band_count(bitmap_bytes);
  return members * sizeof(StrideFilter) + threads * sizeof(Lister) + bitmap_bytes +
         buckets * bucket_capacity(bucket_limit(threads, tuning)) * sizeof(u32);
}

double LargePrimes::cost(std::span<const u32> strides, double offsets, double share, Range primes,
                         const Tuning& tuning) {
  const auto least = static_cast<double>(primes.start);
  const auto greatest = static_cast<double>(primes.stop);
  const double middle = std::clamp(filtered_limit(offsets, tuning), least, greatest);
  const double filtered = offsets * sum_of_reciprocals(least, middle);
  const double unfiltered = offsets * sum_of_reciprocals(middle, greatest);
  const auto count = [](double limit) { return prime_count_bound(static_cast<u64>(limit)); };
  const auto filtered_primes = static_cast<double>(count(middle) - count(least));

  double cost = tuning.source_cost * primes.width() + tuning.cleared_bit_cost * offsets * share;
  for (const u32 stride : strides) {
    const double hits = StrideFilter::passing_share(stride) * filtered + share * unfiltered;
    cost += tuning.filtered_prime_cost * filtered_primes +
            tuning.unfiltered_cost * (greatest - middle) + tuning.multiple_cost * unfiltered +
            tuning.bucketed_hit_cost * hits;
  }
  return cost;
}

void LargePrimes::mark(const BitmapLayout& layout, Range primes, std::span<Segment> segments) {
  if (layout.bits > std::min<u64>(8 * bitmap_bytes_, kMaxU32))
    throw std::logic_error("a chunk outgrew its bitmap");
  const auto threads = static_cast<u32>(segments.size());
  parallel_for(bands_, threads, [&](u64 band) { std::ranges::fill(words_of_band(band), 0); });
  for (std::vector<u32>& sizes : sizes_) std::ranges::fill(sizes, 0);  // if the last was cancelled

  const u32 longest = round_up(8 * std::min(tuning_.segment_bytes / 2, 4 * tuning_.block_bytes),
                               patterns::ClassGrid::kLengthStep);
  Source source{{seeds_.residues.begin(), seeds_.residues.end()},
                patterns::ClassGrid::covering(primes, seeds_.modulus, seeds_.residues.size(),
                                              longest, u64{16} * threads)};
  std::vector<Lister> listers;
  listers.reserve(threads);
  for (u32 set = 0; set < threads; ++set) listers.emplace_back(*this, layout, set);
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

std::span<u64> LargePrimes::words_of_band(u32 band) const {
  const u64 first = band * kBandWords;
  return {bitmap() + first, std::min(kBandWords, bitmap_bytes_ / sizeof(u64) - first)};
}

void LargePrimes::empty_buckets(u32 band) {
  // Fetching a band in order is far quicker than missing the cache at each hit.
  const std::span<const volatile u64> own = words_of_band(band);
  for (std::size_t word = 0; word < own.size(); word += 8)
    [[maybe_unused]] const u64 fetched = own[word];

  u64* const words = bitmap();
  for (std::size_t set = 0; set < sizes_.size(); ++set) {
    for (const u32 bit : std::span(bucket(set, band), std::exchange(sizes_[set][band], 0)))
      words[bit / 64] |= u64{1} << bit % 64;
  }
}

}  // namespace warpsieve::cpu
