// What `verify` compared with what, and what it found. The last line of a text starts with OK or
// MISMATCH.
#pragma once

#include "cli/json.hpp"
#include "verify/audit.hpp"
#include "verify/checks.hpp"

namespace warpsieve::cli {

struct VerifyReport {
  WideRange range;
  std::string compared;
  verify::Comparison comparison;
  std::optional<verify::Sample> sample;
  bool has_matches = false;

  bool is_ok() const { return comparison.agrees(); }
  u128 primes() const { return comparison.primes + comparison.formula_primes; }
  std::string text() const;
  JsonObject json() const;
};

struct AuditReport {
  WideRange range;
  std::string engine;
  verify::Audit audit;
  bool had_members = false;
  bool has_matches = false;

  bool is_ok() const { return audit.is_clean(); }
  std::string text() const;
  JsonObject json() const;
};

}  // namespace warpsieve::cli
