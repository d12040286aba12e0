#include <fmt/format.h>

#include "cli/range_command.hpp"
#include "cli/ranks.hpp"
#include "cli/verify_report.hpp"
#include "sieve/table/table_file.hpp"
#include "verify/checks.hpp"
#include "verify/known_values.hpp"

namespace warpsieve::cli {
namespace {

// How far --known goes unless told: about a second's work.
constexpr u64 kKnownStopOnGpu = 10'000'000'000'000;
constexpr u64 kKnownStopOnHost = 10'000'000'000;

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
                          {"--list", file.has_value()}});
    if (seed_ && !sample_)
      throw RequestError("--seed places the windows of --sample; give that too");
    return file ? audit(*file) : known_ ? check_known() : sample_ ? check_sample() : check_range();
  }

 private:
  void declare_own(Options& options) override {
    options.push_back({"--sample", "N", "Check only N random windows of 1e8 numbers", &sample_});
    options.push_back({"--seed", "S", "Where those windows fall (default: 0)", &seed_});
    options.push_back(
        {"--known", "", "Check published values of pi(x), up to STOP if given", &known_});
    options.push_back(
        {"--folds", "", "Also check tuplets, sums, gaps and every other kind of answer", &folds_});
    list_.declare(options);
  }

  // On the engine that `count` would take.
  Run start_check(Range range) const {
    return {engine_.options(), {.range = range, .is_check = true}, report_, {checkpoint_}};
  }

  verify::Subject subject(Run& run) const {
    if (!engine_.table) return {run.crew()};
    return {run.crew(),
            fmt::format(" --table {:016x}", tables::TableFile(*engine_.table).checksum())};
  }

  ExitStatus check_known() const {
    const bool has_range = range_.given() || engine_.table;
    if (!has_range && (checkpoint_ || cluster() != nullptr))
      throw RequestError("give --known a STOP, so that the job is the same on any engine");
    Range range = has_range ? this->range() : Range{0, kKnownStopOnGpu};
    if (range.start != 0)
      throw RequestError("published counts start at 0; give --known only a STOP");
    if (verify::known_values(range.stop).empty()) {
      throw RequestError("no published value lies in this range; give a STOP of at least 2");
    }
    Run run = start_check(range);
    if (!has_range && run.engine().name() != "gpu") range.stop = kKnownStopOnHost;
    range.stop = verify::known_values(range.stop).back().x;
    const verify::Comparison found = verify::check_known(subject(run), run.job(range));
    return finish(run, VerifyReport{range, fmt::format("{} values", found.checks), found});
  }

  ExitStatus check_range() const {
    Run run = start_check(range());
    const verify::Comparison found = verify::check_range(subject(run), run.job(), folds_);
    const std::string compared = folds_ ? fmt::format("{} bits, the count and {} other answers",
                                                      found.bits, found.checks - found.bits - 1)
                                        : fmt::format("{} bits and the count", found.bits);
    return finish(run, VerifyReport{run.range(), compared, found});
  }

  ExitStatus check_sample() const {
    const u64 asked = number_for("--sample", *sample_, {1, kMaxU64});
    const verify::Sample sample{range(), std::min(asked - 1, range().stop - range().start) + 1,
                                seed_ ? number_for("--seed", *seed_) : 0};
    Run run = start_check(sample.range);
    const verify::Comparison found = verify::check_sample(subject(run), sample, run.job().progress);
    const std::string compared = fmt::format("{} bits and the counts of {} windows (seed {})",
                                             found.bits, sample.windows, sample.seed);
    return finish(run, VerifyReport{sample.range, compared, found, sample});
  }

  ExitStatus audit(const lists::ListFile& file) const {
    const EngineOptions options = engine_.options();
    std::optional<Range> range = range_.given() ? std::optional(range_.range()) : std::nullopt;
    if (file.path == "-" && cluster() != nullptr)
      throw RequestError("every rank must read the list, so give --list a file");
    std::vector<u64> entries;
    lists::read_list(file, [&](std::span<const u64> more) {
      entries.insert(entries.end(), more.begin(), more.end());
    });
    if (!range) range = verify::range_of_list(entries);

    Run run(options, {*range, Need::kBits, kNanosecondsToVisit}, report_, {checkpoint_});
    const verify::Audit audit = verify::audit_list(run.crew(), run.job(), std::move(entries));
    return finish(run, AuditReport{*range, describe(run.engine()), audit});
  }

  std::optional<std::string> sample_;
  std::optional<std::string> seed_;
  bool known_ = false;
  bool folds_ = false;
  ListArguments list_{"--list",
                      "Audit a list of primes, from its least entry to its greatest by default"};
};

}  // namespace

std::unique_ptr<Command> make_verify_command() { return std::make_unique<VerifyCommand>(); }

}  // namespace warpsieve::cli
