// A number's prime factors, and the formats that take them. The same code runs on the host and on
// the device.
#pragma once

#include "math/bits.hpp"

namespace warpsieve::factors {

/// Smaller primes are tried on every number, and need not be sieved.
inline constexpr u32 kLeastSievedPrime = 37;

/// 37 · 41 · ... · 79 is the longest product of distinct sieved primes below 2^64.
inline constexpr u32 kMostSievedFactors = 11;

WARPSIEVE_PORTABLE u32 decimal_length(u64 number) {
  u32 length = 1;
  for (u64 power = 10; length < 20 && number >= power; power *= 10) ++length;
  return length;
}

/// Takes a format's items, and only counts them.
struct ItemCounter {
  u32 length = 0;

  WARPSIEVE_PORTABLE void put(u64 /*item*/) { ++length; }
  WARPSIEVE_PORTABLE void put_decimal(u64 number) { length += decimal_length(number); }
};

template <class Item>
struct ItemWriter {
  Item* end;

  WARPSIEVE_PORTABLE void put(Item item) { *end++ = item; }
  WARPSIEVE_PORTABLE void put_decimal(u64 number) {
    end += decimal_length(number);
    Item* digit = end;
    for (; number >= 100; number /= 100) {
      const auto pair = static_cast<u32>(number % 100);
      *--digit = static_cast<Item>('0' + pair % 10);
      *--digit = static_cast<Item>('0' + pair / 10);
    }
    const auto rest = static_cast<u32>(number);
    *--digit = static_cast<Item>('0' + rest % 10);
    if (rest >= 10) *--digit = static_cast<Item>('0' + rest / 10);
  }
};

/// The number, its factors, and a zero, as 64-bit integers.
struct NumberFormat {
  using Item = u64;
  static constexpr u32 kLongest = 1 + 63 + 1;  // 2^63 has the most factors

  WARPSIEVE_PORTABLE static void begin(u64 number, auto& items) { items.put(number); }
  WARPSIEVE_PORTABLE static void factor(u64 prime, auto& items) { items.put(prime); }
  WARPSIEVE_PORTABLE static void end(auto& items) { items.put(0); }
};

/// A line as GNU factor prints it.
struct TextFormat {
  using Item = char;
  static constexpr u32 kLongest = 19 + 1 + 2 * 63 + 1;

  WARPSIEVE_PORTABLE static void begin(u64 number, auto& items) {
    items.put_decimal(number);
    items.put(':');
  }
  WARPSIEVE_PORTABLE static void factor(u64 prime, auto& items) {
    items.put(' ');
    items.put_decimal(prime);
  }
  WARPSIEVE_PORTABLE static void end(auto& items) { items.put('\n'); }
};

/// Passes each factor of a number to a format as it is divided out. Factors must come in order.
template <class Format, class Items>
class Factorization {
 public:
  WARPSIEVE_PORTABLE Factorization(u64 number, Items& items)
      : items_(items), rest_(number == 0 ? 1 : number) {
    Format::begin(number, items);
    try_primes<2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31>();
  }

  /// What is not yet divided out.
  WARPSIEVE_PORTABLE u64 rest() const { return rest_; }

  /// `prime` divides the rest at least once.
  WARPSIEVE_PORTABLE void divide_out(u64 prime) {
    for (u64 quotient = rest_ / prime; quotient * prime == rest_; quotient /= prime) {
      Format::factor(prime, items_);
      rest_ = quotient;
    }
  }

  /// The rest is 1 or a prime.
  WARPSIEVE_PORTABLE void finish() {
    if (rest_ != 1) Format::factor(rest_, items_);
    Format::end(items_);
  }

 private:
  template <u32... Primes>
  WARPSIEVE_PORTABLE void try_primes() {
    (try_prime<Primes>(), ...);
  }

  template <u32 Prime>
  WARPSIEVE_PORTABLE void try_prime() {
    for (; rest_ % Prime == 0; rest_ /= Prime) Format::factor(Prime, items_);
  }

  Items& items_;
  u64 rest_;
};

/// How far from `start` the prime's first multiple lies. Zero has no factors, and is passed over.
constexpr u32 distance_to_multiple(u64 start, u32 prime) {
  return start == 0 ? prime : prime - 1 - static_cast<u32>((start - 1) % prime);
}

}  // namespace warpsieve::factors
