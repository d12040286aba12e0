// What a prime power does to each arithmetic function. The same code runs on both processors.
//
// Each number n has a cell. For each p^k that divides n, the sieve marks that cell with
// effect(p, k). Marks commute, so they may come in any order and from any thread. The primes go up
// to √n and to kLeastRoot at least, and so at most one prime of n is missing when value() reads the
// cell.
#pragma once

#include <array>
#include <string_view>

#include "math/bits.hpp"
#include "math/range.hpp"
#include "warpsieve/types.hpp"

namespace warpsieve::functions {

using Function = ArithmeticFunction;

/// As users spell them. Checkpoints store these, so they must never change.
inline constexpr std::array<std::string_view, 10> kNames{
    "mu", "lambda", "phi", "sigma", "tau", "omega", "bigomega", "spf", "gpf", "squarefree"};

constexpr std::string_view name_of(Function function) {
  return kNames.at(static_cast<std::size_t>(function));
}

inline constexpr u32 kLeastRoot = 1024;

/// Up to here σ(n) < 6.9 n by Robin's bound, and so it fits 63 bits.
inline constexpr u64 kMostNarrowSigma = u64{1} << 60;

// A sum of logarithms tells whether a prime is missing. The weights of the powers of p in n add up
// to between 0.81 and 1.3 times their log2, less 0.3 for p = 3. So a sum is below 84. It is at
// least 0.81 log2 n - 0.3 if no prime is missing, and otherwise at most 1.3 times the lesser of
// (log2 n) / 2 and log2 n - 10. Each weight is odd, so the sum's parity is that of Ω.

WARPSIEVE_PORTABLE u32 log_weight(u32 prime, u32 power) {
  return prime == 3 && power % 2 == 0 ? 3 : highest_one(u64{prime}) | 1;
}

/// A lesser sum lacks a prime. This holds for the numbers from n up to the greater of 2 n and 1024.
WARPSIEVE_PORTABLE u8 least_whole_sum(u64 n) { return static_cast<u8>(3 * highest_one(n | 1) / 4); }

/// The operations of a mark, where no other thread has the cell.
struct PlainOps {
  static WARPSIEVE_PORTABLE void add(auto& field, auto term) { field += term; }
  static WARPSIEVE_PORTABLE void set_bits(auto& field, auto bits) { field |= bits; }
  static WARPSIEVE_PORTABLE void multiply(auto& field, auto factor) { field = field * factor; }
  static WARPSIEVE_PORTABLE void lower(u32& field, u32 most) { field = std::min(field, most); }
  static WARPSIEVE_PORTABLE void raise(u32& field, u32 least) { field = std::max(field, least); }
};

inline constexpr Range kAllPowers{1, 63};

/// The functions whose marks are additions to one narrow cell. A GPU marks the word that holds it.
template <class NarrowCell>
struct Additive {
  using Cell = NarrowCell;
  using Value = i8;
  static constexpr Range kPowers = kAllPowers;

