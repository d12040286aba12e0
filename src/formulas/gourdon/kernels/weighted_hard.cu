// The hard leaves with weights. A warp sieves segments of its own, with a batch of primes at a
// time, of which each slot of its lanes prepares one.
#include "formulas/gourdon/kernels/runs.cuh"
#include "formulas/gourdon/kernels/weighted_segment.cuh"
#include "formulas/gourdon/math/weighted_terms.hpp"

namespace warpsieve::gpu {
namespace {

using namespace gourdon;

// The most numbers that a sparse batch may cross off.
constexpr u32 kMostRemoved = 256;

// One slot's prime in one segment.
struct SlotPrime {
  u32 index = 0;
  bool is_present = false;
  u64 cofactor = 0;  // of the segment's start
  WheelMultiples multiples;
  HardRuns runs{};
};

template <class W>
class HardWarp {
  using Part = typename W::Part;
  using Sums = Moments<W>;
  template <class T>
  using Own = typename ClassLanes<W>::template Own<T>;

 public:
  // An entry is a class of a slot.
  static constexpr u32 entries(u32 classes) {
    return kWarpSize / divide_up(classes, ClassLanes<W>::kOwn) * classes;
  }
  static constexpr u32 spare_bytes(u32 classes) {
    return std::max<u32>(entries(classes) / W::kSides * sizeof(Sums),
                         (kMostRemoved + 5) * sizeof(u32));
  }
  static constexpr u32 own_bytes(u32 classes) {
    return 2 * sizeof(Part) * entries(classes) + round_up(spare_bytes(classes), 16U);
  }

  __device__ HardWarp(const Weighted& weighted, const HardTables& tables, const HardTask& task,
                      const Records& records)
      : lanes_(weighted.tables.classes),
        classes_(weighted.tables.classes),
        running_{classes_, tables.cofactors},
        tables_(tables),
        task_(task),
        records_(class_records<W>(records, blockIdx.x + 1)),
        last_stage_(records.stages - 1),
        segment_(weighted) {}

  __device__ void add_segment(const Interval& interval) {
    segment_.start(interval);
    const u32 staged = min(task_.primes, last_stage_);
    for (u32 first = 0; first < staged; first += lanes_.slots()) {
      const SlotPrime own = prepare(interval, first, staged);
      const bool has_leaves = take_in_turn(own, min(lanes_.slots(), staged - first), true);
      lanes_.for_each_class([&](u32 c, u32 /*i*/) {
        if (!own.is_present) return;
        ClassRecord<W>& record = records_[own.index * lanes_.classes() + c];
        bases()[entry(c)] = record.count;
        add_survivors(record, totals_before()[entry(c) / W::kSides], c);
        if (has_leaves) record.weight += weights()[entry(c)];
      });
      has_leaves ? add_bases(own) : __syncwarp();
    }

    // Each slot gathers what its own primes cross off before the segment. The first starts with the
    // last stage's survivors, so the sum over all slots is the base of the next prime.
    Own<Part> shares{};
    lanes_.for_each_class([&](u32 c, u32 i) {
      if (lanes_.slot() != 0) return;
      ClassRecord<W>& record = records_[last_stage_ * lanes_.classes() + c];
      shares[i] = record.count;
      add_survivors(record, segment_.total(c / 2), c);
    });
    for (u32 first = last_stage_; first < task_.primes; first += lanes_.slots())
      add_unstaged(interval, first, shares);
  }

  __device__ void finish(const Records& records) const {
    lanes_.sum([&](u32 /*c*/, u32 i) { return last_weights_[i]; },
               [&](u32 c, Part all) { records_[last_stage_ * lanes_.classes() + c].weight = all; });
    lanes_.add_leaves(records, [&](u32 /*c*/, u32 i) { return shares_[i].sum; });
  }

 private:
  // For each entry: what lies before the segment, and the sum of f over its leaves' products.
  __device__ Part* bases() const {
    return reinterpret_cast<Part*>(shared_memory<u8>() + WarpSegment<W>::kBytes);
  }
  __device__ Part* weights() const { return bases() + lanes_.slots() * lanes_.classes(); }
  // These share their memory.
  __device__ Sums* totals_before() const {
    return reinterpret_cast<Sums*>(weights() + lanes_.slots() * lanes_.classes());
  }
  __device__ u32* removed() const { return reinterpret_cast<u32*>(totals_before()); }

