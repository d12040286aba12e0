#include "cli/commands/nth.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/pattern_arguments.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::cli {
namespace {

class NthCommand final : public Command {
 public:
  CommandText text() const override { return {"nth", "Find the n-th prime", "1e6 --after 1e18"}; }

  void declare(Options& options) override {
    options.push_back({"n", "N", "1 is the first prime", &n_});
    options.push_back(
        {"--after", "X", "Count upwards from X, which is left out (default: 0)", &after_});
    options.push_back({"--before", "X", "Count downwards from X, which is left out", &before_});
    patterns_.declare(options);
    method_.declare(options);
    method_.declare_double_check(options);
    engine_.declare(options);
    report_.declare(options);
    report_.declare_header(options);
    options.push_back(checkpoint_option(checkpoint_));
  }

  bool serves_ranks() const override { return true; }

  ExitStatus run() override {
    if (n_.size() != 1)
      throw RequestError(
          "nth takes one number\nTry 'warpsieve nth 1e6', and --after X for another start.");
    refuse_more_than_one({{"--after", after_.has_value()}, {"--before", before_.has_value()}});
    NthQuery query{number_for("N", n_.front(), {1, kMaxU64}), 0, before_.has_value(), true, 128};
    if (after_) query.origin = wide_number_for("--after", *after_);
    if (before_) query.origin = wide_number_for("--before", *before_);
    patterns_.require_sieve(method_);
    Run run(engine_, report_, checkpoint_, method_);
    query.has_origin = after_ || before_;
    if (!query.has_origin) query.origin = std::max<u64>(run.solver().coverage().start, 1) - 1;
    patterns_.given() ? print_match(run, query) : print_nth_prime(run, query);
    return ExitStatus::kDone;
  }

 private:
  void print_match(Run& run, const NthQuery& nth) const {
    const Selection query = patterns_.query();
    const std::vector<u128> members = run.solver().nth(nth, query, run.controls(0));
    JsonObject json = JsonObject().exact("n", nth.n);
    if (nth.has_origin) json.exact(nth.before ? "before" : "after", nth.origin);
    json = patterns_.described(json);
    if (members.size() == 1) {
      return run.finish(fmt::format("{}{}\n", run.header({"prime"}), members.front()),
                        json.exact("prime", members.front()));
    }
    run.finish(fmt::format("{}({})\n", run.header({"tuplet"}), fmt::join(members, ", ")),
               json.exacts("members", members));
  }

  std::vector<std::string> n_;
  std::optional<std::string> after_;
  std::optional<std::string> before_;
  PatternArguments patterns_;
  MethodArguments method_;
  EngineArguments engine_;
  ReportArguments report_;
  std::optional<std::string> checkpoint_;
};

}  // namespace

void print_nth_prime(Run& run, const NthQuery& query) {
  const u128 prime = run.solver().nth(query, run.controls(likely_range(query).width()));
  run.finish(fmt::format("{}{}\n", run.header({"prime"}), prime),
             JsonObject()
                 .exact("n", query.n)
                 .exact(query.before ? "before" : "after", query.origin)
                 .exact("prime", prime));
}

std::unique_ptr<Command> make_nth_command() { return std::make_unique<NthCommand>(); }

}  // namespace warpsieve::cli
