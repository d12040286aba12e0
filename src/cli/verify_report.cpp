#include "cli/verify_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace warpsieve::cli {
namespace {

std::string line_for(std::string_view label, const verify::Finding& finding) {
  if (finding.count == 0) return "";
  return fmt::format("{:<11}{}: {}{}\n", label, finding.count, fmt::join(finding.examples, ", "),
                     finding.count > finding.examples.size() ? ", ..." : "");
}

JsonObject json_for(const verify::Finding& finding) {
  return JsonObject().exact("count", finding.count).exacts("first", finding.examples);
}

}  // namespace

std::string VerifyReport::text() const {
  std::string report = fmt::format("range    {} to {}\nengine   {}\nagainst  {}\n", range.start,
                                   range.stop, comparison.engine, comparison.against);
  for (const verify::Mismatch& mismatch : comparison.mismatches) {
    report += fmt::format("differs  {}: {}\n", mismatch.subject, mismatch.fault);
  }
  if (comparison.agrees())
    return report + fmt::format("OK: {} {}, and no difference in {}\n", primes(),
                                has_matches ? "matches" : "primes", compared);
  return report + fmt::format("MISMATCH in {} of {}\n", comparison.failed_checks, compared);
}

JsonObject VerifyReport::json() const {
  std::vector<JsonObject> mismatches;
  for (const verify::Mismatch& mismatch : comparison.mismatches) {
    mismatches.emplace_back().text("subject", mismatch.subject).text("fault", mismatch.fault);
  }
  JsonObject json;
  json.flag("ok", comparison.agrees()).exact("start", range.start).exact("stop", range.stop);
  if (sample) json.exact("sample", sample->windows).exact("seed", sample->seed);
  json.exact("count", primes()).text("against", comparison.against);
  json.exact("checks", comparison.checks).exact("failed_checks", comparison.failed_checks);
  return json.objects("mismatches", mismatches);
}

std::string AuditReport::text() const {
  std::string report = fmt::format("range      {} to {}\nagainst    {}\nentries    {}\n",
                                   range.start, range.stop, engine, audit.entries);
  if (has_matches) report += fmt::format("read as    {}\n", had_members ? "members" : "n");
  const char* const wrong = has_matches ? "no match" : "not prime";
  if (audit.outside != 0)
    report += fmt::format("unchecked  {}, which lie outside the range\n", audit.outside);
  report += line_for(wrong, audit.not_prime) + line_for("missing", audit.missing) +
            line_for("repeated", audit.repeated);
  if (audit.is_clean())
    return report + fmt::format("OK: each of the {} {} is listed once\n", audit.primes,
                                has_matches ? "matches" : "primes");
  return report + fmt::format("MISMATCH: {} {}, {} missing, {} repeated\n", audit.not_prime.count,
                              wrong, audit.missing.count, audit.repeated.count);
}

JsonObject AuditReport::json() const {
  JsonObject json;
  json.flag("ok", audit.is_clean()).exact("start", range.start).exact("stop", range.stop);
  json.exact("count", audit.primes).exact("entries", audit.entries).exact("outside", audit.outside);
  if (has_matches) json.text("read_as", had_members ? "members" : "n");
  json.object("not_prime", json_for(audit.not_prime)).object("missing", json_for(audit.missing));
  return json.object("repeated", json_for(audit.repeated));
}

}  // namespace warpsieve::cli
