#include "cli/run.hpp"

#include <fmt/core.h>

#include "cli/output.hpp"

namespace warpsieve::cli {

Run::Run(const EngineOptions& options, const Workload& work, const ReportArguments& wishes)
    : selected_(select_engine(options, work)), range_(work.range), wishes_(wishes) {}

Job Run::job() { return job(range_); }

Job Run::job(Range range) {
  progress_.emplace(range, wishes_.quiet);
  return {range, [this](Range done) {
            if (rows_) rows_->flush();
            progress_->advance(done);
          }};
}

JsonObject Run::json() const {
  return JsonObject().exact("start", range_.start).exact("stop", range_.stop);
}

Rows& Run::rows(const JsonObject& head, std::string_view key) {
  return rows_.emplace(wishes_.json ? std::optional(head.opening_with_list(key)) : std::nullopt);
}

void Run::finish(std::string_view text, JsonObject json) {
  progress_.reset();
  if (rows_) rows_->flush();
  const double startup = selected_.startup_seconds;
  const double seconds = stopwatch_.seconds() - startup;
  json.text("engine", engine().name()).text("kernel", engine().kernel());
  json.seconds("seconds", seconds).seconds("startup_seconds", startup);
  print_result(!wishes_.json ? std::string(text)
               : rows_       ? rows_->unprinted_opening() + json.closing_after_list()
                             : json.line());
  if (!wishes_.time) return;
  print_note(
      fmt::format("{:.4f} s on {}{}\n", seconds, describe(engine()),
                  startup > 0 ? fmt::format(", after {:.3f} s to start CUDA", startup) : ""));
}

std::string describe(const Engine& engine) {
  return fmt::format("{} ({})", engine.name(), engine.kernel());
}

}  // namespace warpsieve::cli