  __device__ u32 entry(u32 own_class) const { return lanes_.slot() * lanes_.classes() + own_class; }

  __device__ void add_survivors(ClassRecord<W>& record, const Sums& survivors,
                                u32 own_class) const {
    if (task_.slice == task_.slices - 1)
      record.count += sum_of_powers<W>(segment_.origin(), survivors, own_class % 2);
  }

  __device__ SlotPrime prepare(const Interval& interval, u32 first, u32 end) const {
    SlotPrime own{first + lanes_.slot()};
    own.is_present = lanes_.has_slot() && own.index < end;
    const HardPrime& prime = tables_.primes[min(own.index, end - 1)];
    const Division start = divide_by(segment_.origin(), prime.value, prime.reciprocal);
    own.multiples = {prime.value, start};
    own.cofactor = W::kHasPlanes ? divide_by(interval.low, prime.value, prime.reciprocal).quotient
                                 : start.quotient;
    if (own.is_present && (task_.slices == 1 || own.index % task_.slices == task_.slice) &&
        (!W::kHasPlanes || classes_.has_class(prime.value)))
      own.runs = hard_runs(prime, interval, tables_.parameters.z, tables_.lists,
                           tables_.most_narrow_divisor);
    return own;
  }

  __device__ void add_unstaged(const Interval& interval, u32 first, Own<Part>& shares) {
    const SlotPrime own = prepare(interval, first, task_.primes);
    const u32 size = min(lanes_.slots(), task_.primes - first);
    const auto crossed_off = [&](u32 c, u32 /*i*/) {
      return own.is_present ? running_.crossed_off(own.multiples.prime, kTinyPrimes + own.index,
                                                   own.cofactor, c)
                            : Part{};
    };
    if (__any_sync(kAllLanes, own.runs.size() != 0) == 0) {
      lanes_.for_each_class([&](u32 c, u32 i) { shares[i] -= crossed_off(c, i); });
      return cross_off(own, 0, size);
    }

    lanes_.scan([&](u32 /*c*/, u32 i) { return shares[i]; },
                [&](u32 c, u32 /*i*/, Part /*through*/, Part all) { bases()[entry(c)] = all; });
    lanes_.scan(
        [&](u32 c, u32 i) {
          const Part part = crossed_off(c, i);
          shares[i] -= part;
          bases()[entry(c)] += part;
          return part;
        },
        [&](u32 c, u32 /*i*/, Part through, Part /*all*/) { bases()[entry(c)] -= through; });
    is_sparse(own) ? take_at_once(own) : void(take_in_turn(own, size, false));
    lanes_.for_each_class([&](u32 c, u32 i) { last_weights_[i] += weights()[entry(c)]; });
    add_bases(own);
  }

  // Adds what the batch's leaves take from before the segment.
  __device__ void add_bases(const SlotPrime& own) {
    __syncwarp();
    lanes_.for_each_class([&](u32 target, u32 i) {
      if (own.runs.size() == 0) return;
      shares_[i].sum += classes_.convolve<W>(
          target, [&](u32 c) { return weights()[entry(c)]; },
          [&](u32 c) { return bases()[entry(c)]; });
    });
    __syncwarp();
  }

  // Adds each prime's leaves, and then crosses it off. Returns whether there were any.
  __device__ bool take_in_turn(const SlotPrime& own, u32 size, bool has_stages) {
    const u32 with_leaves = __ballot_sync(kAllLanes, lanes_.place() == 0 && own.runs.size() != 0);
    if (with_leaves != 0)
      lanes_.for_each_class([&](u32 c, u32 /*i*/) { weights()[entry(c)] = {}; });
    for (u32 slot = 0, left = with_leaves;; left &= left - 1) {
      const u32 next = left != 0 ? from_lane(lanes_.slot(), lowest_bit(left)) : size;
      if (!has_stages) cross_off(own, std::exchange(slot, next), next);
      for (; slot < next; ++slot) {
        const u32 planes = segment_.bits.planes();
        for (u32 plane = lane_index(); plane < planes; plane += kWarpSize)
          totals_before()[slot * planes + plane] = segment_.total(plane);
        __syncwarp();
        segment_.template cross_off<true>(multiples_of(own, slot));
      }
      if (left == 0) return with_leaves != 0;
      share_leaves(own, next);
    }
  }

