#include "cli/pattern_arguments.hpp"
#include "cli/plot_file.hpp"
#include "cli/plots/plots.hpp"
#include "cli/range_command.hpp"
#include "questions/tally/residues.hpp"

namespace warpsieve::cli {
namespace {

class CountCommand final : public LongCommand {
 public:
  CommandText text() const override {
    return {"count", "Count the primes in a range", "1e15 --dist 1e9"};
  }

  ExitStatus run() override {
    const Selection query = patterns_.query();
    const bool by_residue = patterns_.modulus && !patterns_.residue;
    if (plot_.path && every_.has_value() == by_residue)
      throw RequestError("--plot draws --every or --mod; give one of them");
    if (plot_.path && !query.is_primes())
      throw RequestError("--plot draws counts of all primes, and not of a pattern or a class");
    patterns_.require_sieve(method_);
    if (!every_) {
      by_residue ? print_residues(query) : print_count(query);
    } else if (by_residue || !query.is_primes()) {
      print_running_matches(query, by_residue);
    } else {
      print_running_counts();
    }
    return ExitStatus::kDone;
  }

 private:
  void declare_own(Options& options) override {
    patterns_.declare(options);
    options.push_back(
        {"--every", "STEP", "Print the running count at each multiple of STEP", &every_});
    method_.declare(options);
    method_.declare_double_check(options);
    plot_.declare(options);
    report_.declare_header(options);
  }

  JsonObject json_for(WideRange range, const Selection& query) const {
    JsonObject json = json_of(range);
    if (patterns_.tuplet) json.integer("tuplet", query.tuplet);
    return patterns_.described(json);
  }

  u32 modulus() const {
    return static_cast<u32>(number_for("--mod", *patterns_.modulus, {1, kLargestModulus}));
  }

  void print_count(const Selection& query) const {
    Run run = start();
    const WideRange range = run.wide_range(range_, query);
    const u128 count = run.solver().count(range, query, run.controls(range.width()));
    run.finish(fmt::format("{}{}\n", run.header({"count"}), count),
               json_for(range, query).exact("count", count));
  }

  void print_running_matches(const Selection& query, bool by_residue) const {
    const u128 step = step_for("--every", *every_);
    const u32 residues = by_residue ? modulus() : 1;
    Run run = start();
    const WideRange range = run.wide_range(range_, query);
    JsonObject head = json_for(range, query).exact("every", step);
    if (by_residue) head.integer("mod", residues);
    Rows& rows = run.rows(head, "counts",
                          by_residue ? Columns{"x", "residue", "count"} : Columns{"x", "count"});
    const auto add_rows = [&](u128 x, std::span<const u64> counts) {
      if (!by_residue) return rows.add_pair(x, counts.front());
      for (u64 residue = 0; residue < residues; ++residue) {
        if (counts[residue] != 0) rows.add({x, residue, counts[residue]});
      }
    };
    run.solver().count_every({range, step}, query, residues, add_rows, run.controls(range.width()));
    run.finish();
  }

  void print_running_counts() const {
    const u128 step = step_for("--every", *every_);
    PlotFile file(plot_.path, plot_.force, checkpoint_);
    Run run = start();
    const WideRange range = run.wide_range(range_);
    plots::CountPlot plot(range);
    Rows& rows = run.rows(json_of(range).exact("every", step), "counts", {"x", "count"});
    const auto add_row = [&](u128 x, u128 count) {
      rows.add_pair(x, count);
      if (file) plot.add(x, count);
    };
    run.solver().count_every({range, step}, add_row, run.controls(range.width()));
    if (file) file.save(plot.chart());
    run.finish();
  }

  void print_residues(const Selection& query) const {
    const u32 modulus = this->modulus();
    PlotFile file(plot_.path, plot_.force, checkpoint_);
    Run run = start();
    const WideRange range = run.wide_range(range_, query);
    const std::vector<u64> counts =
        run.solver().count_residues(range, query, modulus, run.controls(range.width()));
    if (file) file.save(plots::residue_chart(range, counts));
    Rows& rows =
        run.rows(json_for(range, query).integer("mod", modulus), "residues", {"residue", "count"});
    for (u64 residue = 0; residue < modulus; ++residue) {
      if (counts[residue] != 0) rows.add({residue, counts[residue]});
    }
    run.finish();
  }

  PatternArguments patterns_{.counts_residues = true};
  std::optional<std::string> every_;
  FileArguments plot_{"--plot", "FILE.svg", "Draw the result of --every or --mod"};
};

}  // namespace

std::unique_ptr<Command> make_count_command() { return std::make_unique<CountCommand>(); }

}  // namespace warpsieve::cli
