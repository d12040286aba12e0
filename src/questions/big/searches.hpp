// Counts, lists and n-th primes past 2^128. The indices of their phases are the offsets of a walk.
#pragma once

#include "questions/big/walk.hpp"
#include "schedule/scheduler.hpp"

namespace warpsieve::big {

using Sink = std::function<void(const Big&)>;

/// Whether so many primes from `start` on might reach past 2^128.
bool may_pass_128_bits(u128 start, u64 primes);

u64 count_primes(const Scheduler& scheduler, const Walk& walk, Range offsets);

/// Returns how many primes there are, or `first` if that is less. The sink may get a few more.
u64 list_primes(const Scheduler& scheduler, const Walk& walk, Range offsets,
                std::optional<u64> first, const Sink& sink);

/// The walk's origin is left out.
Big find_nth(const Scheduler& scheduler, const Walk& walk, u64 n);

}  // namespace warpsieve::big
