// The commands count and sum, which differ only in what a match adds.
#include "cli/plot_file.hpp"
#include "cli/plots/plots.hpp"
#include "cli/range_command.hpp"

namespace warpsieve::cli {
namespace {

class TallyCommand final : public LongCommand {
 public:
  explicit TallyCommand(bool sums) : sums_(sums) {}

  CommandText text() const override {
    if (!sums_) return {"count", "Count the primes in a range", "1e15 --dist 1e9"};
    return {"sum", "Add up the primes in a range, or their reciprocals or logarithms", "2e6"};
  }

  ExitStatus run() override {
    const Request asked = request();
    if (sums_) {
      summand_ = choice_for<Summand>(
          "--of", of_.value_or("p"),
          {{"p", Summand::kValue}, {"1/p", Summand::kReciprocal}, {"log", Summand::kLogarithm}});
    }
    if (plot_.path && asked.every.has_value() == asked.by_residue.has_value())
      throw RequestError("--plot draws --every or --mod; give one of them");
    if (plot_.path && !asked.selection().is_primes())
      throw RequestError("--plot draws counts of all primes, and not of a pattern or a class");

    PlotFile file(plot_.path, plot_.force, checkpoint_);
    Run run = start();
    const WideRange range = run.wide_range(range_);
    JsonObject head = described(json_of(range), asked);
    if (of_) head.text("of", *of_);
    asked.every || asked.by_residue ? print_rows(run, run.request(range), head, file)
                                    : print_total(run, run.request(range), head);
    return ExitStatus::kDone;
  }

 private:
  void declare_own(Options& options) override {
    if (sums_) options.push_back({"--of", "TERM", "Add up p (the default), 1/p or log", &of_});
    selection_.declare_with_bins(options);
    if (!sums_) method_.declare(options);
    method_.declare_double_check(options);
    if (!sums_) plot_.declare(options);
    report_.declare_header(options);
  }

  const char* name() const { return sums_ ? "sum" : "count"; }

  void print_total(Run& run, const Request& request, JsonObject json) const {
    DecimalSum total;
    run.solver().tally(request, summand_, [&](const Row& row) {
      total = to_decimal(row.total(0), summand_.value_or(Summand::kValue));
    });
    json.text(name(), total.digits);
    if (of_) json.text("error_bound", fmt::to_string(total.error_bound));
    run.finish(fmt::format("{}{}\n", run.header({name()}), total.digits), json);
  }

  void print_rows(Run& run, const Request& request, const JsonObject& head, PlotFile& file) const {
    const bool has_bounds = of_ && report_.json;
    Columns columns;
    if (request.every) columns.emplace_back("x");
    if (request.by_residue) columns.emplace_back("residue");
    columns.emplace_back(name());
    if (has_bounds) columns.emplace_back("error_bound");
    Rows& rows = run.rows(head, !request.every ? "residues" : sums_ ? "sums" : "counts", columns);

    std::vector<Rows::Cell> cells;
    const auto add_line = [&](u128 x, u64 residue, const WideSum& total) {
      if (!sums_ && columns.size() == 2)
        return rows.add_pair(request.every ? x : residue, total.low);
      const DecimalSum sum = sums_ ? to_decimal(total, summand_.value()) : DecimalSum{};
      const std::string bound = has_bounds ? fmt::to_string(sum.error_bound) : "";
      cells.clear();
      if (request.every) cells.emplace_back(x);
      if (request.by_residue) cells.emplace_back(residue);
      cells.push_back(sums_ ? Rows::Cell(Rows::Decimal{sum.digits}) : total.low);
      if (has_bounds) cells.emplace_back(Rows::Decimal{bound});
      rows.add(cells);
    };

    plots::CountPlot plot(request.range);
    std::vector<u64> counts;
    run.solver().tally(request, summand_, [&](const Row& row) {
      for (u32 residue = 0; residue < row.residues; ++residue) {
        const WideSum total = row.total(residue);
        if (!request.by_residue || total != WideSum{}) add_line(row.x, residue, total);
        if (file)
          request.every ? plot.add(row.x, total.low)
                        : counts.push_back(static_cast<u64>(total.low));
      }
    });
    if (file) file.save(request.every ? plot.chart() : plots::residue_chart(request.range, counts));
    run.finish();
  }

  bool sums_;
  std::optional<std::string> of_;
  std::optional<Summand> summand_;
  FileArguments plot_{"--plot", "FILE.svg", "Draw the result of --every or --mod"};
};

}  // namespace

std::unique_ptr<Command> make_count_command() { return std::make_unique<TallyCommand>(false); }
std::unique_ptr<Command> make_sum_command() { return std::make_unique<TallyCommand>(true); }

}  // namespace warpsieve::cli
