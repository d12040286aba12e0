#include <atomic>

#include "platform/popcount_clones.hpp"
#include "platform/threads.hpp"
#include "questions/goldbach/least_primes.hpp"
#include "questions/goldbach/searcher.hpp"

namespace warpsieve::goldbach {
namespace {

struct ThreadTally {
  std::array<u64, kTriedPrimes> counts{};
  std::array<u64, kTriedPrimes> first_complements{};
  std::vector<u64> hard_cases;
  u64 evens = 0;

  void add(u32 index, u32 count, u64 first) {
    counts[index] += count;
    first_complements[index] = std::max(first_complements[index], ~first);
  }

  void add_hard(u64 offset) { hard_cases.push_back(offset); }

  void merge_into(Findings& findings) const {
    for (u32 index = 0; index < kTriedPrimes; ++index) {
      findings.counts[index] += counts[index];
      findings.first_complements[index] =
          std::max(findings.first_complements[index], first_complements[index]);
    }
    for (const u64 offset : hard_cases) {
      if (findings.hard_count < Findings::kMostHardCases)
        findings.hard_cases[findings.hard_count] = offset;
      ++findings.hard_count;
    }
    findings.evens += evens;
  }
};

WARPSIEVE_POPCOUNT_CLONES void search_tile(const PrimeBits& bits, const Search& search, u32 tile,
                                           ThreadTally& tally) {
  HeldTile held;
  for (u32 group = 0; group < kHeldGroups; ++group) fill_group(bits, tile, group, held);
  for (u32 word = 0; word < kTileWords; ++word) tally.evens += search.run(held, tile, word, tally);
}

void search_bits(const PrimeBits& bits, u32 threads, const FindingsSink& sink) {
  const Search search(bits, kTrials, quick_rounds(sink.record().value_or(0)));
  const auto findings = std::make_unique<Findings>();
  std::atomic<u32> next = 0;
  std::vector<std::unique_ptr<ThreadTally>> tallies(std::min(threads, tile_count(bits)));
  repeat_in_parallel(tallies.size(), [&](u32 thread) {
    const u32 tile = next++;
    if (tile >= tile_count(bits)) return false;
    if (!tallies[thread]) tallies[thread] = std::make_unique<ThreadTally>();
    search_tile(bits, search, tile, *tallies[thread]);
    return true;
  });
  for (const auto& tally : tallies) {
    if (tally) tally->merge_into(*findings);
  }
  sink.take(bits.range, *findings);
}

}  // namespace

Searcher start_on_host(const Engine& engine, Range range) {
  const std::shared_ptr sieve = engine.source->prepare(range, Need::kBits);
  return {sieve,
          [sieve, threads = engine.threads](const Stretch& stretch, const FindingsSink& sink) {
            read_bits(*sieve, stretch,
                      [&](const PrimeBits& bits) { search_bits(bits, threads, sink); });
          }};
}

}  // namespace warpsieve::goldbach
