// The kernels of the search for large gaps. This header needs no CUDA.
#pragma once

#include "kernels/patterns/pattern_sieve.hpp"
#include "questions/gaps/gap_walk.hpp"

namespace warpsieve::gpu {

/// In any order. A size above the capacity means that some were dropped.
struct IntervalList {
  gaps::Interval* intervals = nullptr;
  u64 capacity = 0;
  u64* size = nullptr;
};

/// The primes of one residue class in a chunk, as store_pattern_survivors() left them.
struct ClassPlanes {
  /// The most empty positions that a run can be asked to have.
  static constexpr u32 kLongestRun = 255;

  patterns::ClassGrid grid;
  const u32* words = nullptr;
  const u64* residues = nullptr;
  u32 first_class = 0;  // the one with the chunk's first position
  u64 positions = 0;    // in the chunk

  /// The chunk's first index stands for this offset, and each further one for `step` more.
  u64 first_offset = 0;
  u32 step = 1;

  /// A gap leaves at least this many positions empty in a row, and at least one.
  u32 run = 1;
  /// The gaps that start at these offsets belong to the chunk.
  Range starts;
};

/// Appends the intervals between neighbouring primes of the class that could hold a gap.
void find_empty_runs(const ClassPlanes& planes, u32 least, IntervalList list,
                     const DeviceLimits& limits, StreamHandle stream);

/// Fills the list with intervals for all gaps that start at these offsets, `width` of them to each.
void tile_intervals(Range starts, u64 width, u32 least, IntervalList list,
                    const DeviceLimits& limits, StreamHandle stream);

struct GapWalks {
  gaps::WalkFrame frame;
  IntervalList intervals;
  u32 launches = 1;
  u64* tickets = nullptr;  // a counter for each launch, which ends at or above its intervals
  IndexList landings;      // room for the primes that the walks jump to
  IndexList suspects;
  u64* checksum = nullptr;  // gets each offset that is tested, and each landing that is proved
};

/// Appends an offset from each gap in the intervals to the suspects, and a few others. A walk
/// trusts the strong test, so wherever it has landed takes the Lucas test, and is a suspect if it
/// fails.
void walk_intervals(const GapWalks& walks, u128 greatest, const DeviceLimits& limits,
                    StreamHandle stream);

}  // namespace warpsieve::gpu
