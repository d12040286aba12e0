#include "algorithms/counting/running_counts.hpp"
#include "algorithms/patterns/tuplets.hpp"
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
    plot_.declare(options);
  }

  void print_count() const {
    const u32 k = tuplet_for(tuplet_);
    Run run = start(k == 1 ? Need::kCount : Need::kBits);
    const u64 count = count_tuplets(run.crew(), run.job(), k);
    JsonObject json = run.json();
    if (tuplet_) json.integer("tuplet", k);
    run.finish(fmt::format("{}\n", count), json.exact("count", count));
  }

  void print_running_counts() const {
    const u64 step = number_for("--every", *every_, {1, kMaxU64});
    PlotFile file(plot_.path, plot_.force);
    Run run = start(Need::kBits);
    plots::CountPlot plot(run.range());
    Rows& rows = run.rows(run.json().exact("every", step), "counts");
    count_every(run.crew(), run.job(), step, [&](u64 x, u64 count) {
      rows.add({{"x", x}, {"count", count}});
      plot.add(x, count);
    });
    if (file) file.save(plot.chart());
    run.finish();
  }

  void print_residues() const {
    const auto modulus = static_cast<u32>(number_for("--mod", *modulus_, {1, kLargestModulus}));
    PlotFile file(plot_.path, plot_.force);
    Run run = start(Need::kBits, kNanosecondsToVisit);
    const std::vector<u64> counts = count_residues(run.crew(), run.job(), modulus);
    if (file) file.save(plots::residue_chart(run.range(), counts));
    Rows& rows = run.rows(run.json().integer("mod", modulus), "residues");
    for (u32 residue = 0; residue < modulus; ++residue) {
      if (counts[residue] != 0) rows.add({{"residue", residue}, {"count", counts[residue]}});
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
