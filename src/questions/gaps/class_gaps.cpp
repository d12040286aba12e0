// The gaps between neighbouring primes of one residue class, from a list of those primes. They can
// be of any size, so units do not look past their ends, and report their first and last primes.
#include <cmath>
#include <utility>

#include "matches/match_phase.hpp"
#include "matches/matches.hpp"
#include "matches/sieve_phase.hpp"
#include "matches/windows.hpp"
#include "questions/gaps/histogram.hpp"

namespace warpsieve {
namespace {

using namespace patterns;

template <class Number, class Visit>
void list_primes(const MatchUnit& unit, Visit visit) {
  if constexpr (std::is_same_v<Number, u64>) {
    unit.list(unit.work.indices, visit);
  } else {
    unit.list_wide(unit.work.indices, visit);
  }
}

// Searching the histogram for every gap would be most of the work. So the gaps are counted in a
// small hash table, and one moves to the histogram when another needs its slot.
template <class Number>
GapHistogramOf<Number> histogram_of_unit(const MatchUnit& unit) {
  constexpr u32 kSlotBits = 11;
  constexpr u64 kGoldenRatio = 0x9e37'79b9'7f4a'7c15;
  GapHistogramOf<Number> part;
  std::vector<GapClassOf<Number>> slots(1U << kSlotBits);
  const auto store = [&](const GapClassOf<Number>& slot) {
    if (slot.count != 0) part.add(slot);
  };
  list_primes<Number>(unit, [&](std::span<const Number> primes) {
    for (const Number prime : primes) {
      const Number before = std::exchange(part.last, prime);
      if (before == 0) {
        part.first = prime;
        continue;
      }
      const Number gap = prime - before;
      GapClassOf<Number>& slot = slots[static_cast<u64>(gap) * kGoldenRatio >> (64 - kSlotBits)];
      if (slot.gap != gap) store(std::exchange(slot, {gap, 0, before}));
      ++slot.count;
    }
  });
  std::ranges::for_each(slots, store);
  return part;
}

template <class Number>
std::vector<GapClassOf<Number>> histogram_of(const Scheduler& scheduler, const Selection& query,
                                             WideRange range) {
  const auto work = &histogram_of_unit<Number>;
  scheduler.name_job("gaps " + query.options(), range);
  GapHistogramOf<Number> total;
  for_each_window(scheduler, query, range, [&](const Selection& own, Range window) {
    total += scheduler.run(
        match_phase(scheduler, {"gaps " + own.options(), own, window, {.lists = true}}, work));
  });
  return std::move(total.classes);
}

// Writes (0, the unit's first prime), the ends of its large gaps, and (its last prime, 0).
template <class Number>
NoResult write_large_gaps(u64 least, const MatchUnit& unit) {
  Number last = 0;
  std::vector<Number> pairs;
  list_primes<Number>(unit, [&](std::span<const Number> primes) {
    pairs.clear();
    for (const Number prime : primes) {
      if (last == 0 || prime - last >= least) pairs.insert(pairs.end(), {last, prime});
      last = prime;
    }
    unit.work.output(files::bytes_of(pairs));
  });
  if (last != 0) unit.work.output(files::bytes_of(std::array<Number, 2>{last, 0}));
  return {};
}

}  // namespace

std::vector<WideGapClass> class_gap_histogram(const Scheduler& scheduler,
                                              ResidueClass residue_class, WideRange range) {
  const Selection query = Selection().within(residue_class);
  if (!range.narrow()) return histogram_of<u128>(scheduler, query, range);
  std::vector<WideGapClass> classes;
  for (const auto [gap, count, first_prime] : residue_class.is_all()
                                                  ? gap_histogram(scheduler, *range.narrow())
                                                  : histogram_of<u64>(scheduler, query, range))
    classes.push_back({gap, count, first_prime});
  return classes;
}

void list_class_gaps(const Scheduler& scheduler, ResidueClass residue_class, WideRange range,
                     u64 least, const WidePairSink& visit) {
  if (residue_class.is_all()) return list_gaps(scheduler, range, least, visit);
  u128 last_of_unit = 0;
  const auto join = [&](u128 prime, u128 next) {
    if (next == 0) {
      last_of_unit = prime;
      return;
    }
    if (prime == 0) prime = last_of_unit;
    if (prime != 0 && next - prime >= least) visit(next - prime, prime);
  };
  const files::ByteSink sink = range.narrow() ? reading_pairs(join) : reading_wide_pairs(join);
  const auto work =
      std::bind_front(range.narrow() ? write_large_gaps<u64> : write_large_gaps<u128>, least);

  const Selection query = Selection().within(residue_class);
  const auto question = [&](const Selection& own) {
    return fmt::format("gaps --min {} {}", least, own.options());
  };
  scheduler.name_job(question(query), range);
  for_each_window(scheduler, query, range, [&](const Selection& own, Range window) {
    const double density = members_per_number(own, window);
    const double steps =
        static_cast<double>(least) / static_cast<double>(own.origin ? residue_class.modulus : 1);
    const PhaseOutput output{sink, 32 * density * std::exp(-density * steps), true};
    scheduler.run(
        match_phase(scheduler, {question(own), own, window, {.lists = true}, output}, work));
  });
}

}  // namespace warpsieve
