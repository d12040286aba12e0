// The two independent sources of truth, as engines.
#pragma once

#include <memory>
#include <optional>

#include "sieve/engine.hpp"

namespace warpsieve::verify {

/// The plain sieve of reference_sieve.hpp.
Engine make_reference_engine(u32 threads, std::optional<u64> memory_cap = {});

/// Asks GMP about every number.
Engine make_gmp_engine(u32 threads);

/// The one that should end first on some numbers. The reference takes as many of the threads as
/// the cap allows, and is left out if its sieving primes alone would not fit.
Engine make_oracle(WideRange numbers, u32 threads, std::optional<u64> memory_cap);

/// GMP's Baillie-PSW test, which no composite below 2^64 passes.
bool is_prime_by_gmp(u128 number);

/// How many numbers of a short range pass it.
u64 count_by_gmp(WideRange range, u32 threads);

}  // namespace warpsieve::verify
