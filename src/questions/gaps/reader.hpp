// The gaps between the matches of one work unit, for any selection. All are measured in indices.
#pragma once

#include "questions/gaps/gaps.hpp"

namespace warpsieve::gaps {

inline constexpr Usage kGapUsage{.lists = true};

struct Gap {
  u64 index = 0;  // of the match that it starts at
  u64 size = 0;

  bool operator==(const Gap&) const = default;
};

using GapSink = std::function<void(std::span<const Gap>)>;

struct GapSinks {
  /// Takes single gaps, in order.
  GapSink on_gaps;
  /// If it is given, it takes many gaps of one size in their place, as the first and a count.
  std::function<void(Gap first, u64 count)> on_counted;
  /// Takes the first match, before any gap.
  std::function<void(u64 index)> on_first;
};

/// Gives the sinks each gap of at least the filter's size, but for some of too little merit.
/// Returns the first and the last match, if there is one.
std::optional<Range> read_gaps(const MatchUnit& unit, const Window& window, GapFilter filter,
                               const GapSinks& sinks);

/// The output of a phase that lists gaps: pairs of n, of 128 bits throughout a job that passes
/// 2^64.
struct GapOutput {
  bool is_wide;

  void write(const Window& window, std::span<const Gap> gaps, const files::ByteSink& output) const;
  void write(u128 start, u128 end, const files::ByteSink& output) const;

  /// For the gaps of at least `least` in a window.
  PhaseOutput to(const files::ByteSink& sink, const Window& window, u64 least) const;
};

}  // namespace warpsieve::gaps
