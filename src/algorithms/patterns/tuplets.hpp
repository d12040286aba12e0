// Primes, and the k-tuplets that lie wholly in a range. A 1-tuplet is a prime.
#pragma once

#include "schedule/scheduler.hpp"

namespace warpsieve {

struct SieveJob;
struct SieveUnit;

inline constexpr u32 kLongestTuplet = 6;

/// The offsets of a k-tuplet's members from its first. All patterns of one k are equally long.
std::vector<std::vector<u32>> patterns_of(u32 k);

u64 count_tuplets(const Scheduler& scheduler, Range range, u32 k);

/// Gives the sink whole tuplets, member by member.
void list_tuplets(const Scheduler& scheduler, Range range, u32 k, const NumberSink& sink);

/// The same for the tuplets that start in one unit.
void list_unit(const SieveUnit& unit, u32 k, const NumberSink& sink);

/// Runs the phases of a list of k-tuplets, and adds up what `work` returns for their units.
u64 run_list_phases(const Scheduler& scheduler, SieveJob job, u32 k,
                    const std::function<u64(const SieveUnit&)>& work);

/// About how many members the k-tuplets of a range have for each of its numbers.
double members_per_number(Range range, u32 k);

}  // namespace warpsieve
