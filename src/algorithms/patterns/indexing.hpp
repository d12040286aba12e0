// Numbers the n of a residue class 0, 1, 2, ... Each member is then a linear function of that
// index, so one sieve serves patterns, classes, and both together.
#pragma once

#include "algorithms/patterns/query.hpp"
#include "math/patterns/member.hpp"

namespace warpsieve::patterns {

struct Members : std::vector<Member> {
  u64 least_at(u64 index) const;
  u64 greatest_at(u64 index) const;

  /// A prime that divides this has no root.
  u64 common_stride() const;

  /// The same without repeats, which is all that a sieve needs.
  Members distinct() const;

  /// The start of `indices` in which some member is at most `limit`.
  std::optional<Range> up_to(u64 limit, Range indices) const;
};

struct Indexing {
  u64 first_start = 0;
  u64 step = 1;
  Range indices;    // from 0
  Members members;  // each is at least 2, and below 2^64

  /// Leaves out the n that plainly cannot match: those with a member below 2, and all but the first
  /// few of an inadmissible pattern. Throws RequestError if a member would reach 2^64.
  static std::optional<Indexing> of(const Pattern& pattern, ResidueClass residue_class,
                                    Range starts);

  /// There are at most this many indices if the pattern is inadmissible.
  static constexpr u64 kFewIndices = 64;

  u64 start_at(u64 index) const { return first_start + step * index; }
  std::optional<Range> indices_in(Range starts) const;
};

/// One for each of a query's patterns that can match.
std::vector<Indexing> index_patterns(const PatternQuery& query, Range starts);

}  // namespace warpsieve::patterns
