#include <fmt/format.h>

#include "cli/pattern_arguments.hpp"
#include "cli/range_command.hpp"

namespace warpsieve::cli {
namespace {

class SumCommand final : public LongCommand {
 public:
  CommandText text() const override {
    return {"sum", "Add up the primes in a range, or their reciprocals or logarithms", "2e6"};
  }

  ExitStatus run() override {
    const Selection query = patterns_.query();
    const auto summand = choice_for<Summand>(
        "--of", of_.value_or("p"),
        {{"p", Summand::kValue}, {"1/p", Summand::kReciprocal}, {"log", Summand::kLogarithm}});
    every_ ? print_running_sums(query, summand) : print_sum(query, summand);
    return ExitStatus::kDone;
  }

 private:
  void declare_own(Options& options) override {
    options.push_back({"--of", "TERM", "Add up p (the default), 1/p or log", &of_});
    options.push_back(
        {"--every", "STEP", "Print the running sum at each multiple of STEP", &every_});
    patterns_.declare(options);
    report_.declare_header(options);
  }

  JsonObject json_for(WideRange range) const {
    JsonObject json = patterns_.described(json_of(range));
    return of_ ? json.text("of", *of_) : json;
  }

  void print_sum(const Selection& query, Summand summand) const {
    Run run = start();
    const WideRange range = run.wide_range(range_, query);
    const DecimalSum sum =
        to_decimal(run.solver().sum(range, query, summand, run.controls(range.width())), summand);
    JsonObject json = json_for(range).text("sum", sum.digits);
    if (of_) json.text("error_bound", fmt::to_string(sum.error_bound));
    run.finish(fmt::format("{}{}\n", run.header({"sum"}), sum.digits), json);
  }

  void print_running_sums(const Selection& query, Summand summand) const {
    const u128 step = step_for("--every", *every_);
    Run run = start();
    const WideRange range = run.wide_range(range_, query);
    const bool has_bounds = of_ && report_.json;
    Rows& rows = run.rows(json_for(range).exact("every", step), "sums",
                          has_bounds ? Columns{"x", "sum", "error_bound"} : Columns{"x", "sum"});
    const auto add_row = [&](u128 x, const WideSum& total) {
      const DecimalSum sum = to_decimal(total, summand);
      if (!has_bounds) return rows.add({x, Rows::Decimal{sum.digits}});
      rows.add({x, Rows::Decimal{sum.digits}, Rows::Decimal{fmt::to_string(sum.error_bound)}});
    };
    run.solver().sum_every({range, step}, query, summand, add_row, run.controls(range.width()));
    run.finish();
  }

  PatternArguments patterns_;
  std::optional<std::string> of_;
  std::optional<std::string> every_;
};

}  // namespace

std::unique_ptr<Command> make_sum_command() { return std::make_unique<SumCommand>(); }

}  // namespace warpsieve::cli
