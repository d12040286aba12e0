#pragma once

#include "formulas/gourdon/kernels/counted_segment.cuh"
#include "formulas/gourdon/kernels/runs.cuh"

namespace warpsieve::gpu {

/// 32 primes in one segment, of which each lane prepares one.
template <class Segment>
class PrimeBatch {
 public:
  __device__ PrimeBatch(const HardTables& tables, const HardTask& task,
                        const gourdon::Interval& interval, u32 first)
      : tables_(tables), low_(interval.low), first_(first) {
    const u32 index = first + lane_index();
    const gourdon::HardPrime& prime = tables.primes[index];
    const gourdon::Division start = gourdon::divide_by(low_, prime.value, prime.reciprocal);
    cofactor_ = start.quotient;
    multiples_ = {prime.value, static_cast<u32>(start.quotient % kByteWidth), start.remainder};
    bits_before_ = multiples_.bits_before();
    if (task.slices == 1 || index % task.slices == task.slice)
      runs_ =
          hard_runs(prime, interval, tables.parameters.z, tables.lists, tables.most_narrow_divisor);
    wide_lanes_ = __ballot_sync(kAllLanes, runs_.is_wide);
  }

  /// A bit for each lane whose prime may have leaves.
  __device__ u32 with_leaves() const { return __ballot_sync(kAllLanes, runs_.size() != 0); }

  /// What this lane's prime crosses off before the segment. It must lie above the cube root.
  __device__ u32 crossed_off_before() const {
    return gourdon::crossed_off_before(cofactor_, gourdon::kTinyPrimes + first_ + lane_index(),
                                       tables_.cofactors);
  }

  __device__ void cross_off(Segment& segment, u32 lane) const {
    segment.cross_off(from_lane(multiples_.prime, lane), from_lane(bits_before_, lane));
  }

  /// Crosses off the primes of the lanes from `begin` up to `end`, in any order.
  __device__ void cross_off(Segment& segment, u32 begin, u32 end) const {
    // A prime costs the warp about two of the marks that a lane makes by itself.
    const u32 prime = from_lane(multiples_.prime, 0);
    if (2 * (end - begin) * prime > Segment::kRows * 128 + prime) {
      segment.cross_off_each(multiples_, begin <= lane_index() && lane_index() < end);
    } else {
      for (u32 lane = begin; lane < end; ++lane) cross_off(segment, lane);
    }
  }

  /// Adds this lane's share of the leaves of one lane's prime to `sum`, and returns their signs.
  __device__ int count_leaves(u32 lane, i64& sum) const {
    const gourdon::HardPrime& prime = tables_.primes[first_ + lane];
    const u64 n = prime.n;
    const u64 least = from_lane(runs_.least, lane);
    const gourdon::Run primes{from_lane(runs_.primes.begin, lane),
                              from_lane(runs_.primes.end, lane)};
    const gourdon::Run composites{from_lane(runs_.composites.begin, lane),
                                  from_lane(runs_.composites.end, lane)};
    Segment::sum_rows();

    u32 signs = primes.size();
    with_divider((wide_lanes_ >> lane & 1) != 0, n, low_, least, [&](const auto& divider) {
      if (primes.size() != 0) sum += sum_primes(primes, divider);
      if (composites.size() != 0)
        signs += add_composites(composites, prime.list, gourdon::kTinyPrimes + first_ + lane,
                                divider, sum);
    });
    __syncwarp();
    return static_cast<int>(signs);
  }

  /// Whether count_at_once() can take these primes, and should. Each may have up to 31 odd
  /// multiples.
  __device__ bool is_sparse(const Segment& segment) const {
    return __all_sync(kAllLanes, runs_.composites.size() == 0 &&
                                     runs_.primes.size() <= tables_.most_sparse_leaves &&
                                     62 * multiples_.prime >= segment.width()) != 0;
  }

  /// Returns a bit for each of this lane's odd multiples that no smaller prime has crossed off.
  __device__ u32 cross_off_at_once(Segment& segment, bool has_stages) const {
    // Above the cube root, only the product of two of the primes could be shared.
    const u32 last_prime = from_last_lane(multiples_.prime);
    if (!has_stages && __all_sync(kAllLanes, cofactor_ >= last_prime) != 0)
      return segment.cross_off_each(multiples_, true);
    return segment.cross_off_in_order(
        multiples_, {multiples_.prime, tables_.primes[first_ + lane_index()].reciprocal});
  }

  /// Counts all the primes' leaves once they are all crossed off. A leaf is given back what its own
  /// prime and the larger ones have taken. Returns the number of this lane's leaves.
  __device__ u32 count_at_once(u32 removed, i64& sum) const {
    if (with_leaves() == 0) return 0;
    Segment::sum_rows();

    const gourdon::HardPrime& prime = tables_.primes[first_ + lane_index()];
    const gourdon::LeafDivider<true> divider(prime.n, low_, runs_.least);
    const gourdon::ShortDivider by_prime(prime.value, prime.reciprocal);
    const u32 lead = prime.value - multiples_.first_odd_index();
    u32 total = 0;
    for (u32 i = runs_.primes.begin;; ++i) {
      u32 owners = __ballot_sync(kAllLanes, i < runs_.primes.end);
      if (owners == 0) break;
      u32 j = 0;
      if (i < runs_.primes.end) {
        j = divider(tables_.lists.primes.numbers[i]);
        total += Segment::count(j + gourdon::kRounderBits);
      }
      do {
        const u32 owner = highest_bit(owners);
        const u32 multiples = by_prime(from_lane(j, owner) + lead);
        if (owner <= lane_index()) total += __popc(removed & ~(kMaxU32 << multiples));
        owners ^= 1U << owner;
      } while (owners != 0);
    }
    __syncwarp();
    sum += total;
    return runs_.primes.size();
  }

 private:
  struct Composite {
    u32 number;
    u32 tag;
  };

  template <class Divider>
  __device__ i64 sum_primes(gourdon::Run run, const Divider& divider) const {
    const u32* const numbers = tables_.lists.primes.numbers;
    return sum_run(
        run.begin, run.end, [&](u64 i) { return numbers[i]; },
        [&](u32 m) { return Segment::count(divider.biased(m)); });
  }

  // Returns the signs.
  template <class Divider>
  __device__ u32 add_composites(gourdon::Run run, u32 list_index, u32 prime_index,
                                const Divider& divider, i64& sum) const {
    const gourdon::CompositeList list = tables_.lists.composites[list_index];
    const u32 height = list.height_for(prime_index);
    u32 signs = 0;
    sum += sum_run(
        run.begin, run.end,
        [&](u64 i) {
          return Composite{list.numbers[i], list.tags[i]};
        },
        [&](Composite m) {
          const int sign = gourdon::leaf_sign(m.tag, height);
          signs += sign;
          return sign * Segment::count(divider.biased(m.number));
        });
    return warp_sum(signs);
  }

  const HardTables& tables_;
  u64 low_;
  u32 first_;
  u64 cofactor_ = 0;
  Multiples multiples_{};
  u32 bits_before_ = 0;
  gourdon::HardRuns runs_{};
  u32 wide_lanes_ = 0;
};

}  // namespace warpsieve::gpu
