#pragma once

#include <cstdint>

namespace warpsieve {

/// The member a·n + b of a pattern. `a` is at least 1.
struct LinearForm {
  std::uint64_t a = 1;
  std::int64_t b = 0;

  bool operator==(const LinearForm&) const = default;
};

}  // namespace warpsieve
