#pragma once

#include "api/solver.hpp"
#include "warpsieve/warpsieve.hpp"

namespace warpsieve::detail {

/// All that a Sieve holds. Options that were added after release 1.0 live only here, so they change
/// the size of no public type.
struct SieveState {
  /// Throws RequestError if an option makes no sense.
  explicit SieveState(const Options& options, std::optional<std::string> table = {});

  static const SieveState& of(const Sieve& sieve) { return *sieve.state_; }

  void set_progress(std::function<bool(double done)> progress);

  /// The n of the match.
  u128 find_nth(const NthQuery& nth);

  Solver solver;
  Controls controls;
  Selection query;
};

/// A size that almost surely holds a range's primes, and most likely the members of other matches.
/// Throws MachineError if memory lacks the room.
std::size_t room_for_members(const Selection& query, Range range);

/// Both throw RequestError.
void require_within(const char* name, u64 value, Range allowed);
void require_no_pattern(const Selection& query, const char* what);

}  // namespace warpsieve::detail
