#pragma once

#include <array>
#include <initializer_list>

#include "math/integers.hpp"

namespace warpsieve {

/// Whether `n` shares no factor with a wheel's modulus, a product of the first primes up to 13.
constexpr bool is_on_wheel(u32 n, u32 modulus) {
  bool coprime = true;
  for (const u32 prime : {2, 3, 5, 7, 11, 13}) coprime &= modulus % prime != 0 || n % prime != 0;
  return coprime;
}

/// How many residues of a wheel can hold primes.
constexpr u32 class_count(u32 modulus) {
  u32 count = 1;
  for (const u32 prime : {3, 5, 7, 11, 13}) count *= modulus % prime == 0 ? prime - 1 : 1;
  return count;
}

/// A wheel splits the numbers into progressions, one for each residue coprime to its modulus.
/// A residue's index among them is its class.
template <u32 Modulus>
struct Wheel {
  static constexpr u32 kModulus = Modulus;
  static constexpr u32 kClasses = class_count(Modulus);

  static constexpr std::array<u16, kClasses> residues() {
    std::array<u16, kClasses> table{};
    u32 next_class = 0;
    for (u32 residue = 1; residue < Modulus; residue += 2) {
      if (is_on_wheel(residue, Modulus)) table[next_class++] = static_cast<u16>(residue);
    }
    return table;
  }

  /// The class of each odd residue r that is on the wheel, at index r / 2.
  static constexpr std::array<u16, Modulus / 2> classes() {
    std::array<u16, Modulus / 2> table{};
    u16 next_class = 0;
    for (const u32 residue : residues()) table[residue / 2] = next_class++;
    return table;
  }
};

}  // namespace warpsieve
