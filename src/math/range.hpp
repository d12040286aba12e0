#pragma once

#include <algorithm>
#include <optional>

#include "math/integers.hpp"

namespace warpsieve {

/// The numbers from `start` to `stop`. Both are included, so 2^64-1 is no special case.
struct Range {
  u64 start = 0;
  u64 stop = 0;

  /// How many numbers there are. A double, because it can be 2^64: for estimates only.
  constexpr double width() const { return static_cast<double>(stop - start) + 1; }

  /// The first `count` numbers, or all if there are fewer. `count` is at least 1.
  constexpr Range first(u64 count) const {
    return {start, start + std::min(count - 1, stop - start)};
  }

  /// What is left once `head`, a prefix of this range, is taken.
  constexpr std::optional<Range> after(Range head) const {
    if (head.stop == stop) return std::nullopt;
    return Range{head.stop + 1, stop};
  }

  constexpr std::optional<Range> overlap(Range other) const {
    const Range both{std::max(start, other.start), std::min(stop, other.stop)};
    return both.start <= both.stop ? std::optional(both) : std::nullopt;
  }

  constexpr bool contains(u64 number) const { return start <= number && number <= stop; }

  constexpr bool operator==(const Range&) const = default;
};

/// Calls `visit` with each piece of a range in order. `cut` gives a prefix of what is left.
template <class Cut, class Visit>
void for_each_piece(Range range, Cut cut, Visit visit) {
  for (std::optional<Range> rest = range; rest;) {
    const Range piece = cut(*rest);
    visit(piece);
    rest = rest->after(piece);
  }
}

/// A range that may reach past 2^64.
struct WideRange {
  u128 start = 0;
  u128 stop = 0;

  constexpr WideRange(u128 first, u128 last) : start(first), stop(last) {}
  constexpr WideRange(Range range)  // NOLINT(google-explicit-constructor)
      : start(range.start), stop(range.stop) {}

  constexpr double width() const { return static_cast<double>(stop - start) + 1; }

  /// The same range, if it lies below 2^64.
  constexpr std::optional<Range> narrow() const {
    if (stop > kMaxU64) return std::nullopt;
    return Range{static_cast<u64>(start), static_cast<u64>(stop)};
  }

  /// The least range that holds both.
  constexpr WideRange joined(const std::optional<WideRange>& other) const {
    return other ? WideRange(std::min(start, other->start), std::max(stop, other->stop)) : *this;
  }

  constexpr bool operator==(const WideRange&) const = default;
};

}  // namespace warpsieve
