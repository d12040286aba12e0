// The CPU's workers for the easy leaves, the hard leaves and P2 of the plain count.
#include "formulas/gourdon/workers.hpp"

#include "formulas/gourdon/cpu/counted_segment.hpp"
#include "formulas/gourdon/cpu/host_tiles.hpp"
#include "formulas/gourdon/cpu/loops.hpp"
#include "formulas/gourdon/cpu/tasks.hpp"
#include "formulas/gourdon/cpu/terms.hpp"
#include "platform/clones.hpp"

namespace warpsieve::gourdon {
namespace {

class EasyTerm {
 public:
  EasyTerm(const TermWork& work, const Engine& engine, u32 threads)
      : work_(work),
        settings_(*engine.cpu),
        loops_(loops_for(settings_.path.instructions)),
        lists_(work, threads),
        sieve_(2, work.plan.easy_indices.stop + 1, settings_, threads) {
    settings_.tuning.segment_bytes = kWidestInterval / 16;
  }

  static u64 furthest_end(u64 /*low*/) { return kMaxU64; }

  Task<LeafSum> make_task() const {
    const auto segment = std::make_shared<cpu::Segment>(settings_.path, settings_.tuning);
    return [this, segment](u64 low, u64 high) { return sum(low, high, *segment); };
  }

 private:
  LeafSum sum(u64 low, u64 high, cpu::Segment& segment) const {
    const Plan& plan = work_.plan;
    const Tuning& tuning = work_.tuning;
    LeafSum total{0, {0}, {0}};
    if (plan.slab.after == 0) add_constants(work_, lists_.tile(), low, high, total);

    for (Interval interval(plan.parameters.x, low, low); interval.high < high;) {
      interval =
          interval.next(plan.parameters.x, std::min(high, interval.high + tuning.cpu_easy_width));
      const SegmentSum own = loops_.sum_easy_leaves(
          {interval, sieve_.sieve(segment, 1, interval.low, interval.high),
           lists_.within(plan, interval), lists_.runs.list, tuning.most_narrow_divisor});
      total.sum += own.sum + u128{own.weight} * total.counts[0];
      total.counts[0] += own.count;
      total.weights[0] += static_cast<i64>(own.weight);
    }
    return total;
  }

  TermWork work_;
  cpu::Settings settings_;
  LeafLoops loops_;
  EasyLists lists_;
  ClassSieve sieve_;
};

WARPSIEVE_POPCOUNT_CLONES i128 sum_ordinary(const Parameters& parameters, const Tables& tables,
                                            const CoprimeTable& coprimes, u64 low, u64 high) {
  return sum_ordinary_in_pieces<i128>(parameters, tables, low, high,
                                      [&](u64 n) { return coprimes.leaf(parameters.x, n); });
}

class HardTerm {
 public:
  HardTerm(const TermWork& work, const Engine& engine, u32 threads)
      : loops_(loops_for(engine.cpu->path.instructions)),
        lists_(work, engine, threads),
        patterns_(loops_.pattern_limit),
        input_{work.plan,
               lists_.tables(),
               lists_.cofactors.list,
               lists_.primes,
               patterns_,
               std::min(work.tuning.hard_width, kCpuSegmentBytes * kByteWidth),
               work.tuning.most_narrow_divisor} {}

  static u64 furthest_end(u64 /*low*/) { return kMaxU64; }
  Task<LeafSum> make_task() const { return std::bind_front(&HardTerm::sum, this); }

 private:
  LeafSum sum(u64 low, u64 high) const {
    LeafSum total = loops_.sum_hard_leaves(input_, low, high);
    total.sum +=
        sum_ordinary(input_.plan.parameters, input_.lists, {coprime_ranks_.data()}, low, high);
    return total;
  }

  LeafLoops loops_;
  HardLists lists_;
  PrimePatterns patterns_;
  std::vector<RankWord> coprime_ranks_ = make_coprime_ranks();
  HardInput input_;
};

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

// A task lists its places x/p, and then sieves the eight classes of a wheel of 30 in turn. Only the
// sum of the counts is wanted, so the classes are never put in order.
class P2Term {
 public:
  P2Term(const TermWork& work, const Engine& engine, u32 threads)
      : plan_(work.plan),
        settings_(*engine.cpu),
        widest_(u64{settings_.tuning.segment_bytes} / 8 * 8 * kWordWidth),
        prime_width_(std::min(kMostPrimeWidth, work.tuning.p2_window)),
        prime_sieve_(2, plan_.root + 1, settings_, threads),
        place_sieve_(kByteWidth, plan_.p2_indices.stop + 1, settings_, threads) {
    settings_.tuning.segment_bytes =
        std::max<u32>(settings_.tuning.segment_bytes, kMostPrimeWidth / 15);
  }

  u64 furthest_end(u64 low) const {
    return std::min(plan_.p2_reach(low, prime_width_), low + widest_);
  }

  Task<LeafSum> make_task() const {
    return [this, segment = std::make_shared<cpu::Segment>(settings_.path, settings_.tuning),
            places = std::vector<u32>()](u64 low, u64 high) mutable {
      return sum(low, high, *segment, places);
    };
  }

 private:
  LeafSum sum(u64 low, u64 high, cpu::Segment& segment, std::vector<u32>& places) const {
    places.clear();
    for_each_p2_prime(plan_, prime_sieve_, segment, low, high, [&](u64 p) {
      places.push_back(static_cast<u32>(divide(plan_.parameters.x, p) - low));
    });
    LeafSum total{0, {0}, {static_cast<i64>(places.size())}};
    for (const u32 residue : place_sieve_.residues()) {
      const ClassSum own =
          count_class(place_sieve_.sieve(segment, residue, low, high), residue, places);
      total.sum += own.sum;
      total.counts[0] += own.count;
    }
    return total;
  }

  const Plan& plan_;
  cpu::Settings settings_;
  u64 widest_;
  u64 prime_width_;
  ClassSieve prime_sieve_;
  ClassSieve place_sieve_;
};

}  // namespace

template <>
Worker<LeafSum> start_on_cpu(const TermWork& work, const Engine& engine) {
  if (work.term == Term::kEasy) return task_worker<LeafSum, EasyTerm>(work, engine);
  if (work.term == Term::kTiles) return tile_worker<LeafSum>(work, engine);
  if (work.term == Term::kHard) return task_worker<LeafSum, HardTerm>(work, engine);
  return task_worker<LeafSum, P2Term>(work, engine);
}

}  // namespace warpsieve::gourdon
