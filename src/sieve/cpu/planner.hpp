#pragma once

#include <array>
#include <optional>

#include "sieve/cpu/segment_grid.hpp"
#include "sieve/cpu/tuning.hpp"
#include "sieve/prime_source.hpp"

namespace warpsieve::cpu {

/// How a job is sieved. Primes up to `visited_limit` are visited by every segment, and those from
/// there to `sieving_limit` go through buckets.
struct JobPlan {
  u32 modulus = 0;
  u32 threads = 0;
  u64 chunk_width = 0;
  u32 visited_limit = 0;
  u32 sieving_limit = 0;
  bool tests_survivors = false;  // a narrow job is only sieved lightly

  u64 bitmap_bytes = 0;  // a bit for each position of a chunk: for buckets, or to give bits
  u32 piece_words = 0;   // bits are given this many at a time
  u64 memory_bytes = 0;  // in all
  double seconds = 0;    // estimated

  bool uses_buckets() const { return visited_limit < sieving_limit; }
};

/// The quickest plan within the cap. Throws MachineError, naming the least cap, if there is none.
JobPlan plan_job(Range job, Need need, u32 threads, std::optional<u64> memory_cap,
                 const Tuning& tuning);

/// Large primes mark the odd numbers.
inline constexpr std::array<u32, 1> kOddStride{2};

Range next_chunk(Range remaining, const JobPlan& plan);

SegmentGrid plan_grid(Range chunk, const JobPlan& plan, const Tuning& tuning);

}  // namespace warpsieve::cpu
