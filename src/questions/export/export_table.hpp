#pragma once

#include "schedule/scheduler.hpp"
#include "sieve/table/format.hpp"

namespace warpsieve::tables {

/// Gives the sink a range's bits alone: bytes_covering(range, layout) of them.
void export_bits(const Scheduler& scheduler, Range range, Layout layout,
                 const files::ByteSink& sink);

/// Gives the sink a whole table file, from first byte to last, and returns its number of primes.
u64 export_table(const Scheduler& scheduler, Range range, Layout layout,
                 const files::ByteSink& sink, u64 block_bytes = kUsualBlockBytes);

}  // namespace warpsieve::tables
