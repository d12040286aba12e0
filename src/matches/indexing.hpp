// Numbers the n of a residue class 0, 1, 2, ... Each member is then a linear function of that
// index, so one sieve serves patterns, classes, and both together.
#pragma once

#include "matches/windows.hpp"
#include "math/patterns/member.hpp"

namespace warpsieve::patterns {

struct Members : std::vector<Member> {
  u128 least_at(u64 index) const;
  u128 greatest_at(u64 index) const;

  /// A prime that divides this has no root.
  u128 common_stride() const;

  /// The same without repeats, which is all that a sieve needs.
  Members distinct() const;

  /// The start of `indices` in which some member is at most `limit`.
  std::optional<Range> up_to(u64 limit, Range indices) const;
};

/// From the first to the last n of the class that can match. It leaves out those with a member
/// below 2, and all but the first few of an inadmissible pattern. Throws RequestError if a member
/// would reach 2^128.
std::optional<WideRange> possible_starts(const Pattern& pattern, ResidueClass residue_class,
                                         WideRange starts);

/// Throws RequestError if a member has more bits at this n.
void require_bits(const Pattern& pattern, u128 n, u32 bits);

/// The window's index for each of a pattern's own.
struct Numbering {
  u64 first = 0;
  u64 step = 1;

  constexpr u64 at(u64 index) const { return first + step * index; }

  void apply(std::span<u64> indices) const {
    for (u64& index : indices) index = at(index);
  }
};

/// The possible starts of one pattern.
struct Indexing {
  /// There are at most this many indices if the pattern is inadmissible.
  static constexpr u64 kFewIndices = 64;

  Numbering numbering;
  Range indices;    // from 0
  Members members;  // each is at least 2

  /// Its own indices among some of the window's.
  std::optional<Range> indices_in(Range starts) const;
};

/// One for each of the window's patterns that can match.
std::vector<Indexing> index_patterns(const Window& window);

}  // namespace warpsieve::patterns
