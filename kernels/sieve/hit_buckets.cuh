// Each block sorts its hits into buckets in shared memory, one for each segment. When they are
// nearly full, it appends each bucket to that segment's list.
#pragma once

#include <array>
#include <bit>

#include "kernels/block/block.cuh"
#include "kernels/sieve/hits.hpp"
#include "kernels/sieve/multiple_walk.cuh"

namespace warpsieve::gpu {

struct Hit {
  u32 segment;
  u32 position;
};

/// Division of numbers below 2^31 by a constant that is only known at run time.
class FixedDivisor {
 public:
  /// The divisor is at least 2.
  explicit FixedDivisor(u32 divisor)
      : shift_(std::bit_width(divisor - 1) - 1),
        factor_(static_cast<u32>((u64{1} << (32 + shift_)) / divisor + 1)) {}

  __device__ u32 quotient(u32 dividend) const { return __umulhi(dividend, factor_) >> shift_; }

 private:
  u32 shift_;
  u32 factor_;
};

/// Places a hit by its class, and the turns of the wheel that come before it in the grid.
class HitPlacer {
 public:
  HitPlacer(u32 classes, u32 length)
      : classes_(classes), negated_length_(0 - length), by_length_(length) {}

  __device__ Hit operator()(u32 turn, u32 hit_class) const {
    const u32 layer = by_length_.quotient(turn);
    return {layer * classes_ + hit_class, layer * negated_length_ + turn};
  }

 private:
  u32 classes_;
  u32 negated_length_;
  FixedDivisor by_length_;
};

/// What a kernel needs to know of the lists and the buckets.
struct Bucketing {
  Hits hits;
  BucketShape shape;
  FixedDivisor by_quads;

  Bucketing(const Hits& all, u32 shared_bytes)
      : hits(all), shape(BucketShape::within(shared_bytes, all.lists)), by_quads(shape.quads) {}

  u32 shared_bytes() const { return BucketShape::bytes_for(hits.lists, shape.quads); }
};

class HitBuckets {
 public:
  /// The caller synchronises.
  __device__ HitBuckets(const Bucketing& bucketing, u32* room)
      : bucketing_(bucketing),
        sizes_(room),
        positions_(room + Hits::bytes_of_sizes(bucketing.hits.lists) / sizeof(u32)),
        sizes_address_(pinned_address(sizes_)),
        positions_address_(pinned_address(positions_)),
        capacity_(4 * bucketing.shape.quads) {
    for (u32 i = threadIdx.x; i < bucketing.hits.lists; i += blockDim.x) sizes_[i] = 0;
  }

  /// Returns false if the bucket is full.
  __device__ bool try_to_add(Hit hit) const {
    const u32 slot = shared_increment(sizes_address_ + 4 * hit.segment);
    const bool fits = slot < capacity_;
    if (fits) shared_store(positions_address_ + 4 * (hit.segment * capacity_ + slot), hit.position);
    return fits;
  }

  /// The slow way, straight to the list.
  __device__ void bypass(Hit hit) const {
    if (const Room room = reserve(hit.segment, 1); room.quads != 0)
      list_quads()[room.first] = {hit.position, hit.position, hit.position, hit.position};
  }

  /// Moves the whole quads to the lists, and at the last the rest too. The block synchronises
  /// before and after.
  __device__ void empty(bool is_last) const {
    const u32 share = divide_up(bucketing_.hits.lists, warps_in_block());
    const u32 end = min((warp_index() + 1) * share, bucketing_.hits.lists);
    for (u32 first = warp_index() * share; first < end; first += kWarpSize)
      empty_together(first, min(end - first, kWarpSize), is_last);
  }

 private:
  struct Room {
    u32 first;  // among the quads of all lists
    u32 quads;
  };

  __device__ uint4* list_quads() const { return reinterpret_cast<uint4*>(bucketing_.hits.quads); }

