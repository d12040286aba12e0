// Two counting sorts by leading bits. The first makes buckets that fit the L1 cache, and the second
// leaves each value one or two places from its own.
#include "matches/sieve/spread_sort.hpp"

#include <bit>
#include <numeric>
#include <span>

#include "platform/threads.hpp"

namespace warpsieve::patterns {
namespace {

constexpr u64 kBucketSize = 2048;
constexpr u64 kLeastBucketsForThreads = 32;

struct Buckets {
  u32 shift;  // each is 2^shift numbers wide
  std::vector<u32> ends;
};

// Groups the values of the range into at most `most` buckets, which is at least 2.
Buckets distribute(Range range, u64 most, std::span<const u64> values, u64* out) {
  const u64 span = range.stop - range.start;
  const auto shift = static_cast<u32>(std::bit_width(span / most));
  std::vector<u32> places((span >> shift) + 1);
  for (const u64 value : values) ++places[(value - range.start) >> shift];
  std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
  for (const u64 value : values) out[places[(value - range.start) >> shift]++] = value;
  return {shift, std::move(places)};
}

// Most steps back are of one place, which cannot be predicted and so is taken without a branch.
void finish_by_insertion(std::span<u64> values) {
  for (std::size_t i = 1; i < values.size(); ++i) {
    const u64 least = std::min(values[i - 1], values[i]);
    values[i] ^= values[i - 1] ^ least;
    std::size_t place = i - 1;
    for (; place != 0 && values[place - 1] > least; --place) values[place] = values[place - 1];
    values[place] = least;
  }
}

}  // namespace

void sort_spread(Range range, std::vector<u64>& values, std::vector<u64>& scratch, u32 threads) {
  if (scratch.size() < values.size()) scratch.resize(values.size());
  const Buckets buckets =
      distribute(range, values.size() / kBucketSize + 2, values, scratch.data());
  const u64 count = buckets.ends.size();
  parallel_for(count, count < kLeastBucketsForThreads ? 1 : threads, [&](u64 bucket) {
    const u32 begin = bucket == 0 ? 0 : buckets.ends[bucket - 1];
    const u32 size = buckets.ends[bucket] - begin;
    const Range own =
        Range{range.start + (bucket << buckets.shift), range.stop}.first(u64{1} << buckets.shift);
    distribute(own, u64{2} * size + 2, std::span(scratch).subspan(begin, size),
               values.data() + begin);
    finish_by_insertion(std::span(values).subspan(begin, size));
  });
}

}  // namespace warpsieve::patterns
