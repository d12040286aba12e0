// Primes, and the k-tuplets that lie wholly in a range. A 1-tuplet is a prime.
#pragma once

#include "driver/driver.hpp"

namespace warpsieve {

inline constexpr u32 kLongestTuplet = 6;

u64 count_tuplets(Engine& engine, const Job& job, u32 k);

/// Gives the sink whole tuplets, member by member.
void list_tuplets(Engine& engine, const Job& job, u32 k, const NumberSink& sink);

}  // namespace warpsieve
