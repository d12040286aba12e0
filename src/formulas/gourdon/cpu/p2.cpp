// A task lists its places x/p, and then sieves the eight classes of a wheel of 30 in turn. Only the
// sum of the counts is wanted, so the classes are never put in order.
#include "formulas/gourdon/cpu/class_sieve.hpp"
#include "formulas/gourdon/cpu/tasks.hpp"
#include "platform/popcount_clones.hpp"

namespace warpsieve::gourdon {
namespace {

// A task is short enough that its primes p lie within this many numbers.
constexpr u64 kMostPrimeWidth = u64{4'000} * kWordWidth;

struct ClassSum {
  u64 sum = 0;
  u64 count = 0;
};

// `places` are offsets from the segment's start, and never rise.
WARPSIEVE_POPCOUNT_CLONES ClassSum count_class(std::span<const u64> crossed_off, u32 residue,
                                               std::span<const u32> places) {
  constexpr u64 kRankedWords = 512;
  std::array<u32, kRankedWords + 1> before;
  ClassSum total;
  auto place = places.rbegin();
  for (u64 first = 0; first < crossed_off.size(); first += kRankedWords) {
    const u64 size = std::min(kRankedWords, crossed_off.size() - first);
    const u64* const words = &crossed_off[first];
    for (u64 word = 0; word < size; ++word) {
      before[word] = total.count;
      total.count += count_ones(~words[word]);
    }
    before[size] = total.count;
    for (; place != places.rend(); ++place) {
      const u64 positions = (*place + kByteWidth - residue) / kByteWidth - 64 * first;
      if (positions > 64 * size) break;
      total.sum += before[positions / 64] +
                   count_ones(~words[positions / 64] & ((u64{1} << positions % 64) - 1));
    }
  }
  return total;
}

struct P2Term {
  LeafSum sum(u64 low, u64 high, cpu::Segment& segment, std::vector<u32>& places) const {
    places.clear();
    if (const std::optional<Range> primes = plan.p2_primes_within({plan.parameters.x, low, high})) {
      prime_sieve.sieve(segment, 1, round_down(primes->start - 1, 2U), round_up(primes->stop, 2U));
      segment.for_each_survivor([&](u64 p) {
        if (primes->contains(p))
          places.push_back(static_cast<u32>(divide(plan.parameters.x, p) - low));
      });
    }
    LeafSum total{0, {0}, {static_cast<i64>(places.size())}};
    for (const u32 residue : place_sieve.residues()) {
      const ClassSum own =
          count_class(place_sieve.sieve(segment, residue, low, high), residue, places);
      total.sum += own.sum;
      total.counts[0] += own.count;
    }
    return total;
  }

  const Plan& plan;
  ClassSieve prime_sieve;
  ClassSieve place_sieve;
};

}  // namespace

Worker<LeafSum> start_p2_on_cpu(const TermWork& work, const Engine& engine) {
  const Plan& plan = work.plan;
  cpu::Settings settings = *engine.cpu;
  const u64 widest = u64{settings.tuning.segment_bytes} / 8 * 8 * kWordWidth;
  const u64 prime_width = std::min(kMostPrimeWidth, work.tuning.p2_window);
  settings.tuning.segment_bytes =
      std::max<u32>(settings.tuning.segment_bytes, kMostPrimeWidth / 15);

  const u32 threads = useful_threads(work, engine);
  const auto term = std::make_shared<const P2Term>(
      P2Term{plan,
             {2, plan.root + 1, settings, threads},
             {kByteWidth, plan.p2_indices.stop + 1, settings, threads}});
  const auto make_task = [term, settings]() -> Task {
    return [term, segment = std::make_shared<cpu::Segment>(settings.path, settings.tuning),
            places = std::vector<u32>()](u64 low, u64 high) mutable {
      return term->sum(low, high, *segment, places);
    };
  };
  return task_worker(work, threads, make_task, [&plan, widest, prime_width](u64 low) {
    return std::min(plan.p2_reach(low, prime_width), low + widest);
  });
}

}  // namespace warpsieve::gourdon
