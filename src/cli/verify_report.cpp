#include "cli/verify_report.hpp"

#include <fmt/core.h>

namespace warpsieve::cli {

std::string VerifyReport::text() const {
  std::string report = fmt::format("range    {} to {}\nengine   {}\nagainst  {}\n", range.start,
                                   range.stop, engine, against);
  for (const verify::Mismatch& mismatch : comparison.mismatches) {
    report += fmt::format("differs  {} to {}: counted {}, expected {}\n", mismatch.range.start,
                          mismatch.range.stop, mismatch.counted, mismatch.expected);
  }
  const std::string checks =
      fmt::format("{} {}{}", comparison.checks, unit, comparison.checks == 1 ? "" : "s");
  if (comparison.agrees()) {
    return report +
           fmt::format("OK: {} primes, and no difference in {}\n", comparison.primes, checks);
  }
  return report + fmt::format("MISMATCH in {} of {}\n", comparison.failed_checks, checks);
}

JsonObject VerifyReport::json() const {
  std::vector<JsonObject> mismatches;
  for (const verify::Mismatch& mismatch : comparison.mismatches) {
    JsonObject& entry = mismatches.emplace_back();
    entry.exact("start", mismatch.range.start).exact("stop", mismatch.range.stop);
    entry.exact("count", mismatch.counted).exact("expected", mismatch.expected);
  }
  JsonObject json;
  json.flag("ok", comparison.agrees()).exact("start", range.start).exact("stop", range.stop);
  json.exact("count", comparison.primes).text("against", against);
  json.exact("checks", comparison.checks).exact("failed_checks", comparison.failed_checks);
  return json.objects("mismatches", mismatches);
}

}  // namespace warpsieve::cli
