#include "cli/run.hpp"

#include <fmt/core.h>

#include "cli/output.hpp"
#include "cli/ranks.hpp"
#include "platform/processor.hpp"

namespace warpsieve::cli {
namespace {

// The ranks of one machine take its GPUs in turn, and divide its processors.
EngineOptions for_this_rank(EngineOptions options) {
  if (cluster() == nullptr) return options;
  const Cluster::Place place = cluster()->place();
  options.device_turn = place.rank_on_machine;
  if (!options.threads) options.threads = std::max(usable_threads() / place.sharing_processors, 1U);
  return options;
}

}  // namespace

Run::Run(const EngineOptions& options, const Workload& work, const ReportArguments& wishes,
         const FileWishes& files)
    : files_(files),
      selection_(select_engines(for_this_rank(options), work)),
      range_(work.range),
      wishes_(wishes) {}

Crew Run::crew() {
  Crew crew = selection_.crew();
  crew.cluster = cluster();
  crew.checkpoint = files_.checkpoint();
  return crew;
}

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
  files_.commit();
  progress_.reset();
  if (rows_) rows_->flush();
  const double seconds = stopwatch_.seconds() - selection_.startup_seconds;
  json.text("engine", engine().name()).text("kernel", engine().kernel());
  json.seconds("seconds", seconds).seconds("startup_seconds", selection_.startup_seconds);
  print_result(!wishes_.json ? std::string(text)
               : rows_       ? rows_->unprinted_opening() + json.closing_after_list()
                             : json.line());
  if (wishes_.time) print_time(seconds);
}

void Run::print_time(double seconds) const {
  std::string line = fmt::format("{:.4f} s on {}", seconds, describe(engine()));
  if (selection_.startup_seconds > 0)
    line += fmt::format(", after {:.3f} s to start CUDA", selection_.startup_seconds);
  u64 rechecked = 0;
  for (const auto& each : selection_.engines) rechecked += each->rechecked_chunks();
  if (rechecked != 0)
    line += fmt::format("; chunks rechecked on this machine's CPU: {}", rechecked);
  print_note(line + "\n");
}

}  // namespace warpsieve::cli
