#pragma once

#include <fmt/format.h>

#include <optional>

#include "math/integers.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve {

/// Refuses a job that needs more than the user's cap, and names the least cap that works.
inline void require_within_cap(u64 needed_bytes, std::optional<u64> cap_bytes) {
  if (!cap_bytes || needed_bytes <= *cap_bytes) return;
  throw MachineError(fmt::format("the memory cap is too small for this range; use --memory {}MiB",
                                 divide_up(needed_bytes, kMiB)));
}

}  // namespace warpsieve