  __device__ WheelMultiples multiples_of(const SlotPrime& own, u32 slot) const {
    WheelMultiples multiples;
    multiples.prime = from_lane(own.multiples.prime, slot * lanes_.width());
    multiples.first_bit = from_lane(own.multiples.first_bit, slot * lanes_.width());
    multiples.behind = from_lane(own.multiples.behind, slot * lanes_.width());
    return multiples;
  }

  // Crosses off the primes of the slots from `begin` up to `end`, in any order.
  __device__ void cross_off(const SlotPrime& own, u32 begin, u32 end) {
    // A prime costs the warp about two of the marks that a lane makes by itself.
    const u32 prime = from_lane(own.multiples.prime, 0);
    const u32 bits = segment_.odd_numbers() / 2;
    if ((end - begin) * (2 * prime + bits / kWarpSize) * lanes_.width() >
        bits + prime * lanes_.width()) {
      segment_.cross_off_each(own.multiples, begin <= lanes_.slot() && lanes_.slot() < end,
                              lanes_.place(), lanes_.width(), [](u32 /*j*/, u32 /*class*/) {});
    } else {
      for (u32 slot = begin; slot < end; ++slot)
        segment_.template cross_off<false>(multiples_of(own, slot));
    }
  }

  // Adds every `stride`-th leaf of a prime's runs, from the `first`, to this lane's shares.
  template <u32 kAtOnce, class Divider, class Through>
  __device__ void add_leaves(u32 index, HardRuns runs, u32 first, u32 stride,
                             const Divider& divider, Through through) {
    const HardPrime& prime = tables_.primes[index];
    const u32* const primes = tables_.lists.primes.numbers;
    const CompositeList list = tables_.lists.composites[prime.list];
    while (lanes_.has_slot() && runs.size() != 0) {
      const auto take = [&](Run& rest) {
        const Run head{rest.begin, rest.begin + min(rest.size(), stride * kMostLeavesAtOnce)};
        rest.begin = head.end;
        return head;
      };
      const Run of_primes = take(runs.primes);
      const Run of_composites = take(runs.composites);
      LaneLeaves<W> leaves(classes_, lanes_, prime.value);
      add_run<kAtOnce>(
          leaves, of_primes.begin + first, of_primes.end, stride, divider,
          [&](u64 at) { return std::pair(primes[at], Once()); }, through);
      add_run<kAtOnce>(
          leaves, of_composites.begin + first, of_composites.end, stride, divider,
          [&](u64 at) {
            return std::pair(list.numbers[at],
                             leaf_sign(list.tags[at], list.height_for(kTinyPrimes + index)));
          },
          through);
      leaves.flush(segment_.origin(), shares_);
    }
  }

  // All slots share the leaves of one slot's prime.
  __device__ void share_leaves(const SlotPrime& own, u32 slot) {
    const u32 index = from_lane(own.index, slot * lanes_.width());
    const HardRuns runs = wide_from_lane(own.runs, slot * lanes_.width());
    const u64 origin = segment_.origin();
    segment_.sum_rows();
    with_divider(runs.is_wide, tables_.primes[index].n, origin, runs.least,
                 [&](const auto& divider) {
                   add_leaves<kLeavesInFlight<W>>(
                       index, runs, lanes_.slot(), lanes_.slots(), divider,
                       [&](u32 j, u32 plane) { return segment_.bits.through(j, plane); });
                 });
    lanes_.sum([&](u32 /*c*/, u32 i) { return std::exchange(shares_[i].weight, {}); },
               [&](u32 c, Part all) { weights()[slot * lanes_.classes() + c] = all; });
    __syncwarp();
  }

  // Whether take_at_once() can take these primes, which lie above the cube root, and should. No
  // number may be the product of two of them.
  __device__ bool is_sparse(const SlotPrime& own) const {
    const u32 turns = segment_.odd_numbers() / (15 * own.multiples.prime);
    const u32 slots = lanes_.slots();
    const u32 last_prime = from_lane(own.multiples.prime, (slots - 1) * lanes_.width());
    return __all_sync(kAllLanes,
                      slots * 8 * (turns + 1) <= kMostRemoved && own.cofactor >= last_prime &&
                          own.runs.size() <= tables_.most_sparse_leaves * slots / kWarpSize) != 0;
  }

