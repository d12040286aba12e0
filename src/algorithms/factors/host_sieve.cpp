// The seed primes are sieved block by block, in the cache. Larger ones are dropped into a whole
// segment beforehand, unless it is so narrow that splitting what is left of each number is quicker.
#include "algorithms/factors/host_sieve.hpp"

#include <algorithm>
#include <atomic>

#include "algorithms/factors/rho.hpp"
#include "math/factor_line.hpp"
#include "math/seed_primes.hpp"
#include "platform/ordered_output.hpp"

namespace warpsieve::factors {
namespace {

constexpr u32 kBlockSize = 4096;
constexpr u32 kLeastSegmentSize = 1U << 18;
constexpr u32 kMostSegmentSize = 1U << 23;

// Splitting one number takes about as long as making and dropping this many large primes.
constexpr u64 kPrimesPerSplit = 1500;

// Four primes above 2^16 would pass 2^64.
struct LargeFactors {
  u32 count = 0;
  std::array<u32, 3> primes{};
};

struct SeedFactors {
  u32 count = 0;
  std::array<u32, kMostSievedFactors> primes;
};

template <class Drop>
void for_each_multiple(Range range, u32 prime, Drop drop) {
  const u64 first = distance_to_multiple(range.start, prime);
  for (u64 index = first; index <= range.stop - range.start; index += prime) drop(index);
}

void drop_large_primes(Engine& engine, Range segment, std::vector<LargeFactors>& columns) {
  const auto drop_all = [&](std::span<const u64> primes) {
#pragma omp parallel for schedule(dynamic, 256) num_threads(engine.threads())
    for (const u64 prime : primes) {
      for_each_multiple(segment, static_cast<u32>(prime), [&](u64 index) {
        LargeFactors& column = columns[index];
        column.primes[std::atomic_ref(column.count).fetch_add(1, std::memory_order_relaxed)] =
            prime;
      });
    }
  };
  select_primes(engine, {{kSeedLimit + 1, square_root(segment.stop)}}, TupletSelector{1},
                {.numbers = drop_all});
}

// `large` is null if the large primes were not sieved.
char* write_block(Range block, LargeFactors* large, char* text) {
  thread_local std::vector<SeedFactors> columns(kBlockSize);
  SeedFactors* const seeds = columns.data();
  const u64 size = block.stop - block.start + 1;
  for (u64 index = 0; index < size; ++index) seeds[index].count = 0;
  const u64 root = std::max(square_root(block.stop), kLeastSievedPrime);
  for (const u32 prime : seed_primes({kLeastSievedPrime, root})) {
    for_each_multiple(block, prime,
                      [&](u64 index) { seeds[index].primes[seeds[index].count++] = prime; });
  }

  LineWriter writer{text};
  for (u64 index = 0; index < size; ++index) {
    Line line(block.start + index, writer);
    for (u32 i = 0; i < seeds[index].count; ++i) line.divide_out(seeds[index].primes[i]);
    if (large != nullptr) {
      const std::span primes(large[index].primes.data(), large[index].count);
      std::ranges::sort(primes);
      for (const u32 prime : primes) line.divide_out(prime);
    } else {
      while (line.rest() > u64{kSeedLimit} * kSeedLimit)
        line.divide_out(least_prime_factor(line.rest()));
    }
    line.finish();
  }
  return writer.end;
}

}  // namespace

void sieve_on_host(Engine& engine, Range range, const TextSink& sink,
                   const ProgressCallback& done) {
  OrderedOutput text(engine.threads(), u64{kBlockSize} * kLongestLine, sink);
  std::vector<LargeFactors> large;
  // Segments start short, so that the first lines come at once, and grow to repay their primes.
  u64 size = kBlockSize;
  for (std::optional<Range> rest = range; rest;) {
    const Range segment = rest->first(size);
    const u64 width = segment.stop - segment.start + 1;
    const u32 root = square_root(segment.stop);
    const u64 primes = prime_count_bound(root);
    const bool sieves_large = root > kSeedLimit && primes < width * kPrimesPerSplit;
    if (sieves_large) {
      large.assign(width, {});
      drop_large_primes(engine, segment, large);
    }
    text.write(divide_up(width, kBlockSize), [&](u64 block, char* room) {
      const u64 first = block * kBlockSize;
      return write_block(Range{segment.start + first, segment.stop}.first(kBlockSize),
                         sieves_large ? &large[first] : nullptr, room);
    });
    if (done) done(segment);
    rest = rest->after(segment);
    size = std::clamp<u64>(primes, kLeastSegmentSize, kMostSegmentSize);
  }
}

}  // namespace warpsieve::factors
