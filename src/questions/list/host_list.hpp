// A range's primes in one array on the host. They travel as bits, which are far fewer bytes.
#pragma once

#include "schedule/scheduler.hpp"

namespace warpsieve {

/// Gives the range's bits in order.
void list_bits(const Scheduler& scheduler, Range range, const BitSink& sink);

/// Writes the primes of the bits' range. `grow` returns the place for so many more.
void append_primes(const PrimeBits& bits, u32 threads, const std::function<u64*(u64 count)>& grow);

}  // namespace warpsieve
