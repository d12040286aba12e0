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
    if (plot_.path && !histogram_) throw RequestError("--plot draws --histogram; give that too");
    PlotFile file(plot_.path, plot_.force, checkpoint_);
    Run run = start();
    const Range range = run.range(range_);
    const Controls controls = run.controls(range.width());
    Rows& rows = run.rows(json_of(range), "gaps");
    const auto add_gap = [&](u64 gap, u64 prime) {
      rows.add({{"gap", gap}, {"first_prime", prime}});
    };

    if (histogram_) {
      std::vector<GapClass> classes = run.solver().gap_histogram(range, controls);
      std::erase_if(classes, [&](const GapClass& row) { return row.gap < least; });
      if (file) file.save(plots::gap_chart(range, classes));
      for (const GapClass& row : classes)
        rows.add({{"gap", row.gap}, {"count", row.count}, {"first_prime", row.first_prime}});
    } else if (least_) {
      run.solver().list_gaps(range, least, add_gap, controls);
    } else {
      for (const GapClass& row : record_gaps(run.solver().gap_histogram(range, controls)))
        add_gap(row.gap, row.first_prime);
    }
    run.finish();
    return ExitStatus::kDone;
  }

 private:
  void declare_own(Options& options) override {
    options.push_back(
        {"--min", "G", "Print every gap of at least G, and not only the records", &least_});
    options.push_back(
        {"--histogram", "", "Print each size of gap, its count and its first prime", &histogram_});
    plot_.declare(options);
  }

  std::optional<std::string> least_;
  bool histogram_ = false;
  FileArguments plot_{"--plot", "FILE.svg", "Draw the result of --histogram"};
};

}  // namespace

std::unique_ptr<Command> make_gaps_command() { return std::make_unique<GapsCommand>(); }

}  // namespace warpsieve::cli
