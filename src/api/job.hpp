#pragma once

#include <variant>

#include "api/callers_device.hpp"
#include "api/engine_pool.hpp"
#include "api/request.hpp"
#include "platform/files/output_file.hpp"
#include "schedule/checkpoints/checkpoint.hpp"

namespace warpsieve {

/// Where a job's bytes go: to a sink, or to a file that appears whole or not at all.
using Destination = std::variant<files::ByteSink, files::Target>;

/// One job's checkpoint and output file, if it has them. Among several ranks, only rank 0 does.
class JobFiles {
 public:
  JobFiles(const Request& request, const std::optional<Destination>& destination, bool is_follower);

  checkpoints::Checkpoint* checkpoint() { return checkpoint_ ? &*checkpoint_ : nullptr; }
  const files::ByteSink& output() const { return output_; }

  /// Saves the checkpoint, and gives the output its name.
  void finish();

 private:
  std::optional<checkpoints::Checkpoint> checkpoint_;
  std::optional<files::OutputFile> file_;
  files::ByteSink output_ = [](std::span<const u8> /*bytes*/) {};
};

/// What an algorithm is run with.
struct Job {
  const Scheduler& scheduler;
  const files::ByteSink& output;
  /// Callbacks of the caller's go through its guard().
  const CallersDevice& caller;
};

/// Leaves a double check its share of the progress bar.
template <class Ask>
auto ask_first(const Job& job, const Request& request, Ask ask) {
  decltype(ask()) answer{};
  job.scheduler.within_share(request.double_check ? 0.5 : 1, [&] { answer = ask(); });
  return answer;
}

}  // namespace warpsieve
