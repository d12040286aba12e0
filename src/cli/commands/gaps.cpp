#include <fmt/format.h>

#include "cli/pattern_arguments.hpp"
#include "cli/plot_file.hpp"
#include "cli/plots/plots.hpp"
#include "cli/range_command.hpp"

namespace warpsieve::cli {
namespace {

class GapsCommand final : public LongCommand {
 public:
  CommandText text() const override {
    return {"gaps", "Find the record gaps between the primes in a range", "1e9 --min 250"};
  }

  ExitStatus run() override {
    const u64 least = least_ ? number_for("--min", *least_) : 0;
    if (plot_ && !histogram_) throw RequestError("--plot draws --histogram; give that too");
    if (plot_ && plot_ == output_.path) throw RequestError("-o and --plot name the same file");
    const ResidueClass among = patterns_.query().residue_class;
    PlotFile file(plot_, output_.force, checkpoint_);
    Run run = start();
    const Range range = run.range(range_);
    const Controls controls = run.controls(range.width());
    const Columns columns =
        histogram_ ? Columns{"gap", "count", "first_prime"} : Columns{"gap", "first_prime"};
    const bool has_file = output_.path.value_or("-") != "-";
    Rows& rows = has_file ? run.rows({*output_.path, output_.force}, columns)
                          : run.rows(patterns_.described(json_of(range)), "gaps", columns);
    const auto add_gap = [&](u64 gap, u64 prime) { rows.add({gap, prime}); };

    if (histogram_) {
      std::vector<GapClass> classes = run.solver().gap_histogram(range, among, controls);
      std::erase_if(classes, [&](const GapClass& row) { return row.gap < least; });
      if (file) {
        plots::Chart chart = plots::gap_chart(range, classes);
        if (!among.is_all())
          chart.title += fmt::format(" that are {} modulo {}", among.residue, among.modulus);
        file.save(chart);
      }
      for (const GapClass& row : classes) rows.add({row.gap, row.count, row.first_prime});
    } else if (least_) {
      run.solver().list_gaps(range, among, least, add_gap, controls);
    } else {
      for (const GapClass& row : record_gaps(run.solver().gap_histogram(range, among, controls)))
        add_gap(row.gap, row.first_prime);
    }
    run.finish("", has_file ? patterns_.described(json_of(range)) : JsonObject());
    return ExitStatus::kDone;
  }

 private:
  void declare_own(Options& options) override {
    options.push_back(
        {"--min", "G", "Print every gap of at least G, and not only the records", &least_});
    options.push_back(
        {"--histogram", "", "Print each size of gap, its count and its first prime", &histogram_});
    options.push_back({"--plot", "FILE.svg", "Draw the result of --histogram", &plot_});
    patterns_.declare_class(options);
    output_.declare(options);
    report_.declare_header(options);
  }

  std::optional<std::string> least_;
  PatternArguments patterns_;
  bool histogram_ = false;
  std::optional<std::string> plot_;
  FileArguments output_ = output_arguments();
};

}  // namespace

std::unique_ptr<Command> make_gaps_command() { return std::make_unique<GapsCommand>(); }

}  // namespace warpsieve::cli
