#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "math/integers.hpp"

namespace warpsieve::cpu {

/// Puts the items' numbers to a test that takes a group of them, and gives a bit for each. Moves
/// the items that pass to the front, in order, and returns how many they are.
template <class Word, std::size_t Size, class Item, class NumberOf>
std::size_t keep_passers(u32 (*test)(const std::array<Word, Size>&), std::span<Item> items,
                         NumberOf number_of) {
  std::size_t kept = 0;
  std::array<Word, Size> group{};
  for (std::size_t first = 0; first < items.size(); first += Size) {
    // A group that is not full repeats its last number.
    const std::size_t size = std::min(Size, items.size() - first);
    for (std::size_t i = 0; i < Size; ++i)
      group[i] = static_cast<Word>(number_of(items[first + std::min(i, size - 1)]));
    const u32 passed = test(group);
    for (std::size_t i = 0; i < size; ++i) {
      items[kept] = items[first + i];
      kept += passed >> i & 1;
    }
  }
  return kept;
}

}  // namespace warpsieve::cpu
