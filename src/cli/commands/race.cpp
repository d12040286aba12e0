#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/numbers/expression.hpp"
#include "cli/plots/plots.hpp"

namespace warpsieve::cli {
namespace {

constexpr Option kRaceMod{"--mod", "Q", "The modulus, up to 1e6"};
constexpr Option kBetween{"--between", "A B",
                          "The two sides: a residue each, or several, as in 1,4 2,3", true};
constexpr Option kFromZero{"--from-zero", "", "The lead counts the primes below START too"};
constexpr Option kRacePlot{"--plot", "FILE.svg", "Draw the count of A less that of B"};

// Commas separate the residues, so they cannot group digits.
std::vector<u64> side_for(std::string_view text) {
  std::vector<u64> residues;
  for (const std::string& item : split_at(',', text)) {
    if (item.empty() || (!residues.empty() && item.size() == 3 && item.front() == '0')) {
      throw RequestError(fmt::format(
          "--between {} is not like 1 or 1,4\nCommas separate residues here, and group no digits.",
          numbers::quote(text)));
    }
    residues.push_back(number_for("--between", item));
  }
  return residues;
}

ExitStatus print_race(const Arguments& given) {
  if (!given.has(kRaceMod) || !given.has(kBetween))
    throw RequestError("a race needs a modulus and two residues\nTry '--mod 4 --between 1 3'.");
  const Words& sides = given.values.at(kBetween.name());
  const Race race{given.number(kRaceMod).value(),
                  {side_for(sides.at(0)), side_for(sides.at(1))},
                  given.has(kFromZero)};
  const std::vector names{race.name_of(0), race.name_of(1)};
  PlotFile file(given, kRacePlot);

  Run run(given);
  const Range range = run.range();
  const Request request = run.request(range, !race.from_zero);
  JsonObject head = json_of(request).integer("mod", race.modulus).texts("between", names);
  if (race.from_zero) head.flag("from_zero", true);
  Rows& rows = run.rows(head, "changes", {"prime", "residue"});
  const auto add_row = [&](u128 n, u128 residue) {
    const std::size_t side = residue == race.sides[0].front() ? 0 : 1;
    race.sides[side].size() == 1 ? rows.add_pair(n, residue)
                                 : rows.add({n, Rows::Decimal{names[side]}});
  };
  const std::vector<Lead> leads = run.solver().race(request, race, add_row);
  if (file) file.save(plots::race_chart(range, race, leads));
  return run.finish("", JsonObject().text("lead", fmt::to_string(leads.back().lead)));
}

}  // namespace

Command race_command() {
  return {"race", "Find where the lead changes between residue classes",
          "3e4 --mod 4 --between 1 3",
          long_job_with({kRaceMod, kBetween, kFromZero, kTuplet, kPattern, kByFirst, kRacePlot,
                         kForce, kHeader}),
          print_race};
}

}  // namespace warpsieve::cli
