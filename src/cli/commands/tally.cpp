// The commands count and sum, which differ only in what a match adds.
#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/plots/plots.hpp"

namespace warpsieve::cli {
namespace {

constexpr Option kOf{"--of", "TERM", "Add up p (the default), 1/p or log"};
constexpr Option kBinMod{kMod.names, "Q",
                         "Print a row for each residue modulo Q up to 1e6, or take only --residue"};
constexpr Option kCountPlot{"--plot", "FILE.svg", "Draw the result of --every or --mod"};

// With no summand, the rows hold counts.
void add_tally_rows(Run& run, const Request& request, std::optional<Summand> summand,
                    bool has_bounds, const JsonObject& head, PlotFile& file) {
  Columns columns;
  if (request.every) columns.emplace_back("x");
  if (request.by_residue) columns.emplace_back("residue");
  columns.emplace_back(summand ? "sum" : "count");
  if (has_bounds) columns.emplace_back("error_bound");
  Rows& rows = run.rows(head, !request.every ? "residues" : summand ? "sums" : "counts", columns);

  std::vector<Rows::Cell> cells;
  const auto add_line = [&](u128 x, u64 residue, const WideSum& total) {
    if (!summand && columns.size() == 2)
      return rows.add_pair(request.every ? x : residue, total.low);
    if (!summand) return rows.add_numbers({x, residue, total.low});
    const DecimalSum sum = to_decimal(total, *summand);
    const std::string bound = has_bounds ? fmt::to_string(sum.error_bound) : "";
    cells.clear();
    if (request.every) cells.emplace_back(x);
    if (request.by_residue) cells.emplace_back(residue);
    cells.emplace_back(Rows::Decimal{sum.digits});
    if (has_bounds) cells.emplace_back(Rows::Decimal{bound});
    rows.add(cells);
  };

  plots::CountPlot plot(request.range);
  std::vector<u64> counts;
  run.solver().tally(request, summand, [&](const Row& row) {
    for (u32 residue = 0; residue < row.residues; ++residue) {
      const WideSum total = row.total(residue);
      if (!request.by_residue || total != WideSum{}) add_line(row.x, residue, total);
      if (file)
        request.every ? plot.add(row.x, total.low) : counts.push_back(static_cast<u64>(total.low));
    }
  });
  if (file) file.save(request.every ? plot.chart() : plots::residue_chart(request.range, counts));
}

ExitStatus print_tally(const Arguments& given) {
  const Request asked = request_of(given);
  std::optional<Summand> summand;
  if (given.takes(kOf)) {
    summand = given.choice<Summand>(
        kOf, {{"p", Summand::kValue}, {"1/p", Summand::kReciprocal}, {"log", Summand::kLogarithm}});
  }
  if (given.has(kCountPlot) && asked.every.has_value() == asked.by_residue.has_value())
    throw RequestError("--plot draws --every or --mod; give one of them");
  if (given.has(kCountPlot) && !asked.selection().is_primes())
    throw RequestError("--plot draws counts of all primes, and not of a pattern or a class");

  PlotFile file(given, kCountPlot);
  Run run(given);
  const Request request = run.request(run.wide_range());
  const std::optional<std::string> term = given.text(kOf);
  JsonObject json = json_of(request);
  if (term) json.text("of", *term);
  if (request.every || request.by_residue) {
    add_tally_rows(run, request, summand, term && given.has(kJson), json, file);
    return run.finish();
  }

  DecimalSum total;
  run.solver().tally(request, summand, [&](const Row& row) {
    total = to_decimal(row.total(0), summand.value_or(Summand::kValue));
  });
  const char* const name = summand ? "sum" : "count";
  json.text(name, total.digits);
  if (term) json.text("error_bound", fmt::to_string(total.error_bound));
  return run.finish(fmt::format("{}{}\n", run.header({name}), total.digits), json);
}

}  // namespace

Command count_command() {
  return {"count", "Count the primes in a range", "1e15 --dist 1e9",
          long_job_with({kTuplet, kPattern, kByFirst, kBinMod, kResidue, kEvery, kMethod,
                         kDoubleCheck, kCountPlot, kForce, kHeader}),
          print_tally};
}

Command sum_command() {
  return {"sum", "Add up the primes in a range, or their reciprocals or logarithms", "2e6",
          long_job_with(
              {kOf, kTuplet, kPattern, kByFirst, kBinMod, kResidue, kEvery, kDoubleCheck, kHeader}),
          print_tally};
}

}  // namespace warpsieve::cli
