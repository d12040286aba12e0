// Numbers the n of a residue class 0, 1, 2, ... Each member is then a linear function of that
// index, so one sieve serves patterns, classes, and both together.
#pragma once

#include "matches/selection.hpp"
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

/// For an n at which the member is positive, and below 2^128.
inline u128 value_of(LinearForm form, u128 n) { return form.a * n + static_cast<u128>(form.b); }

/// From the first to the last n of the class that can match. It leaves out those with a member
/// below 2, and all but the first few of an inadmissible pattern. Throws RequestError if a member
/// would have more bits.
std::optional<WideRange> possible_starts(const Pattern& pattern, ResidueClass residue_class,
                                         WideRange starts, u32 bits);

struct Indexing {
  u64 first_start = 0;
  u64 step = 1;
  Range indices;    // from 0
  Members members;  // each is at least 2

  /// For the possible starts. Members stay below 2^64, unless the query is a window.
  static std::optional<Indexing> of(const Selection& query, const Pattern& pattern, Range starts);

  /// There are at most this many indices if the pattern is inadmissible.
  static constexpr u64 kFewIndices = 64;

  u64 start_at(u64 index) const { return first_start + step * index; }
  std::optional<Range> indices_in(Range starts) const;
};

/// One for each of a query's patterns that can match.
std::vector<Indexing> index_patterns(const Selection& query, Range starts);

}  // namespace warpsieve::patterns
