#include <fmt/format.h>

#include "cli/range_command.hpp"
#include "cli/ranks.hpp"
#include "cli/verify_report.hpp"

namespace warpsieve::cli {
namespace {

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
    if (entries_ && !file) throw RequestError("--entries describes a file; give --list FILE too");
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
    selection_.declare(options);
    list_.declare(options);
    options.push_back({"--entries", "n|members",
                       "What that file has of each match; by default, its numbers tell",
                       &entries_});
    method_.declare(options);
  }

  bool checks_formula() const { return method_.method() == Method::kCombinatorial; }

  template <class Report>
  ExitStatus finish(Run& run, Report report) const {
    report.has_matches = !request().selection().is_primes();
    run.finish(report.text(), described(report.json(), request()));
    return report.is_ok() ? ExitStatus::kDone : ExitStatus::kWrongData;
  }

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
        run.solver().verify_known(run.request({0, stop.value_or(0)}, stop.has_value()), stop);
    return finish(run, VerifyReport{{0, last}, fmt::format("{} values", found.checks), found});
  }

  ExitStatus check_range() const {
    Run run = start();
    const WideRange range = run.wide_range(range_);
    const verify::Comparison found = run.solver().verify_range(run.request(range), folds_);
    const u64 others = found.checks - found.bits - 1;
    const std::string compared =
        checks_formula()            ? "the count"
        : found.bits == 0 && folds_ ? "their list, their count and the other answers"
        : found.bits == 0           ? "their list and their count"
        : folds_ ? fmt::format("{} bits, the count and {} other answers", found.bits, others)
                 : fmt::format("{} bits and the count", found.bits);
    return finish(run, VerifyReport{range, compared, found});
  }

  ExitStatus check_sample() const {
    const u64 asked = number_for("--sample", *sample_, {1, kMaxU64});
    Run run = start();
    const auto sample =
        verify::Sample::of(run.wide_range(range_), asked, seed_ ? number_for("--seed", *seed_) : 0);
    const verify::Comparison found =
        run.solver().verify_sample(run.request(sample.range), sample.windows, sample.seed);
    const std::string compared =
        fmt::format("{}the counts of {} windows (seed {})",
                    checks_formula()  ? ""
                    : found.bits != 0 ? fmt::format("{} bits and ", found.bits)
                                      : "the lists and ",
                    sample.windows, sample.seed);
    return finish(run, VerifyReport{sample.range, compared, found, sample});
  }

  ExitStatus audit(const lists::ListFile& file) const {
    // A bad option is refused before a long list is read.
    engine_.options();
    const Selection selection = request().checked({.question = "--list"});
    std::optional<WideRange> range =
        range_.given() ? std::optional(range_.wide_range()) : std::nullopt;
    if (file.path == "-" && cluster() != nullptr)
      throw RequestError("every rank must read the list, so give --list a file");
    verify::ListEntries entries;
    if (entries_) {
      entries.form = choice_for<verify::ListForm>(
          "--entries", *entries_,
          {{"n", verify::ListForm::kStarts}, {"members", verify::ListForm::kMembers}});
    }
    lists::read_list(file, [&](std::span<const u128> more) {
      for (const u128 entry : more) entries.add(entry);
    });
    entries.reduce_to_starts(selection);
    const bool had_members = entries.misfits.has_value();
    if (!range) range = verify::range_of_list(entries, selection);

    Run run = start();
    const verify::Audit audit = run.solver().audit(run.request(*range), std::move(entries));
    const SolverReport& used = run.solver().report();
    const std::string engine = fmt::format("{} ({})", used.engine, used.kernel);
    return finish(run, AuditReport{*range, engine, audit, had_members});
  }

  std::optional<std::string> sample_;
  std::optional<std::string> seed_;
  std::optional<std::string> entries_;
  bool known_ = false;
  bool folds_ = false;
  ListArguments list_{
      "--list", "Audit a list of primes or matches, from its least to its greatest by default"};
};

}  // namespace

std::unique_ptr<Command> make_verify_command() { return std::make_unique<VerifyCommand>(); }

}  // namespace warpsieve::cli
