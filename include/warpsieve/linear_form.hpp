#pragma once

namespace warpsieve {

/// The member a·n + b of a pattern. `a` is at least 1.
struct LinearForm {
  __uint128_t a = 1;
  __int128_t b = 0;

  bool operator==(const LinearForm&) const = default;
};

}  // namespace warpsieve
