#include "cli/run.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/ranks.hpp"

namespace warpsieve::cli {
namespace {

SolverOptions checked_solver_options(const Arguments& given) {
  given.refuse_more_than_one({kHeader, kJson});
  return solver_options_of(given);
}

}  // namespace

Run::Run(const Arguments& given)
    : given_(given), request_(request_of(given)), solver_(checked_solver_options(given)) {
  request_.progress = [this](Progress progress) {
    if (rows_) rows_->flush();
    progress_->advance(progress, solver_.report().method == Method::kSieve);
  };
  if (request_.checkpoint && !is_follower())
    saver_.emplace(*request_.checkpoint, [this] { return solver_.save_checkpoint(); });
}

Range Run::range() {
  if (has_range(given_) || !solver_.has_table()) return range_of(given_, 64).narrow().value();
  const Selection selection = request_.selection();
  if (selection.tuplet == 1U || selection.reach != 0) return solver_.coverage();
  const std::optional<Range> widest = selection.range_within(solver_.coverage());
  if (!widest) throw RequestError("the table is too narrow to hold all members of the pattern");
  return *widest;
}

Request Run::request(WideRange range, bool has_speed) {
  progress_.emplace(has_speed ? range.width() : 0, given_.has(kQuiet) || is_follower());
  request_.range = range;
  return request_;
}

std::string Run::header(const Columns& columns) const {
  return given_.has(kHeader) ? fmt::format("{}\n", fmt::join(columns, "\t")) : "";
}

Destination Run::destination() const {
  const std::string path = given_.text(kOutput).value_or("-");
  if (path != "-") return files::Target{path, given_.has(kForce)};
  return [](std::span<const u8> bytes) { print_result(files::text_in(bytes)); };
}

Rows& Run::rows(const JsonObject& head, std::string_view key, const Columns& columns) {
  return rows_.emplace(columns, given_.has(kJson),
                       given_.has(kJson) ? head.opening_with_list(key) : header(columns),
                       print_result);
}

Rows& Run::rows(const files::Target& file, const Columns& columns) {
  file_.emplace(file, request_.checkpoint);
  return rows_.emplace(columns, false, header(columns),
                       [this](std::string_view text) { file_->write(text); });
}

ExitStatus Run::finish(std::string_view text, JsonObject json) {
  progress_.reset();
  if (rows_) rows_->finish();
  if (file_) file_->commit();
  const SolverReport& report = solver_.report();
  const double seconds = stopwatch_.seconds() - report.startup_seconds;

  json.text("engine", report.engine).text("kernel", report.kernel).text("plan", report.plan);
  if (given_.takes(kMethod))
    json.text("method", report.method == Method::kSieve ? "sieve" : "combinatorial");
  json.text("primality", report.is_probable ? "probable" : "proved");
  if (request_.double_check) json.flag("double_checked", true);
  json.seconds("seconds", seconds).seconds("startup_seconds", report.startup_seconds);
  print_result(!given_.has(kJson) ? std::string(text)
               : rows_ && !file_  ? json.closing_after_list()
                                  : json.line());
  if (given_.has(kTime) && !is_follower()) print_time(seconds);
  return ExitStatus::kDone;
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

JsonObject described(JsonObject json, const Request& request) {
  if (request.tuplet) json.integer("tuplet", *request.tuplet);
  if (request.pattern) json.text("pattern", to_text(*request.pattern));
  if (request.by_first) json.flag("by_first", true);
  if (request.mod && request.residue)
    json.exact("mod", *request.mod).exact("residue", *request.residue);
  if (request.every) json.exact("every", *request.every);
  if (request.by_residue) json.integer("mod", *request.by_residue);
  return json;
}

JsonObject json_of(const Request& request) {
  const auto [start, stop] = request.range;
  return described(JsonObject().exact("start", start).exact("stop", stop), request);
}

}  // namespace warpsieve::cli
