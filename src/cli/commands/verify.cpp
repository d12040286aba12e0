#include <fmt/format.h>

#include "cli/range_command.hpp"
#include "cli/verify_report.hpp"
#include "verify/compare_answers.hpp"
#include "verify/known_values.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::cli {
namespace {

// How far --known goes unless told: about a second's work.
constexpr u64 kKnownStopOnGpu = 10'000'000'000'000;
constexpr u64 kKnownStopOnHost = 10'000'000'000;

ExitStatus status_for(bool agrees) { return agrees ? ExitStatus::kDone : ExitStatus::kWrongData; }

class VerifyCommand final : public RangeCommand {
 public:
  CommandText text() const override {
    return {"verify", "Check an engine, a table or a list against an independent reference", "1e9"};
  }

  ExitStatus run() override {
    const std::optional<lists::ListFile> file = list_.file();
    refuse_more_than_one({{"--known", known_}, {"--folds", folds_}, {"--list", file.has_value()}});
    return file ? audit(*file) : known_ ? check_known() : check_bits();
  }

 private:
  void declare_own(Options& options) override {
    options.push_back(
        {"--known", "", "Check published values of pi(x), up to STOP if given", &known_});
    options.push_back(
        {"--folds", "", "Also check tuplets, sums, gaps and every other kind of answer", &folds_});
    list_.declare(options);
  }

  ExitStatus check_known() const {
    Range range = range_.given() || engine_.table ? this->range() : Range{0, kKnownStopOnGpu};
    if (range.start != 0)
      throw RequestError("published counts start at 0; give --known only a STOP");
    if (verify::known_values(range.stop).empty()) {
      throw RequestError("no published value lies in this range; give a STOP of at least 2");
    }
    Run run(engine_.options(), {range}, report_);
    if (!range_.given() && !engine_.table && run.engine().name() != "gpu")
      range.stop = kKnownStopOnHost;
    range.stop = verify::known_values(range.stop).back().x;
    const verify::Comparison comparison =
        verify::compare_known(run.engine(), range.stop, run.job(range).progress);
    const VerifyReport report{
        range, describe(run.engine()),
        fmt::format("published values ({})", fmt::join(verify::known_sources(), ", ")),
        fmt::format("{} values", comparison.checks), comparison};
    run.finish(report.text(), report.json());
    return status_for(comparison.agrees());
  }

  ExitStatus check_bits() const {
    Run run = start(Need::kCount);  // the engine that `count` would take
    const auto judge = verify::make_judge_for(run.engine());
    verify::Comparison comparison = verify::compare_bits(run.engine(), *judge, run.job());
    const u64 bits = comparison.checks - 1;
    const std::string engine = describe(run.engine());
    if (folds_) verify::compare_answers(run.engine(), *judge, run.job(), comparison);
    if (folds_ && !engine_.table) verify::compare_factors(run.engine(), run.range(), comparison);
    const std::string compared = folds_ ? fmt::format("{} bits, the count and {} other answers",
                                                      bits, comparison.checks - bits - 1)
                                        : fmt::format("{} bits and the count", bits);
    const VerifyReport report{run.range(), engine, describe(*judge), compared, comparison};
    run.finish(report.text(), report.json());
    return status_for(comparison.agrees());
  }

  ExitStatus audit(const lists::ListFile& file) const {
    const EngineOptions options = engine_.options();
    std::optional<Range> range = range_.given() ? std::optional(range_.range()) : std::nullopt;
    std::vector<u64> entries;
    lists::read_list(file, [&](std::span<const u64> more) {
      entries.insert(entries.end(), more.begin(), more.end());
    });
    if (!range) range = verify::range_of_list(entries);

    Run run(options, {*range, Need::kBits, kNanosecondsToVisit}, report_);
    const verify::Audit audit = verify::audit_list(run.engine(), run.job(), std::move(entries));
    const AuditReport report{*range, describe(run.engine()), audit};
    run.finish(report.text(), report.json());
    return status_for(audit.is_clean());
  }

  bool known_ = false;
  bool folds_ = false;
  ListArguments list_{"--list",
                      "Audit a list of primes, from its least entry to its greatest by default"};
};

}  // namespace

std::unique_ptr<Command> make_verify_command() { return std::make_unique<VerifyCommand>(); }

}  // namespace warpsieve::cli
