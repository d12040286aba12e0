#pragma once

#include "cli/json.hpp"
#include "verify/compare.hpp"

namespace warpsieve::cli {

/// What `verify` compared with what, and what it found.
struct VerifyReport {
  Range range;
  std::string engine;
  std::string against;
  std::string unit;  // what one check covers
  verify::Comparison comparison;

  /// The last line starts with OK or MISMATCH.
  std::string text() const;
  JsonObject json() const;
};

}  // namespace warpsieve::cli
