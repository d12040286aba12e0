// Where the marks of a function's sieve fall. The same code runs on both processors.
#pragma once

#include "sieve/functions/functions.hpp"

namespace warpsieve::functions {

/// The residues modulo 30 that are coprime to it: as the bits of a word, and by their class.
inline constexpr u32 kCoprimeResidues = 0x208a2882;
WARPSIEVE_PORTABLE u32 coprime_residue(u32 own_class) {
  return static_cast<u32>(0x1d1713110d0b0701ULL >> 8 * own_class) % 256;
}

/// How many numbers up to this one are coprime to 30.
template <class Word>
WARPSIEVE_PORTABLE Word coprimes_up_to(Word number) {
  return number / 30 * 8 + count_ones(kCoprimeResidues << (31 - static_cast<u32>(number % 30)));
}

/// The number coprime to 30 that has so many of them below it.
WARPSIEVE_PORTABLE u64 coprime_at(u64 index) { return index / 8 * 30 + coprime_residue(index % 8); }

/// Neighbouring rows of one class.
struct Segment {
  u64 first_row;
  u32 size;
  u32 residue;
};

/// The cells of a chunk. With a stride of 1, a row is a number. With a stride of 30, it has a cell
/// for each class. A layer is one segment of each class.
struct Grid {
  u64 first_row;
  u32 rows;
  u32 length;  // of a segment
  u32 stride;

  constexpr u32 classes() const { return stride == 1 ? 1 : 8; }
  constexpr u32 segments() const { return divide_up(rows, length) * classes(); }
  constexpr Range numbers() const { return {first_row * stride, (first_row + rows) * stride - 1}; }

  /// The primes up to here are marked.
  constexpr u32 root() const { return std::max(square_root(numbers().stop), u32{kLeastRoot}); }

  WARPSIEVE_PORTABLE Segment segment(u32 index) const {
    const u32 skipped = index / classes() * length;
    return {first_row + skipped, std::min(length, rows - skipped),
            stride == 1 ? 0 : coprime_residue(index % 8)};
  }
};

/// A modulus below 2^31 that is coprime to the stride.
struct alignas(16) Modulus {
  Modulus() = default;
  constexpr Modulus(u32 modulus, u32 stride) : reciprocal(kMaxU64 / modulus), value(modulus) {
    u64 multiple = 1;
    for (u32 rest = 1 % stride, step = modulus % stride; rest != 0; multiple += modulus)
      rest = std::min(rest + step, rest + step - stride);
    inverse = static_cast<u32>(multiple / stride);
  }

  /// The first number of a segment over the stride, modulo the value.
  constexpr u32 phase(const Segment& segment) const {
    const u64 row = segment.first_row + u64{segment.residue} * inverse;
    const u32 rest =
        static_cast<u32>(row) - static_cast<u32>(multiply_high(row, reciprocal)) * value;
    return std::min(rest, rest - value);
  }

  constexpr u32 first_multiple(const Segment& segment) const {
    const u32 rest = phase(segment);
    return rest == 0 ? 0 : value - rest;
  }

  u64 reciprocal = 0;
  u32 value = 0;
  u32 inverse = 0;  // of the stride
};

/// A power of a prime other than the first.
struct Power {
  Modulus modulus;
  u32 prime;
  u32 power;
};

/// A multiple of a prime power that is too large for every segment to visit.
struct Hit {
  u32 prime;
  u32 cell : 24;
  u32 power : 8;
};

template <class F>
void mark_hit(typename F::Cell& cell, const Hit& hit) {
  hit.power == 1 ? F::template mark<PlainOps, true>(cell, F::effect(hit.prime, 1))
                 : F::template mark<PlainOps, false>(cell, F::effect(hit.prime, hit.power));
}

/// Which prime powers a function needs, and which of those every segment visits.
struct Reach {
  Range powers;
  u32 visited_primes;
  u32 visited_powers;

  /// Calls `drop(segment, hit)` for the multiples of the other powers of a prime.
  template <class Drop>
  WARPSIEVE_PORTABLE void for_each_hit(const Grid& grid, u32 prime, Drop drop) const {
    if (grid.stride != 1 && prime <= 5) return;
    const auto [start, stop] = grid.numbers();
    u128 wide = prime;
    for (u32 power = 1; power <= powers.stop && wide <= stop; ++power, wide *= prime) {
      const auto step = static_cast<u64>(wide);
      if (power < powers.start || step <= (power == 1 ? visited_primes : visited_powers)) continue;
      // The first offset wraps if the range has no multiple.
      for (u64 offset = stop - start - stop % step; offset <= stop - start; offset -= step) {
        const auto row = static_cast<u32>(grid.stride == 1 ? offset : offset / 30);
        const auto residue = static_cast<u32>(offset % 30);
        if (grid.stride == 1) {
          drop(row / grid.length, Hit{prime, row % grid.length, power});
        } else if ((kCoprimeResidues >> residue & 1) != 0) {
          drop(row / grid.length * 8 + coprimes_up_to(residue) - 1,
               Hit{prime, row % grid.length, power});
        }
        if (offset < step) break;
      }
    }
  }
};

}  // namespace warpsieve::functions
