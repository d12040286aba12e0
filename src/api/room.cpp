#include "api/room.hpp"

#include <fmt/format.h>

#include "matches/windows.hpp"
#include "math/estimates.hpp"
#include "platform/memory.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve {

std::size_t room_for_members(const Selection& selection, WideRange range,
                             std::size_t member_bytes) {
  // Estimating a pattern's matches in a narrow range takes longer than finding them.
  const bool is_estimated = selection.is_primes() || range.width() >= 1e6;
  const double room =
      with_headroom(is_estimated ? selection.size() * expected_matches(selection, range) : 0);
  const double bytes = room * member_bytes;
  // Asking the system takes longer than filling a short array.
  const u64 free_bytes = bytes < 16 * kMiB ? kMaxU64 : free_host_bytes();
  if (bytes > static_cast<double>(free_bytes)) {
    throw MachineError(fmt::format(
        "the primes from {} to {} need about {:.0f} MiB, and {} MiB are free; take the range in "
        "parts",
        range.start, range.stop, bytes / kMiB, free_bytes / kMiB));
  }
  return static_cast<std::size_t>(room);
}

}  // namespace warpsieve
