#include "algorithms/patterns/tuplets.hpp"

#include <algorithm>
#include <cmath>

#include "algorithms/boundary_pairs.hpp"
#include "algorithms/counting/count.hpp"
#include "algorithms/patterns/constellation_sieve.hpp"
#include "algorithms/sieve_phase.hpp"
#include "math/estimates.hpp"

namespace warpsieve {
namespace {

// Above here, a sieve takes long enough to prepare that a reader would notice. So a short phase
// goes first, with enough lines to fill a pipe.
constexpr u64 kLeastStartForHead = 100'000'000'000'000;
constexpr u64 kHeadWords = 2048;

// The primes without bits, or the longer tuplet that starts at 5. BoundaryPairs finds the twins.
std::vector<u64> members_without_bits(Range range, u32 k) {
  std::vector<u64> members;
  if (k == 1) {
    std::ranges::copy_if(kPrimesWithoutBits, std::back_inserter(members),
                         [&](u64 prime) { return range.contains(prime); });
  } else if (k > 2 && k < kLongestTuplet && range.contains(5) &&
             range.contains(offset_of_bit(k - 1))) {
    members.push_back(5);
    for (u32 bit = 1; bit < k; ++bit) members.push_back(offset_of_bit(bit));
  }
  return members;
}

void add_members(u64 first, u32 k, std::vector<u64>& members) {
  const u32 bit = first_bit_from(first % kByteWidth);
  for (u32 member = 0; member < k; ++member) {
    members.push_back(round_down(first, kByteWidth) + offset_of_bit(bit + member));
  }
}

u64 count_by_fold(const SieveUnit& unit, u32 k) {
  u64 count = members_without_bits(unit.stretch.range, k).size() / k;
  BoundaryPairs boundaries(unit.stretch.range, [&](u64 prime, u64 next) {
    count += k == 2 && next - prime == 2 ? 1 : 0;
  });
  fold_primes(unit.sieve, unit.stretch, CountTuplets{{}, {k}}, [&](const FoldResult& piece) {
    boundaries.cross(piece);
    count += piece.summary.total;
  });
  return count;
}

// A tuplet belongs to the unit that it starts in.
Margin margin_for(u32 k, Range range) { return {patterns_of(k).front().back(), range.stop}; }

}  // namespace

std::vector<std::vector<u32>> patterns_of(u32 k) {
  const std::array<std::vector<std::vector<u32>>, kLongestTuplet> patterns{{
      {{0}},
      {{0, 2}},
      {{0, 2, 6}, {0, 4, 6}},
      {{0, 2, 6, 8}},
      {{0, 2, 6, 8, 12}, {0, 4, 6, 10, 12}},
      {{0, 4, 6, 10, 12, 16}},
  }};
  return patterns.at(k - 1);
}

u64 count_tuplets(const Scheduler& scheduler, Range range, u32 k) {
  if (k == 1) return count_by_sieving(scheduler, range);
  const Margin margin = margin_for(k, range);
  const auto start = [&](const Engine& engine, Range indices) -> Worker<u64> {
    if (const auto sieve =
            ConstellationSieve::make(engine, margin.added_to(indices), patterns_of(k))) {
      return {[=](const WorkUnit& unit) {
                return sieve->count({margin.added_to(unit.indices), unit.progress});
              },
              sieve->chunk_width()};
    }
    return sieve_worker(engine, indices, Need::kBits, margin,
                        [k](const SieveUnit& unit) { return count_by_fold(unit, k); });
  };
  return scheduler.run(Phase<u64>{sieve_spec({fmt::format("count --tuplet {}", k), range}), start});
}

double members_per_number(Range range, u32 k) {
  // By Hardy and Littlewood's estimate, without its constant, which is above 1.
  return k * expected_primes(range) / range.width() / std::pow(std::log(range.stop + 3.0), k - 1);
}

u64 run_list_phases(const Scheduler& scheduler, SieveJob job, u32 k,
                    const std::function<u64(const SieveUnit&)>& work) {
  const Range whole = job.range;
  scheduler.engine().coverage.require(whole);  // before any tuplet is passed on
  job.margin = margin_for(k, whole);

  u64 total = 0;
  if (scheduler.checkpoint() == nullptr && whole.start >= kLeastStartForHead &&
      words_covering(whole) > 1000 * kHeadWords) {
    job.range = first_words(whole, kHeadWords);
    Phase<u64> head = sieve_phase(job, work);
    head.spec.share = job.range.width() / whole.width();
    total = scheduler.run(head);
    job.range = whole.after(job.range).value();
  }
  return total + scheduler.run(sieve_phase(job, work));
}

void list_tuplets(const Scheduler& scheduler, Range range, u32 k, const NumberSink& sink) {
  const PhaseOutput output{[&](std::span<const u8> bytes) { sink(files::values_in<u64>(bytes)); },
                           sizeof(u64) * members_per_number(range, k)};
  run_list_phases(scheduler, {fmt::format("tuplets {}", k), range, Need::kBits, output}, k,
                  [k](const SieveUnit& unit) {
                    list_unit(unit, k, [&](std::span<const u64> members) {
                      unit.output(files::bytes_of(members));
                    });
                    return 0;
                  });
}

void list_unit(const SieveUnit& unit, u32 k, const NumberSink& sink) {
  std::vector<u64> members = members_without_bits(unit.stretch.range, k);
  if (!members.empty()) sink(members);

  BoundaryPairs boundaries(unit.stretch.range, [&](u64 prime, u64 next) {
    if (k == 2 && next - prime == 2) sink(std::array{prime, next});
  });
  const auto take_firsts = [&](std::span<const u64> firsts) {
    if (k == 1) return sink(firsts);
    members.clear();
    for (const u64 first : firsts) add_members(first, k, members);
    sink(members);
  };
  select_primes(unit.sieve, unit.stretch, TupletSelector{k},
                {[&](const FoldResult& piece) { boundaries.cross(piece); }, take_firsts, k == 2});
}

}  // namespace warpsieve