  static WARPSIEVE_PORTABLE Cell unmarked() { return 0; }
  template <class Ops, bool IsPrime>
  static WARPSIEVE_PORTABLE void mark(auto& cell, auto effect) {
    Ops::add(cell, effect);
  }
};

template <class Word>
inline constexpr Word kOnePerByte = static_cast<Word>(0x0101'0101'0101'0101);

/// For each byte of sums below 128, its top bit tells whether Ω is even. The other bits are noise.
template <class Word>
WARPSIEVE_PORTABLE Word even_tops(Word sums, u8 least) {
  return ((sums | kOnePerByte<Word> << 7) - least * kOnePerByte<Word>)^sums << 7;
}

/// The functions whose cells are bytes also read four of them at once.
struct Lambda : Additive<u8> {
  static WARPSIEVE_PORTABLE Cell effect(u32 prime, u32 power) { return log_weight(prime, power); }
  static WARPSIEVE_PORTABLE Value value(Cell cell, u64 /*n*/, u8 least) {
    return static_cast<Value>(1 - 2 * ((cell ^ (cell < least ? 1 : 0)) & 1));
  }
  static WARPSIEVE_PORTABLE u32 four_values(u32 cells, u8 least) {
    return ~((even_tops(cells, least) >> 7 & kOnePerByte<u32>)*254);
  }
};

/// The top bit of a cell shows a square factor.
struct Mu : Additive<u8> {
  static constexpr Range kPowers{1, 2};
  static constexpr Cell kSquare = 128;

  static WARPSIEVE_PORTABLE Cell effect(u32 prime, u32 power) {
    return power == 1 ? log_weight(prime, 1) : kSquare;
  }
  template <class Ops, bool IsPrime>
  static WARPSIEVE_PORTABLE void mark(auto& cell, auto effect) {
    IsPrime ? Ops::add(cell, effect) : Ops::set_bits(cell, effect);
  }
  static WARPSIEVE_PORTABLE Value value(Cell cell, u64 n, u8 least) {
    return static_cast<Value>(Lambda::value(cell, n, least) & (cell < kSquare ? -1 : 0));
  }
  static WARPSIEVE_PORTABLE u32 four_values(u32 cells, u8 least) {
    return Lambda::four_values(cells, least) & (~cells >> 7 & kOnePerByte<u32>)*255;
  }
};

struct Squarefree : Mu {
  static constexpr Range kPowers{2, 2};

  static WARPSIEVE_PORTABLE Value value(Cell cell, u64 /*n*/, u8 /*least*/) {
    return cell == 0 ? 1 : 0;
  }
  static WARPSIEVE_PORTABLE u32 four_values(u32 cells, u8 /*least*/) {
    return ~cells >> 7 & kOnePerByte<u32>;
  }
};

/// The high byte counts, and the low byte has the logarithms.
template <bool CountsPowers>
struct Omega : Additive<u16> {
  static WARPSIEVE_PORTABLE Cell effect(u32 prime, u32 power) {
    return log_weight(prime, power) + (CountsPowers || power == 1 ? 256 : 0);
  }
  static WARPSIEVE_PORTABLE Value value(Cell cell, u64 /*n*/, u8 least) {
    return static_cast<Value>(cell / 256 + (cell % 256 < least ? 1 : 0));
  }
};

struct SmallestFactor {
  using Cell = u32;
  using Value = u64;
  static constexpr Range kPowers{1, 1};

  static WARPSIEVE_PORTABLE Cell unmarked() { return kMaxU32; }
  static WARPSIEVE_PORTABLE Cell effect(u32 prime, u32 /*power*/) { return prime; }
  template <class Ops, bool IsPrime>
  static WARPSIEVE_PORTABLE void mark(Cell& cell, Cell effect) {
    Ops::lower(cell, effect);
  }
  static WARPSIEVE_PORTABLE Value value(Cell cell, u64 n, u8 /*least*/) {
    return cell == kMaxU32 ? n : cell;
  }
};

// Odd numbers have inverses modulo a word's size. A cell that needs the missing prime itself
// multiplies the inverses of the odd primes that it meets, and so is read with no division.

template <class Word = u64>
WARPSIEVE_PORTABLE Word inverse_if_odd(u32 prime) {
  return prime == 2 ? 1 : word_inverse(Word{prime});
}

/// It is 1 if no prime is missing. Vectors can count leading zeros, but not trailing ones.
template <class Word>
WARPSIEVE_PORTABLE Word missing_prime(Word n, Word inverse) {
  return (n >> highest_one(u64{n & -n})) * inverse;
}

struct GreatestFactor {
  struct Cell {
    u64 inverse;
    u32 greatest;
  };
  using Value = u64;
  static constexpr Range kPowers = kAllPowers;

  static WARPSIEVE_PORTABLE Cell unmarked() { return {1, 1}; }
  static WARPSIEVE_PORTABLE Cell effect(u32 prime, u32 /*power*/) {
    return {inverse_if_odd(prime), prime};
  }
  template <class Ops, bool IsPrime>
  static WARPSIEVE_PORTABLE void mark(Cell& cell, Cell effect) {
    Ops::multiply(cell.inverse, effect.inverse);
    if (IsPrime) Ops::raise(cell.greatest, effect.greatest);
  }
  static WARPSIEVE_PORTABLE Value value(Cell cell, u64 n, u8 /*least*/) {
    return std::max<u64>(missing_prime(n, cell.inverse), cell.greatest);
  }
};

/// For the numbers that fit a word.
template <class Word>
struct Phi {
  struct alignas(8) Cell {
    Word inverse;
    Word product;

    constexpr Cell operator*(Cell other) const {
      return {inverse * other.inverse, product * other.product};
    }
  };
  using Value = u64;
  static constexpr Range kPowers = kAllPowers;

  static WARPSIEVE_PORTABLE Cell unmarked() { return {1, 1}; }
  static WARPSIEVE_PORTABLE Cell effect(u32 prime, u32 power) {
    return {inverse_if_odd<Word>(prime), power == 1 ? prime - 1 : prime};
  }
  template <class Ops, bool IsPrime>
  static WARPSIEVE_PORTABLE void mark(Cell& cell, Cell effect) {
    if constexpr (sizeof(Cell) == sizeof(u64)) {
      Ops::multiply(cell, effect);
    } else {
      Ops::multiply(cell.inverse, effect.inverse);
      Ops::multiply(cell.product, effect.product);
    }
  }
  static WARPSIEVE_PORTABLE Value value(Cell cell, u64 n, u8 /*least*/) {
    const Word value =
        cell.product * std::max<Word>(missing_prime(static_cast<Word>(n), cell.inverse) - 1, 1);
    return value;
  }
};

/// The ratio f(p^k) / f(p^(k-1)) of τ or σ is no integer. As an odd part modulo 2^64 and a count of
/// twos, it still commutes with all other marks.
struct Ratio {
  template <class Word>
  WARPSIEVE_PORTABLE Ratio(Word above, u64 below)
      : odd(static_cast<u64>(above >> lowest_one(above)) *
            word_inverse(below >> lowest_one(below))),
        twos(lowest_one(above) - lowest_one(below)) {}

  u64 odd;
  u32 twos;
};

struct Tau {
  struct Cell {
    u32 odd;
    u32 twos_and_logarithms;  // the latter in the low byte
  };
  using Value = i32;
  static constexpr Range kPowers = kAllPowers;

  static WARPSIEVE_PORTABLE Cell unmarked() { return {1, 0}; }
  static WARPSIEVE_PORTABLE Cell effect(u32 prime, u32 power) {
    const Ratio ratio(power + 1, power);
    return {static_cast<u32>(ratio.odd), ratio.twos * 256 + log_weight(prime, power)};
  }
  template <class Ops, bool IsPrime>
  static WARPSIEVE_PORTABLE void mark(Cell& cell, Cell effect) {
    if (!IsPrime) Ops::multiply(cell.odd, effect.odd);
    Ops::add(cell.twos_and_logarithms, effect.twos_and_logarithms);
  }
  static WARPSIEVE_PORTABLE Value value(Cell cell, u64 /*n*/, u8 least) {
    const u32 both = cell.twos_and_logarithms;
    return static_cast<Value>(cell.odd << (both / 256 + (both % 256 < least ? 1 : 0)));
  }
};

/// σ is below 2^67. Its low word is exact, and σ(n) / n to within 2^-9 settles the bits above.
template <bool IsWide>
struct Sigma {
  struct Cell {
    u64 inverse;
    u64 odd;
    u32 twos;
    float abundancy;
  };
  using Value = std::conditional_t<IsWide, u128, u64>;
  static constexpr Range kPowers = kAllPowers;

  static WARPSIEVE_PORTABLE Cell unmarked() { return {1, 1, 0, 1}; }
  static WARPSIEVE_PORTABLE Cell effect(u32 prime, u32 power) {
    u64 below = 1;
    for (u32 k = 1; k < power; ++k) below = below * prime + 1;
    const Ratio ratio(u128{below} * prime + 1, below);
    return {inverse_if_odd(prime), ratio.odd, ratio.twos,
            IsWide ? 1 + 1 / (static_cast<float>(below) * static_cast<float>(prime)) : 1};
  }
  template <class Ops, bool IsPrime>
  static WARPSIEVE_PORTABLE void mark(Cell& cell, Cell effect) {
    Ops::multiply(cell.inverse, effect.inverse);
    Ops::multiply(cell.odd, effect.odd);
    Ops::add(cell.twos, effect.twos);
    if (IsWide) Ops::multiply(cell.abundancy, effect.abundancy);
  }
  static WARPSIEVE_PORTABLE Value value(Cell cell, u64 n, u8 /*least*/) {
    const u64 prime = missing_prime(n, cell.inverse);
    const u64 low = (cell.twos < 64 ? cell.odd << cell.twos : 0) * (prime == 1 ? 1 : prime + 1);
    if constexpr (IsWide) {
      const float above = static_cast<float>(n) * cell.abundancy - static_cast<float>(low);
      return u128{static_cast<u32>(above * 0x1p-64F + 0.5F)} << 64 | low;  // NOLINT(*-roundings)
    } else {
      return low;
    }
  }
};

/// Calls `visit<F>()` with the type that sieves a function up to `stop`.
template <class Visit>
decltype(auto) with_function(Function function, u64 stop, Visit visit) {
  switch (function) {
    case Function::kMu:
      return visit.template operator()<Mu>();
    case Function::kLambda:
      return visit.template operator()<Lambda>();
    case Function::kPhi:
      return stop > kMaxU32 ? visit.template operator()<Phi<u64>>()
                            : visit.template operator()<Phi<u32>>();
    case Function::kSigma:
      return stop > kMostNarrowSigma ? visit.template operator()<Sigma<true>>()
                                     : visit.template operator()<Sigma<false>>();
    case Function::kTau:
      return visit.template operator()<Tau>();
    case Function::kOmega:
      return visit.template operator()<Omega<false>>();
    case Function::kBigOmega:
      return visit.template operator()<Omega<true>>();
    case Function::kSpf:
      return visit.template operator()<SmallestFactor>();
    case Function::kGpf:
      return visit.template operator()<GreatestFactor>();
    default:
      return visit.template operator()<Squarefree>();
  }
}

/// Calls `visit<Value>()` with the type of value that has so many bytes.
template <class Visit>
decltype(auto) with_value_type(u32 bytes, Visit visit) {
  return bytes == 1   ? visit.template operator()<i8>()
         : bytes == 4 ? visit.template operator()<i32>()
         : bytes == 8 ? visit.template operator()<u64>()
                      : visit.template operator()<u128>();
}

}  // namespace warpsieve::functions
