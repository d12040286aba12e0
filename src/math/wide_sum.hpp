#pragma once

#include <algorithm>
#include <array>
#include <string>

#include "math/integers.hpp"

namespace warpsieve {

/// A sum of 128-bit numbers.
struct WideSum {
  u128 low = 0;
  u128 high = 0;

  constexpr WideSum& operator+=(const WideSum& more) {
    low += more.low;
    high += more.high + (low < more.low ? 1 : 0);
    return *this;
  }

  constexpr bool operator==(const WideSum&) const = default;

  std::string decimal() const {
    std::array words{static_cast<u64>(high >> 64), static_cast<u64>(high),
                     static_cast<u64>(low >> 64), static_cast<u64>(low)};
    std::string digits;
    do {
      u128 rest = 0;
      for (u64& word : words) {
        rest = rest << 64 | word;
        word = static_cast<u64>(rest / 10);
        rest %= 10;
      }
      digits.insert(digits.begin(), static_cast<char>('0' + rest));
    } while (words != decltype(words){});
    return digits;
  }

  void serialize(auto& archive) { archive(low, high); }
};

}  // namespace warpsieve
