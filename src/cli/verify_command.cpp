#include <fmt/format.h>

#include "cli/progress.hpp"
#include "cli/timed_engine.hpp"
#include "cli/verify_report.hpp"
#include "system/processor.hpp"
#include "verify/known_values.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::cli {
namespace {

// How far --known goes unless told: about a second's work.
constexpr u64 kKnownStopOnGpu = 10'000'000'000'000;
constexpr u64 kKnownStopOnHost = 10'000'000'000;

class VerifyCommand final : public Command {
 public:
  CommandText text() const override {
    return {"verify", "Check an engine against an independent reference", "1e10"};
  }

  void declare(Options& options) override {
    range_.declare(options);
    options.push_back(
        {"--known", "", "Check published values of pi(x), up to STOP if given", &known_});
    engine_.declare(options);
    report_.declare(options);
  }

  ExitStatus run() override {
    const Range range = known_ ? known_range() : range_.range();
    const TimedEngine timed(engine_.options(), range);
    const VerifyReport found =
        known_ ? check_known(timed.engine(), range) : check_chunks(timed.engine(), range);
    timed.report(report_, found.text(), found.json());
    return found.comparison.agrees() ? ExitStatus::kDone : ExitStatus::kWrongData;
  }

 private:
  Range known_range() const {
    if (!range_.given()) return {0, kKnownStopOnGpu};
    const Range range = range_.range();
    if (range.start != 0)
      throw RequestError("published counts start at 0; give --known only a STOP");
    if (verify::known_values(range.stop).empty()) {
      throw RequestError("no published value lies in this range; give a STOP of at least 2");
    }
    return range;
  }

  VerifyReport check_known(Engine& engine, Range range) const {
    if (!range_.given() && engine.name() != "gpu") range.stop = kKnownStopOnHost;
    range.stop = verify::known_values(range.stop).back().x;
    ProgressBar progress(range, report_.quiet);
    const verify::Comparison comparison =
        verify::compare_known(engine, range.stop, progress.callback());
    return {range, describe(engine),
            fmt::format("published values ({})", fmt::join(verify::known_sources(), ", ")), "value",
            comparison};
  }

  VerifyReport check_chunks(Engine& engine, Range range) const {
    const auto judge = verify::make_judge_for(engine, usable_threads(engine_.options().threads));
    ProgressBar progress(range, report_.quiet);
    const verify::Comparison comparison =
        verify::compare_chunks(engine, *judge, range, progress.callback());
    return {range, describe(engine), describe(*judge), "chunk", comparison};
  }

  RangeArguments range_;
  EngineArguments engine_;
  ReportArguments report_;
  bool known_ = false;
};

}  // namespace

std::unique_ptr<Command> make_verify_command() { return std::make_unique<VerifyCommand>(); }

}  // namespace warpsieve::cli
