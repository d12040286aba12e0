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

bool Run::has_open_range() const {
  return given_.has(kFirst) && given_.positional.size() < 2 && !given_.has(kDist);
}

WideRange Run::range_within(u32 bits) {
  if (!has_open_range() && (has_range(given_) || !solver_.has_table()))
    return range_of(given_, bits);
  const Selection selection = request_.selection();
  const std::optional<Range> widest = selection.tuplet == 1U || selection.reach != 0
                                          ? solver_.coverage()
                                          : selection.range_within(solver_.coverage());
  if (!widest && solver_.has_table())
    throw RequestError("the table is too narrow to hold all members of the pattern");
  if (!has_range(given_) && solver_.has_table()) return *widest;

  const u128 start = *to_wide(start_of(given_, bits));
  const u128 limit = solver_.has_table() ? widest->stop : kMaxU128 >> (128 - bits);
  const u128 room = limit - std::min(limit, start);
  return {start, start + (solver_.has_table() ? room : std::min<u128>(room, u64{1} << 63))};
}

Request Run::request(WideRange range, bool has_speed) {
  // How much of a range is left says nothing about a search that ends early.
  progress_.emplace(has_speed ? range.width() : 0,
                    given_.has(kQuiet) || is_follower() || (has_speed && given_.has(kFirst)));
  request_.range = range;
  return request_;
}

Request Run::request_of_any_size() {
  request_.first = given_.number(kFirst);
  if (solver_.has_table()) return request(wide_range(), !request_.first);
  if (has_open_range()) {
    request_.set_open_range(start_of(given_, kMostBits));
  } else {
    const auto [start, stop] = bounds_of(given_, kMostBits);
    request_.set_range(start, stop);
  }
  return request(request_.range, !request_.first);
}

Request Run::request_at(const lists::ListFile& file) {
  if (given_.positional.size() > 1 || given_.has(kDist))
    throw RequestError("--at names the stops, so give at most a START beside it");
  if (file.path == "-" && cluster() != nullptr)
    throw RequestError("every rank must read the list, so give --at a file");
  const u128 start =
      given_.positional.empty() ? solver_.coverage().start : *to_wide(start_of(given_, 128));
  std::vector<u128> points;
  lists::read_list(file, [&](std::span<const u128> more) {
    points.insert(points.end(), more.begin(), more.end());
  });
  request_.set_points(start, std::move(points));
  return request(request_.range, false);
}

std::string Run::header(const Columns& columns) const {
  return given_.has(kHeader) ? fmt::format("{}\n", fmt::join(columns, "\t")) : "";
}

Destination Run::destination() const {
  const std::string path = output_of(given_);
  if (path != "-") return files::Target{path, given_.has(kForce)};
  return [](std::span<const u8> bytes) { print_result(files::text_in(bytes)); };
}

Rows& Run::rows(const JsonObject& head, const RowKind& kind) {
  const std::string path = output_of(given_);
  const RowFormat format = format_of(given_);
  if (path == "-" && format == RowFormat::kText && given_.has(kJson))
    return rows_.emplace(kind.columns, std::nullopt, head.opening_with_list(kind.key),
                         print_result);

  if (is_binary(format) && !kind.not_binary.empty()) refuse_format(format, kind.not_binary);
  if (format == RowFormat::kBFile && !kind.is_sequence)
    refuse_format(format, "they are not one sequence of integers");
  check_standard_output(given_, is_binary(format));
  const std::string opening = format == RowFormat::kCsv
                                  ? fmt::format("{}\n", fmt::join(kind.columns, ","))
                                  : header(kind.columns);
  if (path == "-" && !is_binary(format))
    return rows_.emplace(kind.columns, format, opening, print_result);
  const u64 header_bytes = format == RowFormat::kNpy ? kNpyHeaderBytes : 0;
  file_.emplace(files::Target{path, given_.has(kForce), 0, header_bytes}, request_.checkpoint);
  file_head_ = head;
  return rows_.emplace(kind.columns, format, opening,
                       [this](std::string_view text) { file_->write(text); });
}

bool Run::search(const std::function<void()>& add_rows) {
  const std::optional<u64> first = given_.number(kFirst, {1, kMaxU64});
  if (first && cluster() != nullptr)
    throw RequestError("ranks cannot end this search early; give a STOP in the place of --first");
  if (first) rows_->end_after(*first);
  try {
    add_rows();
    return true;
  } catch (const Cancelled&) {
    return false;
  }
}

ExitStatus Run::finish(std::string_view text, JsonObject json) {
  progress_.reset();
  if (rows_) rows_->finish();
  if (file_) {
    const bool is_npy = format_of(given_) == RowFormat::kNpy;
    file_->commit(is_npy ? npy_header(rows_->size(), rows_->width()) : "");
    json = file_head_.all_of(json);
  }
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
    line += fmt::format("; chunks rechecked by another route: {}", report.spot_checks);
  if (report.check_seconds > 0)
    line += fmt::format("; checks on the GPU took {:.3f} s", report.check_seconds);
  print_note(line + "\n");
}

JsonObject described(JsonObject json, const Request& request) {
  if (request.tuplet) json.integer("tuplet", *request.tuplet);
  if (request.pattern) json.text("pattern", to_text(*request.pattern));
  if (request.by_first) json.flag("by_first", true);
  if (request.mod && request.residue)
    json.exact("mod", *request.mod).exact("residue", *request.residue);
  if (request.consecutive) json.flag("consecutive", true);
  if (request.where) json.text("where", *request.where);
  if (request.first) json.exact("first", *request.first);
  if (request.every) json.exact("every", *request.every);
  if (request.powers) json.exact("powers", *request.powers);
  if (request.by_residue) json.integer("mod", *request.by_residue);
  return json;
}

JsonObject json_of(const Request& request) {
  return described(JsonObject().big("start", request.start()).big("stop", request.stop()), request);
}

}  // namespace warpsieve::cli
