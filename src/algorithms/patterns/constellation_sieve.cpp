#include "algorithms/patterns/constellation_sieve.hpp"

#include <omp.h>

#include <algorithm>
#include <numeric>

#include "math/seed_primes.hpp"
#include "platform/threads.hpp"

namespace warpsieve {

std::shared_ptr<ConstellationSieve> ConstellationSieve::make(const Engine& engine, Range range,
                                                             Patterns patterns) {
  if (!engine.cpu || range.stop <= kSeedLimit) return nullptr;
  const cpu::Tuning& tuning = engine.cpu->tuning;
  const cpu::JobPlan plan =
      cpu::plan_job(range, Need::kCount, engine.threads, engine.memory_cap, tuning);
  const u64 bytes = plan.memory_bytes + plan.threads * cpu::Segment::bytes_needed(tuning);
  if (plan.uses_buckets() || plan.tests_survivors || bytes > engine.memory_cap.value_or(kMaxU64))
    return nullptr;
  return std::make_shared<ConstellationSieve>(range, plan, *engine.cpu, std::move(patterns));
}

ConstellationSieve::ConstellationSieve(Range range, const cpu::JobPlan& plan,
                                       const cpu::Settings& settings, Patterns patterns)
    : plan_(plan), tuning_(settings.tuning), patterns_(std::move(patterns)) {
  while (segments_.size() < u64{2} * plan.threads) segments_.emplace_back(settings.path, tuning_);
  primes_ = cpu::make_visited_primes(range, plan, settings, segments_.front());
}

// No tuplet spans kSeedLimit, as the primes on either side of it are 30 apart.
u64 ConstellationSieve::count_among_seeds(Range range) const {
  const std::span<const u32> seeds = seed_primes(range);
  u64 count = 0;
  for (const std::vector<u32>& offsets : patterns_) {
    for (std::size_t first = 0; first + offsets.size() <= seeds.size(); ++first) {
      const auto is_member = [&](u32 offset, u32 prime) { return prime == seeds[first] + offset; };
      count += std::ranges::equal(offsets, seeds.subspan(first, offsets.size()), is_member) ? 1 : 0;
    }
  }
  return count;
}

u64 ConstellationSieve::count(const Stretch& stretch) {
  const Range range = stretch.range;
  u64 total = count_among_seeds(range);
  const u64 last_start = range.stop - std::min<u64>(range.stop, patterns_.front().back());
  const u64 first_start = std::max<u64>(range.start, kSeedLimit + 1);
  if (first_start > last_start) return total;

  for (std::optional<Range> rest = Range{first_start, last_start}; rest;) {
    const Range chunk = cpu::next_chunk(clear_of_sieving_primes(*rest), plan_);
    for (const std::vector<u32>& offsets : patterns_) total += count_starts(chunk, offsets);
    rest = rest->after(chunk);
    if (stretch.progress) stretch.progress({chunk.start, rest ? chunk.stop : range.stop});
  }
  return total;
}

u64 ConstellationSieve::count_starts(Range starts, std::span<const u32> offsets) {
  std::vector<u32> classes;
  std::ranges::copy_if(primes_.residues, std::back_inserter(classes), [&](u32 residue) {
    return std::ranges::all_of(
        offsets, [&](u32 offset) { return std::gcd(residue + offset, plan_.modulus) == 1; });
  });

  const cpu::SegmentGrid grid = cpu::plan_grid(starts, plan_, tuning_);
  const u32 limit = square_root(starts.stop + offsets.back());
  u64 total = 0;
#pragma omp parallel for schedule(dynamic) num_threads(team_size(plan_.threads)) reduction(+ : total)
  for (u64 index = 0; index < classes.size() * grid.layers; ++index) {
    cpu::Segment& firsts = segments_[omp_get_thread_num()];
    cpu::Segment& members = segments_[plan_.threads + omp_get_thread_num()];
    const cpu::Progression own =
        grid.progression(classes[index / grid.layers], index % grid.layers);
    firsts.sieve(own, primes_, limit);
    for (const u32 offset : offsets.subspan(1)) {
      members.sieve({own.first + offset, own.begin, own.end}, primes_, limit);
      firsts.merge(members);
    }
    total += firsts.count_survivors();
  }
  return total;
}

}  // namespace warpsieve
