// How long an array should be for the members of a range's matches.
#pragma once

#include <cstddef>

#include "matches/selection.hpp"

namespace warpsieve {

/// A size that almost surely holds a range's primes, and most likely the members of other matches.
/// Throws MachineError if the free memory lacks the room. The range is not empty.
std::size_t room_for_members(const Selection& selection, WideRange range,
                             std::size_t member_bytes = sizeof(u64));

}  // namespace warpsieve
