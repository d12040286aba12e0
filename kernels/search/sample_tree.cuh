// A search tree over sorted keys. Level 0 is the keys, and each further level holds every eighth
// entry of the one below, so a step down reads 64 bytes. The top level lives in shared memory.
#pragma once

#include <array>
#include <bit>

#include "kernels/block/warp.cuh"
#include "kernels/search/search.hpp"

namespace warpsieve::gpu {

inline constexpr u32 kFanOut = 8;

/// Queries that a thread has under way in shared memory.
inline constexpr u32 kQueriesPerThread = 4;

struct SampleTree {
  const u64* keys;
  u32 key_count;
  u64* samples;  // the levels from 1 to `top`, one after another
  u32 top;
  u32 top_depth;  // the top level has at most 2^top_depth entries

  static SampleTree over(DeviceSpan<const u64> keys, u64* samples, const DeviceLimits& limits) {
    SampleTree tree{keys.data, static_cast<u32>(keys.size), samples, 0, 0};
    const u32 room = std::bit_floor(limits.dynamic_shared_bytes() / u32{sizeof(u64)});
    while (tree.size(tree.top) > room) ++tree.top;
    while (tree.size(tree.top) > 1U << tree.top_depth) ++tree.top_depth;
    return tree;
  }

  constexpr u32 size(u32 level) const { return key_count >> 3 * level; }

  /// Where a level starts among the samples.
  constexpr u32 offset(u32 level) const {
    u32 total = 0;
    for (u32 lower = 1; lower < level; ++lower) total += round_up(size(lower), kFanOut);
    return total;
  }

  constexpr const u64* entries(u32 level) const {
    return level == 0 ? keys : samples + offset(level);
  }

  constexpr u64 scratch_bytes() const { return u64{offset(top + 1)} * sizeof(u64); }
  constexpr u64 shared_bytes() const { return sizeof(u64) << top_depth; }
};

/// Copies an entry of level 1 to every level that holds it.
__device__ inline void place_sample(const SampleTree& tree, u32 index) {
  const u64 key = tree.keys[u64{index} * kFanOut + kFanOut - 1];
  for (u32 level = 1; level <= tree.top; ++level, index /= kFanOut) {
    tree.samples[tree.offset(level) + index] = key;
    if (index % kFanOut != kFanOut - 1) return;
  }
}

/// The top level as a binary heap, whose first steps then meet in few banks. Node 1 is the root,
/// and node 0 holds the last entry, for which a full heap has no room.
class TopLevel {
 public:
  /// The whole block builds it.
  __device__ TopLevel(const SampleTree& tree, u64* shared) : heap_(shared), depth_(tree.top_depth) {
    const u64* entries = tree.entries(tree.top);
    for (u32 index = threadIdx.x; index < 1U << depth_; index += blockDim.x) {
      const u32 path = (1U << depth_) + index + 1;
      const u32 node = index + 1 == 1U << depth_ ? 0 : path >> (lowest_bit(path) + 1);
      heap_[node] = index < tree.size(tree.top) ? entries[index] : kMaxU64;
    }
    __syncthreads();
  }

  /// The number of entries below each query.
  __device__ std::array<u32, kQueriesPerThread> rank(
      const std::array<u64, kQueriesPerThread>& queries) const {
    std::array<u32, kQueriesPerThread> nodes{1, 1, 1, 1};
    for (u32 step = 0; step < depth_; ++step) {
#pragma unroll
      for (u32 i = 0; i < kQueriesPerThread; ++i) {
        nodes[i] = 2 * nodes[i] + (heap_[nodes[i]] < queries[i] ? 1 : 0);
      }
    }
#pragma unroll
    for (u32 i = 0; i < kQueriesPerThread; ++i) {
      nodes[i] += (heap_[0] < queries[i] ? 1 : 0) - (1U << depth_);
    }
    return nodes;
  }

 private:
  u64* heap_;
  u32 depth_;
};

/// Takes each lane's query from its rank in the top level to its rank among the keys. Teams of
/// eight lanes share their queries, and read each node together.
__device__ inline u32 descend(const SampleTree& tree, u64 own_query, u32 own_rank) {
  const u32 seat = lane_index() % kFanOut;
  const u32 team = lane_index() - seat;
  std::array<u64, kFanOut> queries;
  std::array<u32, kFanOut> ranks;
#pragma unroll
  for (u32 i = 0; i < kFanOut; ++i) {
    queries[i] = from_lane(own_query, team + i);
    ranks[i] = from_lane(own_rank, team + i);
  }
  for (u32 level = tree.top; level-- != 0;) {
    const u64* entries = tree.entries(level);
    std::array<u64, kFanOut> read;
#pragma unroll
    for (u32 i = 0; i < kFanOut; ++i) {
      const u32 index = kFanOut * ranks[i] + seat;
      read[i] = index < tree.size(level) ? entries[index] : kMaxU64;
    }
#pragma unroll
    for (u32 i = 0; i < kFanOut; ++i) {
      const u32 below = __ballot_sync(kAllLanes, read[i] < queries[i]) & 0xffU << team;
      ranks[i] = kFanOut * ranks[i] + __popc(below);
    }
  }
#pragma unroll
  for (u32 i = 0; i < kFanOut; ++i) own_rank = i == seat ? ranks[i] : own_rank;
  return own_rank;
}

}  // namespace warpsieve::gpu