  // Crosses off all the primes at once, and then each slot adds its own leaves. A leaf is given
  // back what its own prime and the larger ones have taken.
  __device__ void take_at_once(const SlotPrime& own) {
    u32* const list = removed();
    u32& length = list[kMostRemoved + 4];
    if (lane_index() == 0) length = 0;
    __syncwarp();
    // From the top down, an entry has the plane, the slot, the side and j.
    constexpr u32 kSideAt = 19;
    const auto head = [&](u32 plane) { return (plane * kWarpSize + lanes_.slot()) * 2 << kSideAt; };
    segment_.cross_off_each(
        own.multiples, own.is_present, lanes_.place(), lanes_.width(), [&](u32 j, u32 own_class) {
          list[atomicAdd(&length, 1U)] = head(own_class / 2) | own_class % 2 << kSideAt | j;
        });
    // It is read four at a time, so it ends with numbers that lie beyond any leaf.
    const u32 size = length;
    if (lane_index() < 4) list[size + lane_index()] = kMaxU32;
    segment_.sum_rows();
    if (own.runs.size() != 0) {
      const LeafDivider<true> divider(tables_.primes[own.index].n, segment_.origin(),
                                      own.runs.least);
      add_leaves<1>(own.index, own.runs, 0, 1, divider, [&](u32 j, u32 plane) {
        const auto found = segment_.bits.through(j, plane);
        Sums sums{};
        const auto give_back = [&](u32 taken) {
          const u32 taken_j = taken % (1U << kSideAt);
          if (taken >= head(plane) && taken_j <= j &&
              (!W::kHasPlanes || taken >> (kSideAt + 6) == plane))
            sums += Sums::of(taken >> kSideAt & 1, taken_j);
        };
#pragma unroll 1
        for (u32 i = 0; i < size; i += 4) {
          const uint4 four = *reinterpret_cast<const uint4*>(list + i);
          for (const u32 taken : {four.x, four.y, four.z, four.w}) give_back(taken);
        }
        if constexpr (W::kHasClasses) {
          return sums + found;
        } else {
          return sums + Sums::of(0, found.ones, found.sum, found.squares);
        }
      });
    }
    lanes_.for_each_class(
        [&](u32 c, u32 i) { weights()[entry(c)] = std::exchange(shares_[i].weight, {}); });
  }

  ClassLanes<W> lanes_;
  const Classes& classes_;
  RunningWeights<W> running_;
  const HardTables& tables_;
  const HardTask& task_;
  ClassRecord<W>* records_;
  u32 last_stage_;
  WarpSegment<W> segment_;
  Own<ClassShare<W>> shares_{};
  Own<Part> last_weights_{};  // of the primes beyond the last stage
};

// A multiprocessor of some other cards takes no more than 16 blocks.
#if defined(__CUDA_ARCH__) && (__CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000)
constexpr u32 kMostResidentWarps = 20;
#else
[[maybe_unused]] constexpr u32 kMostResidentWarps = 16;
#endif

// As many as shared memory holds.
template <class W>
[[maybe_unused]] constexpr u32 kResidentWarps = W::kHasPlanes    ? (W::kPower == 0 ? 16 : 12)
                                                : W::kPower == 2 ? 16
                                                                 : kMostResidentWarps;

template <class W>
__global__ void __launch_bounds__(kWarpSize, kResidentWarps<W>)
    weighted_hard_leaves(const __grid_constant__ Weighted weighted,
                         const __grid_constant__ HardTables tables, const HardTask* tasks,
                         Records records) {
  const HardTask task = tasks[blockIdx.x];
  HardWarp<W> warp(weighted, tables, task, records);
  for (Interval interval(tables.parameters.x, task.low, task.low); interval.high < task.high;) {
    interval =
        interval.next(tables.parameters.x, min(task.high, interval.high + tables.segment_width));
    warp.add_segment(interval);
  }
  warp.finish(records);
}

}  // namespace

void sum_hard_leaves(const Weighted& weighted, const HardTables& tables, const HardTask* tasks,
                     const Records& records, StreamHandle stream) {
  with_weighting(weighted.weight, [&]<class W>() {
    const u32 classes = weighted.tables.classes.size;
    const u32 bytes = HardWarp<W>::own_bytes(classes) + WarpSegment<W>::kBytes;
    launch(weighted_hard_leaves<W>, {records.tasks, kWarpSize, bytes}, stream, weighted, tables,
           tasks, records);
  });
}

}  // namespace warpsieve::gpu
