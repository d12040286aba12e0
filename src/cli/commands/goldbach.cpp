#include "cli/range_command.hpp"

namespace warpsieve::cli {
namespace {

class GoldbachCommand final : public LongCommand {
 public:
  CommandText text() const override {
    return {"goldbach", "Split each even number into two primes, and find the hardest", "1e9"};
  }

  ExitStatus run() override {
    Run run = start();
    const Range range = run.range(range_);
    const Request request = run.request(range);
    if (histogram_) {
      Rows& rows = run.rows(json_of(range), "least_primes", {"least_prime", "count", "first_n"});
      for (const auto [prime, count, first] : run.solver().goldbach_histogram(request))
        rows.add({prime, count, first});
    } else {
      Rows& rows = run.rows(json_of(range), "records", {"n", "least_prime"});
      run.solver().list_goldbach_records(request, std::bind_front(&Rows::add_pair, &rows));
    }
    run.finish();
    return ExitStatus::kDone;
  }

 private:
  void declare_own(Options& options) override {
    options.push_back(
        {"--histogram", "", "Print each least prime, its count and its first number", &histogram_});
    report_.declare_header(options);
  }

  bool histogram_ = false;
};

}  // namespace

std::unique_ptr<Command> make_goldbach_command() { return std::make_unique<GoldbachCommand>(); }

}  // namespace warpsieve::cli