  __device__ u32* bucket_of(u32 segment) const {
    const u32 offset = segment * capacity_;
    return positions_ + offset;
  }

  // Gives no room if the list is full.
  __device__ Room reserve(u32 segment, u32 quads) const {
    const Hits& hits = bucketing_.hits;
    const u32 start = atomicAdd(&hits.sizes[segment], quads);
    return {segment * hits.capacity + start, start + quads <= hits.capacity ? quads : 0};
  }

  // Each of the first `count` lanes looks after one bucket, and the warp copies them all.
  __device__ void empty_together(u32 first, u32 count, bool is_last) const {
    const u32 segment = first + min(lane_index(), count - 1);
    u32* const own = bucket_of(segment);
    u32 size = lane_index() < count ? min(sizes_[segment], capacity_) : 0;
    for (; is_last && size % 4 != 0; ++size) own[size] = own[0];
    const Room room = size >= 4 ? reserve(segment, size / 4) : Room{};
    __syncwarp();

    const u32 bucket_quads = bucketing_.shape.quads;
    const auto* const quads = reinterpret_cast<const uint4*>(bucket_of(first));
    for (u32 done = 0; done < count * bucket_quads; done += kWarpSize) {
      const u32 index = done + lane_index();
      const u32 owner = min(bucketing_.by_quads.quotient(index), count - 1);
      const u32 quad = index - owner * bucket_quads;
      const Room theirs{from_lane(room.first, owner), from_lane(room.quads, owner)};
      if (quad < theirs.quads) list_quads()[theirs.first + quad] = quads[index];
    }
    __syncwarp();

    if (size % 4 != 0) *reinterpret_cast<uint4*>(own) = reinterpret_cast<uint4*>(own)[size / 4];
    if (lane_index() < count) sizes_[segment] = size % 4;
  }

  const Bucketing& bucketing_;
  u32* sizes_;
  u32* positions_;
  u32 sizes_address_;
  u32 positions_address_;
  u32 capacity_;  // of a bucket
};

/// Calls `visit(index, bit)` for each set bit, from the highest down.
template <class Visit>
__device__ void for_each_bit(u32 bits, Visit visit) {
  while (bits != 0) {
    const u32 index = highest_bit(bits);
    const u32 bit = 1U << index;
    bits ^= bit;
    visit(index, bit);
  }
}

/// Lists all of a MultipleWalk's hits, and works in the shared memory at `room`. `hit_at` takes an
/// offset. The block synchronises before the walk's first step.
template <class Walk, class HitAt>
__device__ void list_walk(Walk walk, const Bucketing& bucketing, u32* room, HitAt hit_at) {
  // The hits of this round, by lane. Each lane gets about as many, and so no sum is needed.
  __shared__ std::array<u32, kWarpSize> listed;
  const u32 lane_share = bucketing.shape.round_hits / kWarpSize + 1;
  const HitBuckets buckets(bucketing, room);

  // A window that a round has no room for is the first of the next.
  bool keeps_window = false;
  for (bool is_last = false; !is_last;) {
    if (threadIdx.x < kWarpSize) listed[threadIdx.x] = 0;
    __syncthreads();
    while (keeps_window || walk.next_window()) {
      const u32 before = atomicAdd(&listed[lane_index()], __popc(walk.hits()));
      keeps_window = __any_sync(kAllLanes, before >= lane_share) != 0;
      if (keeps_window) break;
      u32 left_out = 0;
      for_each_bit(walk.hits(), [&](u32 index, u32 bit) {
        if (!buckets.try_to_add(hit_at(walk.offset_of(index)))) left_out |= bit;
      });
      for_each_bit(left_out,
                   [&](u32 index, u32 /*bit*/) { buckets.bypass(hit_at(walk.offset_of(index))); });
    }
    is_last = __syncthreads_or(keeps_window) == 0;
    buckets.empty(is_last);
  }
}

}  // namespace warpsieve::gpu
