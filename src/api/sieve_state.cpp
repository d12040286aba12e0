#include "api/sieve_state.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpsieve::detail {
namespace {

SolverOptions solver_options(const Options& options, std::optional<std::string> table) {
  if (options.processor < Processor::kAuto || options.processor > Processor::kCpu)
    throw RequestError("the processor must be auto, gpu or cpu");
  if (std::ranges::any_of(options.devices, [](int device) { return device < 0; }))
    throw RequestError("a device's number cannot be negative");

  SolverOptions chosen{.table = std::move(table), .devices = options.devices, .is_guest = true};
  if (options.processor == Processor::kGpu) chosen.engine = EngineChoice::kGpu;
  if (options.processor == Processor::kCpu) chosen.engine = EngineChoice::kCpu;
  if (options.threads != 0) chosen.threads = options.threads;
  if (options.memory_bytes != 0) chosen.memory_bytes = options.memory_bytes;
  return chosen;
}

}  // namespace

SieveState::SieveState(const Options& options, std::optional<std::string> table)
    : solver(solver_options(options, std::move(table))) {
  set_progress(options.progress);
}

void SieveState::set_progress(std::function<bool(double done)> progress) {
  controls.progress = nullptr;
  if (!progress) return;
  controls.progress = [progress = std::move(progress)](Progress reached) {
    if (!progress(reached.done)) throw Cancelled();
  };
}

u128 SieveState::find_nth(const NthQuery& nth) {
  require_within("n", nth.n, {1, kMaxU64});
  return query.start_of(solver.nth(nth, query, controls).front());
}

void require_within(const char* name, u64 value, Range allowed) {
  if (allowed.contains(value)) return;
  throw RequestError(
      fmt::format("{} is {}, and must be from {} to {}", name, value, allowed.start, allowed.stop));
}

void require_no_pattern(const Selection& query, const char* what) {
  if (query.tuplet == 1) return;
  throw RequestError(fmt::format("{} cannot take the sieve's pattern or tuplet; clear it", what));
}

}  // namespace warpsieve::detail
