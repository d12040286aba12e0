#include "cli/run.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/output.hpp"
#include "cli/ranks.hpp"

namespace warpsieve::cli {
namespace {

SolverOptions solver_options(const EngineArguments& engine, const ReportArguments& wishes) {
  refuse_more_than_one({{"--header", wishes.header}, {"--json", wishes.json}});
  SolverOptions options = engine.options();
  options.cluster = cluster();
  if (!wishes.quiet) options.warn = options.notify = print_error;
  return options;
}

}  // namespace

Run::Run(const EngineArguments& engine, const ReportArguments& wishes, Request request,
         bool reports_method)
    : solver_(solver_options(engine, wishes)),
      wishes_(wishes),
      request_(std::move(request)),
      reports_method_(reports_method) {
  request_.progress = [this](Progress progress) {
    if (rows_) rows_->flush();
    progress_->advance(progress, solver_.report().method == Method::kSieve);
  };
  if (request_.checkpoint && !is_follower())
    saver_.emplace(*request_.checkpoint, [this] { return solver_.save_checkpoint(); });
}

Range Run::range(const RangeArguments& given) {
  if (given.given() || !solver_.has_table()) return given.range();
  const Selection selection = request_.selection();
  if (selection.tuplet == 1U || selection.reach != 0) return solver_.coverage();
  const std::optional<Range> widest = selection.range_within(solver_.coverage());
  if (!widest) throw RequestError("the table is too narrow to hold all members of the pattern");
  return *widest;
}

WideRange Run::wide_range(const RangeArguments& given) {
  return given.given() ? given.wide_range() : range(given);
}

Request Run::request(WideRange range, bool has_speed) {
  progress_.emplace(has_speed ? range.width() : 0, wishes_.quiet || is_follower());
  request_.range = range;
  return request_;
}

std::string Run::header(const Columns& columns) const {
  return wishes_.header ? fmt::format("{}\n", fmt::join(columns, "\t")) : "";
}

Rows& Run::rows(const JsonObject& head, std::string_view key, const Columns& columns) {
  return rows_.emplace(columns, wishes_.json,
                       wishes_.json ? head.opening_with_list(key) : header(columns), print_result);
}

Rows& Run::rows(const files::Target& file, const Columns& columns) {
  file_.emplace(file, request_.checkpoint);
  return rows_.emplace(columns, false, header(columns),
                       [this](std::string_view text) { file_->write(text); });
}

void Run::finish(std::string_view text, JsonObject json) {
  progress_.reset();
  if (rows_) rows_->finish();
  if (file_) file_->commit();
  const SolverReport& report = solver_.report();
  const double seconds = stopwatch_.seconds() - report.startup_seconds;

  json.text("engine", report.engine).text("kernel", report.kernel).text("plan", report.plan);
  if (reports_method_)
    json.text("method", report.method == Method::kSieve ? "sieve" : "combinatorial");
  json.text("primality", report.is_probable ? "probable" : "proved");
  if (request_.double_check) json.flag("double_checked", true);
  json.seconds("seconds", seconds).seconds("startup_seconds", report.startup_seconds);
  print_result(!wishes_.json     ? std::string(text)
               : rows_ && !file_ ? json.closing_after_list()
                                 : json.line());
  if (wishes_.time && !is_follower()) print_time(seconds);
}

void Run::print_time(double seconds) const {
  const SolverReport& report = solver_.report();
  std::string line = fmt::format("{:.4f} s on {} ({})", seconds, report.engine, report.kernel);
  if (report.startup_seconds > 0)
    line += fmt::format(", after {:.3f} s to start CUDA", report.startup_seconds);
  if (report.spot_checks != 0)
    line += fmt::format("; chunks rechecked on this machine's CPU: {}", report.spot_checks);
  print_note(line + "\n");
}

JsonObject json_of(WideRange range) {
  return JsonObject().exact("start", range.start).exact("stop", range.stop);
}

Destination destination_of(const FileArguments& output) {
  if (output.path.value_or("-") != "-") return files::Target{*output.path, output.force};
  return [](std::span<const u8> bytes) { print_result(files::text_in(bytes)); };
}

}  // namespace warpsieve::cli
