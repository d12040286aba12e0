// Primes, and the k-tuplets that lie wholly in a range. A 1-tuplet is a prime.
#pragma once

#include "schedule/scheduler.hpp"

namespace warpsieve {

inline constexpr u32 kLongestTuplet = 6;

u64 count_tuplets(const Crew& crew, const Job& job, u32 k);

/// Gives the sink whole tuplets, member by member.
void list_tuplets(const Crew& crew, const Job& job, u32 k, const NumberSink& sink);

/// The same for those that start in one share of a job.
void list_share(Engine& engine, const Job& share, Range job, u32 k, const NumberSink& sink);

/// About how many members the k-tuplets of a range have for each of its numbers.
double members_per_number(Range range, u32 k);

}  // namespace warpsieve
