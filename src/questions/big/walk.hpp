// Walks along big numbers. The sieve thins them, and GMP tests those that are left.
#pragma once

#include "math/big.hpp"
#include "sieve/engine.hpp"

namespace warpsieve::big {

/// A proof below kFirstUnproved, and from there on the Baillie-PSW test.
bool is_prime(const Big& number);

/// Sets each answer to 1 if its number is prime, and to 0 if not.
void test_each(std::span<const Big> numbers, u32 threads, std::span<u8> answers);

/// The numbers at the offsets 0, 1, 2, ... from an origin. All of them lie above 2^64.
struct Walk {
  Big origin;
  bool is_downwards = false;
  /// Whether every odd number is tested, and to two more bases. That checks the usual route.
  bool is_plain = false;

  Big at(u64 offset) const {
    return is_downwards ? Big(origin - gmp_word(offset)) : Big(origin + gmp_word(offset));
  }

  /// About the distance between its primes.
  double spacing() const;

  /// For the ids of phases.
  std::string name() const;
};

/// Gives the sink the offsets of the walk's primes in order, and ends early once it has given
/// `most`. An engine with no sieve of its own takes the plain route.
void find_primes(const Engine& engine, const Walk& walk, Range offsets, u64 most,
                 const NumberSink& sink, const ProgressCallback& progress);

}  // namespace warpsieve::big
