#include <fmt/format.h>

#include "cli/pattern_arguments.hpp"
#include "cli/range_command.hpp"
#include "cli/ranks.hpp"
#include "cli/verify_report.hpp"

namespace warpsieve::cli {
namespace {

template <class Report>
ExitStatus finish(Run& run, const Report& report) {
  run.finish(report.text(), report.json());
  return report.is_ok() ? ExitStatus::kDone : ExitStatus::kWrongData;
}

class VerifyCommand final : public LongCommand {
 public:
  CommandText text() const override {
    return {"verify", "Check an engine, a table or a list against an independent reference", "1e9"};
  }

  ExitStatus run() override {
    const std::optional<lists::ListFile> file = list_.file();
    refuse_more_than_one({{"--known", known_},
                          {"--folds", folds_},
                          {"--sample", sample_.has_value()},
                          {"--list", file.has_value()},
                          {"a pattern or a class", patterns_.given()}});
    if (seed_ && !sample_)
      throw RequestError("--seed places the windows of --sample; give that too");
    method_.require_sieve_for("--folds", folds_);
    method_.require_sieve_for("--list", file.has_value());
    // Past 2^64, the primes are the matches of a pattern of one member.
    const bool is_plain = !file && !known_ && !sample_ && !folds_ && !checks_formula();
    if (patterns_.given() || (is_plain && range_.given() && !range_.wide_range().narrow()))
      return check_matches();
    return file ? audit(*file) : known_ ? check_known() : sample_ ? check_sample() : check_range();
  }

 private:
  void declare_own(Options& options) override {
    options.push_back({"--sample", "N",
                       "Check only N random windows of 1e8 numbers, or 1e6 past 2^64", &sample_});
    options.push_back({"--seed", "S", "Where those windows fall (default: 0)", &seed_});
    options.push_back(
        {"--known", "", "Check published values of pi(x), up to STOP if given", &known_});
    options.push_back(
        {"--folds", "", "Also check tuplets, sums, gaps and every other kind of answer", &folds_});
    patterns_.declare(options);
    list_.declare(options);
    method_.declare(options);
  }

  bool checks_formula() const { return method_.method(engine_) == Method::kCombinatorial; }

  ExitStatus check_known() const {
    Run run = start();
    std::optional<u128> stop;
    if (range_.given() || engine_.table) {
      const WideRange range = run.wide_range(range_);
      if (range.start != 0)
        throw RequestError("published counts start at 0; give --known only a STOP");
      stop = range.stop;
    }
    const auto [found, last] =
        run.solver().verify_known(stop, run.controls(static_cast<double>(stop.value_or(0))));
    return finish(run, VerifyReport{{0, last}, fmt::format("{} values", found.checks), found});
  }

  ExitStatus check_range() const {
    Run run = start();
    const WideRange range = run.wide_range(range_);
    const verify::Comparison found =
        run.solver().verify_range(range, folds_, run.controls(range.width()));
    if (checks_formula()) return finish(run, VerifyReport{range, "the count", found});
    if (!range.narrow())
      return finish(run,
                    VerifyReport{range, "their list, their count and the other answers", found});
    const std::string compared = folds_ ? fmt::format("{} bits, the count and {} other answers",
                                                      found.bits, found.checks - found.bits - 1)
                                        : fmt::format("{} bits and the count", found.bits);
    return finish(run, VerifyReport{range, compared, found});
  }

  ExitStatus check_matches() const {
    const Selection query = patterns_.query();
    method_.require_sieve_for("a pattern or a class", true);
    Run run = start();
    const WideRange range = run.wide_range(range_, query);
    const verify::Comparison found =
        run.solver().verify_matches(range, query, run.controls(range.width()));
    const VerifyReport report{
        range, "their list and their count", found, {}, patterns_.given() ? "matches" : "primes"};
    run.finish(report.text(), patterns_.described(report.json()));
    return report.is_ok() ? ExitStatus::kDone : ExitStatus::kWrongData;
  }

  ExitStatus check_sample() const {
    const u64 asked = number_for("--sample", *sample_, {1, kMaxU64});
    Run run = start();
    const WideRange range = run.wide_range(range_);
    const verify::Sample sample{
        range, static_cast<u64>(std::min<u128>(asked - 1, range.stop - range.start)) + 1,
        seed_ ? number_for("--seed", *seed_) : 0};
    const verify::Comparison found =
        run.solver().verify_sample(sample, run.controls(range.width()));
    const std::string compared =
        fmt::format("{}the counts of {} windows (seed {})",
                    checks_formula() ? ""
                    : range.narrow() ? fmt::format("{} bits and ", found.bits)
                                     : "the lists and ",
                    sample.windows, sample.seed);
    return finish(run, VerifyReport{range, compared, found, sample});
  }

  ExitStatus audit(const lists::ListFile& file) const {
    engine_.options();  // so that a bad option is refused before a long list is read
    std::optional<WideRange> range =
        range_.given() ? std::optional(range_.wide_range()) : std::nullopt;
    if (file.path == "-" && cluster() != nullptr)
      throw RequestError("every rank must read the list, so give --list a file");
    verify::ListEntries entries;
    lists::read_list(file, [&](std::span<const u128> more) {
      for (const u128 entry : more) entries.add(entry);
    });
    if (!range) range = verify::range_of_list(entries);

    Run run = start();
    const verify::WideAudit audit =
        run.solver().audit(*range, std::move(entries), run.controls(range->width()));
    const SolverReport& used = run.solver().report();
    return finish(run,
                  AuditReport{*range, fmt::format("{} ({})", used.engine, used.kernel), audit});
  }

  std::optional<std::string> sample_;
  std::optional<std::string> seed_;
  PatternArguments patterns_;
  bool known_ = false;
  bool folds_ = false;
  ListArguments list_{"--list",
                      "Audit a list of primes, from its least entry to its greatest by default"};
};

}  // namespace

std::unique_ptr<Command> make_verify_command() { return std::make_unique<VerifyCommand>(); }

}  // namespace warpsieve::cli
