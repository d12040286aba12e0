// Numbers of any size, which GMP holds. Past 2^128 they are the CPU's work.
#pragma once

#include <gmpxx.h>

#include <optional>

#include "math/integers.hpp"

namespace warpsieve {

using Big = mpz_class;

/// No number that a user gives may have more.
inline constexpr u32 kMostBits = 65'536;

/// gmpxx takes `unsigned long`, but not `unsigned long long`, which u64 is on macOS.
constexpr unsigned long gmp_word(u64 number) { return number; }

inline u64 bits_in(const Big& number) { return mpz_sizeinbase(number.get_mpz_t(), 2); }

inline Big to_big(u128 number) {
  Big big;
  mpz_import(big.get_mpz_t(), 1, -1, sizeof(number), 0, 0, &number);
  return big;
}

inline Big to_signed_big(i128 number) {
  return number < 0 ? Big(-to_big(-static_cast<u128>(number))) : to_big(number);
}

/// The same number, if it lies from 0 to 2^128 - 1.
inline std::optional<u128> to_wide(const Big& number) {
  if (number < 0 || bits_in(number) > 128) return std::nullopt;
  return u128{mpz_getlimbn(number.get_mpz_t(), 1)} << 64 | mpz_getlimbn(number.get_mpz_t(), 0);
}

}  // namespace warpsieve
