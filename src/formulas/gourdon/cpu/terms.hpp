// What the CPU's workers for the plain count and for weights have in common.
#pragma once

#include "formulas/gourdon/cpu/class_sieve.hpp"
#include "formulas/gourdon/cpu/host_lists.hpp"
#include "formulas/gourdon/math/easy_leaves.hpp"
#include "formulas/gourdon/math/ordinary_leaves.hpp"
#include "formulas/gourdon/workers.hpp"

namespace warpsieve::gourdon {

/// A list of primes, with its running weights up to a limit if the work has a weight.
class HostPrimes {
 public:
  HostPrimes() = default;
  HostPrimes(const TermWork& work, std::shared_ptr<const HostLists> lists, u64 limit);
  HostPrimes(const TermWork& work, Slab slab, u32 threads)
      : HostPrimes(work, work.lists<HostLists>(nullptr, slab, {}, threads), slab.last) {}

  PrimeList list;

 private:
  std::shared_ptr<const HostLists> lists_;
  std::shared_ptr<Pages> running_;
};

/// What the easy leaves of one slab read.
struct EasyLists {
  EasyLists(const TermWork& work, u32 threads);

  EasyTile tile() const { return {primes.list, runs.list, runs.list}; }

  /// The primes that may have leaves in an interval.
  std::span<const EasyPrime> within(const Plan& plan, const Interval& interval) const;

  HostPrimes runs;
  HostPrimes primes;
  std::vector<EasyPrime> easy_primes;  // by their index, up to the cube root
};

/// What the hard leaves of one slab read. Throws MachineError if even one list of composites
/// exceeds the engine's cap.
struct HardLists {
  HardLists(const TermWork& work, const Engine& engine, u32 threads);

  Tables tables() const { return lists->tables(); }

  ListFloors floors;
  std::shared_ptr<const HostLists> lists;
  HostPrimes cofactors;
  std::vector<HardPrime> primes;
};

/// Adds a tile's constants for its primes in (low, high].
void add_constants(const TermWork& work, const EasyTile& tile, u64 low, u64 high, LeafSum& total);
void add_constants(const TermWork& work, const EasyTile& tile, u64 low, u64 high,
                   WeightedSum& total);

/// sum_ordinary_leaves() for any interval.
template <class Total, class Leaf>
Total sum_ordinary_in_pieces(const Parameters& parameters, const Tables& tables, u64 low, u64 high,
                             Leaf leaf) {
  constexpr u64 kPiece = 1U << 31;
  Total sum{};
  high = tables.primes.slab.clamp(high);
  for (low = tables.primes.slab.clamp(low); low < high; low += kPiece) {
    sum += sum_ordinary_leaves<Total>(parameters, tables, low, std::min(high, low + kPiece), 0, 1,
                                      leaf);
  }
  return sum;
}

/// A task of P2 is short enough that its primes p lie within this many numbers.
inline constexpr u64 kMostPrimeWidth = u64{4'000} * kWordWidth;

/// Visits the primes of P2 whose places lie in (low, high], in order. The sieve is of odd numbers.
template <class Visit>
void for_each_p2_prime(const Plan& plan, const ClassSieve& sieve, cpu::Segment& segment, u64 low,
                       u64 high, Visit visit) {
  const std::optional<Range> primes = plan.p2_primes_within({plan.parameters.x, low, high});
  if (!primes) return;
  sieve.sieve(segment, 1, round_down(primes->start - 1, 2U), round_up(primes->stop, 2U));
  segment.for_each_survivor([&](u64 p) {
    if (primes->contains(p)) visit(p);
  });
}

}  // namespace warpsieve::gourdon
