#include <fmt/format.h>

#include "cli/plot_file.hpp"
#include "cli/plots/plots.hpp"
#include "cli/range_command.hpp"

namespace warpsieve::cli {
namespace {

plots::Chart chart_of(const Request& request, std::span<const GapClass> classes) {
  plots::Chart chart = plots::gap_chart(request.range, classes);
  const Selection selection = request.selection();
  const auto [modulus, residue] = selection.residue_class;
  if (modulus != 1) chart.title += fmt::format(" that are {} modulo {}", residue, modulus);
  if (selection.tuplet == 1U) return chart;
  const std::string matches = selection.tuplet
                                  ? fmt::format("{}-tuplets", *selection.tuplet)
                                  : "matches of " + to_text(selection.patterns.front());
  constexpr std::string_view kPrimes = "primes";
  chart.title.replace(chart.title.find(kPrimes), kPrimes.size(), matches);
  return chart;
}

class GapsCommand final : public LongCommand {
 public:
  CommandText text() const override {
    return {"gaps", "Find the record gaps between the primes in a range", "1e9 --min 250"};
  }

  ExitStatus run() override {
    const GapFilter filter{least_ ? number_for("--min", *least_) : 0,
                           least_merit_ ? decimal_for("--min-merit", *least_merit_) : 0};
    refuse_more_than_one({{"--histogram", histogram_}, {"--min-merit", least_merit_.has_value()}});
    if (plot_ && !histogram_) throw RequestError("--plot draws --histogram; give that too");
    if (plot_ && plot_ == output_.path) throw RequestError("-o and --plot name the same file");
    PlotFile file(plot_, output_.force, checkpoint_);
    Run run = start();
    const Request asked = run.request(run.wide_range(range_));

    const JsonObject head = described(json_of(asked.range), asked);
    const bool has_file = output_.path.value_or("-") != "-";
    Rows& rows = has_file ? run.rows({*output_.path, output_.force}, columns())
                          : run.rows(head, "gaps", columns());
    const auto add_gap = [&](u128 gap, u128 prime) {
      shows_merit() ? add_row(rows, {gap, prime}, gap, prime) : rows.add_pair(gap, prime);
    };

    if (histogram_) {
      std::vector<GapClass> classes = run.solver().gap_histogram(asked);
      std::erase_if(classes, [&](const GapClass& row) { return row.gap < filter.size; });
      if (file) file.save(chart_of(asked, classes));
      for (const auto [gap, count, prime] : classes) add_row(rows, {gap, count, prime}, gap, prime);
    } else if (least_ || least_merit_) {
      run.solver().list_gaps(asked, filter, add_gap);
    } else {
      run.solver().list_record_gaps(asked, add_gap);
    }
    run.finish("", has_file ? head : JsonObject());
    return ExitStatus::kDone;
  }

 private:
  void declare_own(Options& options) override {
    options.push_back(
        {"--min", "G", "Print every gap of at least G, and not only the records", &least_});
    options.push_back(
        {"--histogram", "", "Print each size of gap, its count and its first prime", &histogram_});
    options.push_back(
        {"--merit", "", "Add each gap over the logarithm of its first prime", &merit_});
    options.push_back({"--min-merit", "M", "Print every gap of at least that merit, with its merit",
                       &least_merit_});
    options.push_back({"--plot", "FILE.svg", "Draw the result of --histogram", &plot_});
    selection_.declare(options);
    std::ranges::find(options, "--by-first", &Option::names)->help =
        "A gap belongs to the range of its first prime";
    output_.declare(options);
    report_.declare_header(options);
  }

  bool shows_merit() const { return merit_ || least_merit_; }

  Columns columns() const {
    Columns names =
        histogram_ ? Columns{"gap", "count", "first_prime"} : Columns{"gap", "first_prime"};
    if (shows_merit()) names.emplace_back("merit");
    return names;
  }

  void add_row(Rows& rows, std::initializer_list<Rows::Cell> cells, u128 gap, u128 prime) const {
    if (!shows_merit()) return rows.add(cells);
    std::vector<Rows::Cell> longer(cells);
    longer.emplace_back(Rows::Merit{merit_of(gap, prime)});
    rows.add(longer);
  }

  std::optional<std::string> least_;
  std::optional<std::string> least_merit_;
  bool merit_ = false;
  bool histogram_ = false;
  std::optional<std::string> plot_;
  FileArguments output_ = output_arguments();
};

}  // namespace

std::unique_ptr<Command> make_gaps_command() { return std::make_unique<GapsCommand>(); }

}  // namespace warpsieve::cli
