// Expected values, from code that no engine shares.
#pragma once

#include <array>
#include <random>
#include <vector>

#include "sieve/chunks.hpp"
#include "verify/oracles.hpp"

namespace warpsieve::test {

inline constexpr u64 kLastPrimeBelow2To32 = 4'294'967'291;
inline constexpr u64 kLastPrime = 18'446'744'073'709'551'557U;

/// The least strong pseudoprimes to the first 1, 2, 3, ... prime bases (OEIS A014233).
inline constexpr std::array<u64, 8> kStrongPseudoprimes{
    2047,          1373653,       25326001,        3215031751,
    2152302898747, 3474749660383, 341550071728321, 3825123056546413051};

/// By the reference sieve, or by GMP where that is quicker. Answers are remembered.
u64 expected_count(Range range);

/// Fails the test unless the engine's count is the expected one.
void check_count(const Engine& engine, Range range);

/// The same for the ranges of `width` that start, or stop, within one of `edge`.
void check_around(const Engine& engine, u64 edge, u64 width);

/// Fails the test unless every bit is the expected one.
void check_bits(const Engine& engine, Range range);

/// The same for every kind of answer. Factors need all sieving primes, and may be left out.
void check_answers(const Engine& engine, Range range, bool with_factors = true);

/// A range below 2^`start_bits` and narrower than 2^`width_bits`, with all magnitudes as likely.
Range random_range(std::mt19937_64& random, u32 start_bits, u32 width_bits);

}  // namespace warpsieve::test
