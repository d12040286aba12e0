#include "algorithms/counting/residues.hpp"
#include "cli/plot_file.hpp"
#include "cli/plots/plots.hpp"
#include "cli/range_command.hpp"

namespace warpsieve::cli {
namespace {

class CountCommand final : public LongCommand {
 public:
  CommandText text() const override {
    return {"count", "Count the primes in a range", "1e15 --dist 1e9"};
  }

  ExitStatus run() override {
    refuse_more_than_one({{"--tuplet", tuplet_.has_value()},
                          {"--every", every_.has_value()},
                          {"--mod", modulus_.has_value()}});
    if (plot_.path && !every_ && !modulus_)
      throw RequestError("--plot draws --every or --mod; give one of them");
    method_.require_sieve_for("--tuplet", tuplet_for(tuplet_) > 1);
    method_.require_sieve_for("--mod", modulus_.has_value());
    every_ ? print_running_counts() : modulus_ ? print_residues() : print_count();
    return ExitStatus::kDone;
  }

 private:
  void declare_own(Options& options) override {
    options.push_back(
        {"--tuplet", "K", "Count twins (2), triplets (3), up to sextuplets (6)", &tuplet_});
    options.push_back(
        {"--every", "STEP", "Print the running count at each multiple of STEP", &every_});
    options.push_back(
        {"--mod", "Q", "Count each residue modulo Q, which is at most 1e6", &modulus_});
    method_.declare(options);
    method_.declare_double_check(options);
    plot_.declare(options);
    report_.declare_header(options);
  }

  void print_count() const {
    const u32 k = tuplet_for(tuplet_);
    Run run = start();
    const WideRange range = k == 1 ? run.wide_range(range_) : run.range(range_);
    const Controls controls = run.controls(range.width());
    const u128 count = k == 1 ? run.solver().count(range, controls)
                              : run.solver().count(*range.narrow(), k, controls);
    JsonObject json = json_of(range);
    if (tuplet_) json.integer("tuplet", k);
    run.finish(fmt::format("{}{}\n", run.header({"count"}), count), json.exact("count", count));
  }

  void print_running_counts() const {
    const u128 step = wide_number_for("--every", *every_);
    if (step == 0) throw RequestError("--every must be at least 1");
    PlotFile file(plot_.path, plot_.force, checkpoint_);
    Run run = start();
    const WideRange range = run.wide_range(range_);
    plots::CountPlot plot(range);
    Rows& rows = run.rows(json_of(range).exact("every", step), "counts", {"x", "count"});
    const auto add_row = [&](u128 x, u128 count) {
      rows.add({x, count});
      if (file) plot.add(x, count);
    };
    run.solver().count_every({range, step}, add_row, run.controls(range.width()));
    if (file) file.save(plot.chart());
    run.finish();
  }

  void print_residues() const {
    const auto modulus = static_cast<u32>(number_for("--mod", *modulus_, {1, kLargestModulus}));
    PlotFile file(plot_.path, plot_.force, checkpoint_);
    Run run = start();
    const Range range = run.range(range_);
    const std::vector<u64> counts =
        run.solver().count_residues(range, modulus, run.controls(range.width()));
    if (file) file.save(plots::residue_chart(range, counts));
    Rows& rows = run.rows(json_of(range).integer("mod", modulus), "residues", {"residue", "count"});
    for (u64 residue = 0; residue < modulus; ++residue) {
      if (counts[residue] != 0) rows.add({residue, counts[residue]});
    }
    run.finish();
  }

  std::optional<std::string> tuplet_;
  std::optional<std::string> every_;
  std::optional<std::string> modulus_;
  FileArguments plot_{"--plot", "FILE.svg", "Draw the result of --every or --mod"};
};

}  // namespace

std::unique_ptr<Command> make_count_command() { return std::make_unique<CountCommand>(); }

}  // namespace warpsieve::cli
