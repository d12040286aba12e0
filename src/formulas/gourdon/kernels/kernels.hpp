// The kernels of the formula, as the host launches them. This header needs no CUDA.
#pragma once

#include "formulas/gourdon/math/easy_leaves.hpp"
#include "formulas/gourdon/math/hard_leaves.hpp"
#include "formulas/gourdon/math/ordinary_leaves.hpp"
#include "kernels/runtime/device.hpp"
#include "kernels/runtime/stream.hpp"
#include "math/prime_bits.hpp"

namespace warpsieve::gpu {

// Tasks run side by side, so each counts only from its own start. It leaves a record, from which
// carry_counts() adds what the tasks before it counted.

/// One stage of a sieve, in one task.
struct alignas(16) StageRecord {
  u64 count;   // the survivors
  i64 weight;  // how often the task's leaves take the survivors before it
};

/// The same in a task of the hard leaves, which has thousands of stages. It has at most 64
/// segments, and under 2^31 leaves for each prime. The last stage gathers the leaves of many
/// primes, so it has a second record, whose weight counts 2^31 times.
struct alignas(8) ShortRecord {
  u32 count;
  i32 weight;
};

/// One launch's results in device memory, which starts as zeros: the 128-bit sum of the leaves,
/// a record of each stage for the whole launch, and then one for each task.
struct Records {
  u8* memory = nullptr;
  u32 tasks = 0;
  u32 stages = 1;
  u32 sum_bytes = sizeof(i128);
  u32 stage_bytes = sizeof(StageRecord);
  u32 task_stage_bytes = stage_bytes;

  constexpr u64 result_bytes() const { return sum_bytes + u64{stages} * stage_bytes; }
  constexpr u32 task_bytes() const {
    return (stages + (task_stage_bytes != stage_bytes ? 1 : 0)) * task_stage_bytes;
  }
  constexpr u64 bytes() const { return round_up(result_bytes() + u64{tasks} * task_bytes(), 16U); }
};

/// Completes the sum, and fills in the records of the whole launch.
void carry_counts(const Records& records, const DeviceLimits& limits, StreamHandle stream);

// Makes the lists of primes and of composites. Both steps sieve: the first finds the members, so
// that the lists can be given their exact room, and the second writes them.

/// Table 0 is the primes', and table 1 + i that of the i-th list of composites.
struct ListSieve {
  static constexpr u32 kBlockWords = 128;

  gourdon::Slab slab;
  gourdon::ListFloors floors;
  const gourdon::TablePrime* primes = nullptr;  // from 23 up to the root of the slab's end
  u32 prime_count = 0;

  gourdon::RankWord* ranks = nullptr;  // table after table
  u32* starts = nullptr;  // for each table and block, and one more: the members before it, mod 2^32

  constexpr u32 tables() const { return 1 + floors.size; }
  constexpr u32 blocks() const {
    return static_cast<u32>(divide_up(gourdon::rank_words_for(slab.width()), kBlockWords));
  }
  constexpr u64 table_words() const { return u64{blocks()} * kBlockWords; }
};

/// Sets the tables' bits, and `starts`.
void find_members(const ListSieve& sieve, const DeviceLimits& limits, StreamHandle stream);

/// Completes the rank tables, and fills the lists. `lists` has an entry for each table.
void write_members(const ListSieve& sieve, const gourdon::CompositeList* lists,
                   const DeviceLimits& limits, StreamHandle stream);

// The easy leaves. A block holds π for one interval in shared memory, and looks up all its leaves.

struct EasyTables {
  gourdon::Parameters parameters;
  u64 cube_root = 0;
  gourdon::EasyTile tile;
  gourdon::EasyPrime* easy_primes = nullptr;  // by their index, up to the cube root
  u64 most_narrow_divisor = 0;
};

/// An interval with many leaves is shared by `slices` tasks, which take its primes in turn.
struct EasyTask {
  gourdon::Interval interval;
  u64 prime_after;  // only the primes from here to `prime_last` can have leaves in it
  u64 prime_last;
  u32 slice;
  u32 slices;
};

/// Fills `easy_primes` for the primes in (low, high].
void make_easy_primes(const EasyTables& tables, u64 low, u64 high, const DeviceLimits& limits,
                      StreamHandle stream);

/// Adds gourdon::constant_of() for the tile's primes in (low, high].
void sum_constants(const EasyTables& tables, u64 low, u64 high, const Records& records,
                   const DeviceLimits& limits, StreamHandle stream);

/// The tasks lie within the bits, and none is wider than `width`.
void sum_easy_leaves(u32 width, const EasyTables& tables, const PrimeBits& bits,
                     const EasyTask* tasks, const Records& records, const DeviceLimits& limits,
                     StreamHandle stream);

// The hard leaves. Each warp sieves segments of its own, one prime after another, and counts the
// survivors for each prime's leaves before it crosses that prime off.

/// The rows of 128 bits that each lane sums. With 12, no two lanes read the same bank, and 24 warps
/// fit a multiprocessor of an H100. Where half as many would not, more warps outweigh that.
inline constexpr u32 kManyHardRows = 12;
inline constexpr u32 kFewHardRows = 8;
inline constexpr u32 kHardTasksPerMultiprocessor = 24;

constexpr u32 hard_segment_width(u32 rows_per_lane) {
  return rows_per_lane * kWarpSize * 128 / 8 * 30;
}

inline u32 widest_hard_segment(const DeviceLimits& limits) {
  return hard_segment_width(limits.shared_bytes_per_block < 112 * kKiB ? kFewHardRows
                                                                       : kManyHardRows);
}

struct HardTables {
  gourdon::Parameters parameters;
  gourdon::Tables lists;
  gourdon::PrimeList cofactors;  // of the primes that have no stage
  gourdon::CoprimeTable coprimes;
  const gourdon::HardPrime* primes = nullptr;  // from 23, in whole batches of 32
  u64 most_narrow_divisor = 0;
  u32 segment_width = 0;
  u32 most_sparse_leaves = 0;  // see Tuning
};

/// A segment with many leaves is shared by `slices` tasks. Each sieves all of it, and they take
/// the primes' leaves in turn.
struct HardTask {
  u64 low;
  u64 high;
  u32 primes;  // how many to go through
  u32 slice;
  u32 slices;
};

/// Of the records' stages, each but the last belongs to one prime. All later primes count from the
/// last stage, and take what lies before a segment from the table of π.
void sum_hard_leaves(const HardTables& tables, const HardTask* tasks, const Records& records,
                     StreamHandle stream);

/// Adds the ordinary leaves of the n in (low, high], which lie in the slab and are fewer than 2^32.
void sum_ordinary_leaves(const HardTables& tables, u64 low, u64 high, const Records& records,
                         const DeviceLimits& limits, StreamHandle stream);

// The sum of π(x/p) in P2. A block ranks one interval of a chunk, and looks up its few p.

inline constexpr u32 kP2TaskWords = 1024;

/// `places` is whole words, and has a task for each kP2TaskWords of them. Each prime p of
/// `divisors` whose x/p lies above the origin of `places`, and up to their end, adds the primes
/// from there up to x/p. `divisors` may lack words.
void sum_p2_counts(u128 x, u64 most_narrow_divisor, const PrimeBits& places,
                   const PrimeBits& divisors, const Records& records, const DeviceLimits& limits,
                   StreamHandle stream);

}  // namespace warpsieve::gpu
