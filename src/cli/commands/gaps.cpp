#include <fmt/format.h>

#include <cmath>
#include <cstdlib>

#include "cli/commands/commands.hpp"
#include "cli/numbers/expression.hpp"
#include "cli/plots/plots.hpp"

namespace warpsieve::cli {
namespace {

constexpr Option kMin{"--min", "G", "Print every gap of at least G, and not only the records"};
constexpr Option kGapHistogram{"--histogram", "",
                               "Print each size of gap, its count and its first prime"};
constexpr Option kMerit{"--merit", "", "Add each gap over the logarithm of its first prime"};
constexpr Option kMinMerit{"--min-merit", "M",
                           "Print every gap of at least that merit, with its merit"};
constexpr Option kGapByFirst{kByFirst.names, "", "A gap belongs to the range of its first prime",
                             Group::kSelection};

double merit_for(std::string_view text) {
  // Before macOS 26, from_chars() reads no doubles.
  const std::string digits(text);
  char* end = nullptr;
  const double value = std::strtod(digits.c_str(), &end);
  if (!text.empty() && *end == 0 && std::isfinite(value) && value >= 0) return value;
  throw RequestError(
      fmt::format("--min-merit {} is not a number such as 25 or 27.5", numbers::quote(text)));
}

ExitStatus print_gaps(const Arguments& given) {
  const GapFilter filter{given.number(kMin).value_or(0),
                         merit_for(given.text(kMinMerit).value_or("0"))};
  given.refuse_more_than_one({kGapHistogram, kMinMerit});
  given.refuse_more_than_one({kGapHistogram, kFirst});
  const bool is_histogram = given.has(kGapHistogram);
  const bool has_records = !given.has(kMin) && !given.has(kMinMerit);
  PlotFile file(given);
  Run run(given);
  const Request request = run.request(run.wide_range());

  const bool shows_merit = given.has(kMerit) || given.has(kMinMerit);
  Columns columns =
      is_histogram ? Columns{"gap", "count", "first_prime"} : Columns{"gap", "first_prime"};
  if (shows_merit) columns.emplace_back("merit");
  const std::string_view not_binary = shows_merit              ? "a merit is a fraction"
                                      : request.range.narrow() ? ""
                                                               : kPassesWords;
  Rows& rows = run.rows(json_of(request), {"gaps", columns, not_binary});

  if (is_histogram) {
    std::vector<GapClass> classes = run.solver().gap_histogram(request);
    std::erase_if(classes, [&](const GapClass& row) { return row.gap < filter.size; });
    if (file) file.save(plots::gap_chart(request.range, request.selection(), classes));
    for (const auto [gap, count, prime] : classes) {
      shows_merit ? rows.add({gap, count, prime, Rows::Merit{merit_of(gap, prime)}})
                  : rows.add({gap, count, prime});
    }
    return run.finish();
  }

  plots::PlacePlot plot(request.range, has_records);
  const auto add_gap = [&](u128 gap, u128 prime) {
    if (file) plot.add(prime, gap);
    shows_merit ? rows.add({gap, prime, Rows::Merit{merit_of(gap, prime)}})
                : rows.add_pair(gap, prime);
  };
  const bool is_whole = run.search([&] {
    has_records ? run.solver().list_record_gaps(request, add_gap)
                : run.solver().list_gaps(request, filter, add_gap);
  });
  if (file) {
    const std::string subject = plots::subject_of(request.selection(), plot.range(is_whole));
    file.save(
        plot.chart((has_records ? "Record gaps between the " : "Large gaps between the ") + subject,
                   "first prime", "gap"));
  }
  return run.finish();
}

}  // namespace

Command gaps_command() {
  return {"gaps", "Find the record gaps between the primes in a range", "1e9 --min 250",
          long_job_with(with_rows({kFirst, kMin, kGapHistogram, kMerit, kMinMerit, kPlot, kTuplet,
                                   kPattern, kGapByFirst, kMod, kResidue, kConsecutive, kWhere})),
          print_gaps};
}

}  // namespace warpsieve::cli
