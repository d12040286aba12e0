#include "cli/commands/nth.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/range_command.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::cli {
namespace {

class NthCommand final : public RangeCommand {
 public:
  CommandText text() const override { return {"nth", "Find the n-th prime", "1e6 --after 1e18"}; }

  void declare(Options& options) override {
    options.push_back({"n", "N", "1 is the first prime", &n_});
    options.push_back(
        {"--after", "X", "Count upwards from X, which is left out (default: 0)", &after_});
    options.push_back({"--before", "X", "Count downwards from X, which is left out", &before_});
    selection_.declare(options);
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
    Run run = start();
    query.has_origin = after_ || before_;
    if (!query.has_origin) query.origin = std::max<u64>(run.solver().coverage().start, 1) - 1;
    print_nth(run, query);
    return ExitStatus::kDone;
  }

 private:
  std::vector<std::string> n_;
  std::optional<std::string> after_;
  std::optional<std::string> before_;
};

}  // namespace

void print_nth(Run& run, const NthQuery& query) {
  const Selection selection = run.request({0, 0}, false).selection();
  const Request request = run.request(likely_range(selection, query), selection.is_primes());
  const std::vector<u128> members = run.solver().nth(request, query);

  JsonObject json = JsonObject().exact("n", query.n);
  if (query.has_origin || selection.is_primes())
    json.exact(query.before ? "before" : "after", query.origin);
  json = described(json, request);
  if (members.size() == 1) {
    return run.finish(fmt::format("{}{}\n", run.header({"prime"}), members.front()),
                      json.exact("prime", members.front()));
  }
  run.finish(fmt::format("{}({})\n", run.header({"tuplet"}), fmt::join(members, ", ")),
             json.exacts("members", members));
}

std::unique_ptr<Command> make_nth_command() { return std::make_unique<NthCommand>(); }

}  // namespace warpsieve::cli
