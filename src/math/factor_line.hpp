// A number's line, as GNU factor prints it. The same code runs on the host and on the device.
#pragma once

#include "math/bits.hpp"

namespace warpsieve::factors {

/// Smaller primes are tried on every number, and need not be sieved.
inline constexpr u32 kLeastSievedPrime = 37;

/// 37 · 41 · ... · 79 is the longest product of distinct sieved primes below 2^64.
inline constexpr u32 kMostSievedFactors = 11;

/// 2^63 has the longest line.
inline constexpr u32 kLongestLine = 19 + 1 + 2 * 63 + 1;

WARPSIEVE_PORTABLE u32 decimal_length(u64 number) {
  u32 length = 1;
  for (u64 power = 10; length < 20 && number >= power; power *= 10) ++length;
  return length;
}

/// Takes a line's parts, and only counts their characters.
struct LineMeasure {
  u32 length = 0;

  WARPSIEVE_PORTABLE void put(char /*character*/) { ++length; }
  WARPSIEVE_PORTABLE void put(u64 number) { length += decimal_length(number); }
};

struct LineWriter {
  char* end;

  WARPSIEVE_PORTABLE void put(char character) { *end++ = character; }

  WARPSIEVE_PORTABLE void put(u64 number) {
    end += decimal_length(number);
    char* digit = end;
    for (; number >= 100; number /= 100) {
      const auto pair = static_cast<u32>(number % 100);
      *--digit = static_cast<char>('0' + pair % 10);
      *--digit = static_cast<char>('0' + pair / 10);
    }
    const auto rest = static_cast<u32>(number);
    *--digit = static_cast<char>('0' + rest % 10);
    if (rest >= 10) *--digit = static_cast<char>('0' + rest / 10);
  }
};

/// Writes "n:", and then each factor as it is divided out. Factors must come in order.
template <class Output>
class Line {
 public:
  WARPSIEVE_PORTABLE Line(u64 number, Output& output)
      : output_(output), rest_(number == 0 ? 1 : number) {
    output.put(number);
    output.put(':');
    try_primes<2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31>();
  }

  /// What is not yet divided out.
  WARPSIEVE_PORTABLE u64 rest() const { return rest_; }

  /// `prime` divides the rest at least once.
  WARPSIEVE_PORTABLE void divide_out(u64 prime) {
    for (u64 quotient = rest_ / prime; quotient * prime == rest_; quotient /= prime) {
      put_factor(prime);
      rest_ = quotient;
    }
  }

  /// The rest is 1 or a prime.
  WARPSIEVE_PORTABLE void finish() {
    if (rest_ != 1) put_factor(rest_);
    output_.put('\n');
  }

 private:
  template <u32... Primes>
  WARPSIEVE_PORTABLE void try_primes() {
    (try_prime<Primes>(), ...);
  }

  template <u32 Prime>
  WARPSIEVE_PORTABLE void try_prime() {
    for (; rest_ % Prime == 0; rest_ /= Prime) put_factor(Prime);
  }

  WARPSIEVE_PORTABLE void put_factor(u64 prime) {
    output_.put(' ');
    output_.put(prime);
  }

  Output& output_;
  u64 rest_;
};

/// How far from `start` the prime's first multiple lies. Zero has no factors, and is passed over.
constexpr u32 distance_to_multiple(u64 start, u32 prime) {
  return start == 0 ? prime : prime - 1 - static_cast<u32>((start - 1) % prime);
}

}  // namespace warpsieve::factors
