#include <fmt/format.h>

#include "cli/numbers/expression.hpp"
#include "cli/plot_file.hpp"
#include "cli/plots/plots.hpp"
#include "cli/range_command.hpp"

namespace warpsieve::cli {
namespace {

// Commas separate the residues, so they cannot group digits.
std::vector<u64> side_for(std::string_view text) {
  std::vector<u64> residues;
  for (std::size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
    end = std::min(text.find(',', start), text.size());
    const std::string_view item = text.substr(start, end - start);
    if (item.empty() || (start != 0 && item.size() == 3 && item.front() == '0')) {
      throw RequestError(fmt::format(
          "--between {} is not like 1 or 1,4\nCommas separate residues here, and group no digits.",
          numbers::quote(text)));
    }
    residues.push_back(number_for("--between", item));
  }
  return residues;
}

class RaceCommand final : public LongCommand {
 public:
  CommandText text() const override {
    return {"race", "Find where the lead changes between residue classes",
            "3e4 --mod 4 --between 1 3"};
  }

  ExitStatus run() override {
    if (!modulus_ || !between_)
      throw RequestError("a race needs a modulus and two residues\nTry '--mod 4 --between 1 3'.");
    const Race race{number_for("--mod", *modulus_),
                    {side_for(between_->front()), side_for(between_->back())},
                    from_zero_};
    const std::vector names{race.name_of(0), race.name_of(1)};
    PlotFile file(plot_.path, plot_.force, checkpoint_);

    Run run = start();
    const Range range = run.range(range_);
    const Request request = run.request(range, !from_zero_);
    JsonObject head = described(json_of(range), request);
    head.integer("mod", race.modulus).texts("between", names);
    if (from_zero_) head.flag("from_zero", true);
    Rows& rows = run.rows(head, "changes", {"prime", "residue"});
    const auto add_row = [&](u128 n, u128 residue) {
      const std::size_t side = residue == race.sides[0].front() ? 0 : 1;
      race.sides[side].size() == 1 ? rows.add_pair(n, residue)
                                   : rows.add({n, Rows::Decimal{names[side]}});
    };
    const std::vector<Lead> leads = run.solver().race(request, race, add_row);
    if (file) file.save(plots::race_chart(range, race, leads));
    run.finish("", JsonObject().text("lead", fmt::to_string(leads.back().lead)));
    return ExitStatus::kDone;
  }

 private:
  void declare_own(Options& options) override {
    options.push_back({"--mod", "Q", "The modulus, up to 1e6", &modulus_});
    options.push_back({"--between", "A B",
                       "The two sides: a residue each, or several, as in 1,4 2,3", &between_});
    options.push_back(
        {"--from-zero", "", "The lead counts the primes below START too", &from_zero_});
    selection_.declare_pattern(options);
    plot_.declare(options);
    report_.declare_header(options);
  }

  std::optional<std::string> modulus_;
  std::optional<ValuePair> between_;
  bool from_zero_ = false;
  FileArguments plot_{"--plot", "FILE.svg", "Draw the count of A less that of B"};
};

}  // namespace

std::unique_ptr<Command> make_race_command() { return std::make_unique<RaceCommand>(); }

}  // namespace warpsieve::cli
