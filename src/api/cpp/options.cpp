#include "api/cpp/options.hpp"

#include <algorithm>

#include "matches/windows.hpp"

namespace warpsieve {

SolverOptions solver_options(const SieveOptions& options) {
  if (options.processor < Processor::kAuto || options.processor > Processor::kCpu)
    throw RequestError("the processor must be auto, gpu or cpu");
  if (std::ranges::any_of(options.devices, [](int device) { return device < 0; }))
    throw RequestError("a device's number cannot be negative");

  SolverOptions chosen{.devices = options.devices, .is_guest = true, .warn = options.warn};
  if (options.processor == Processor::kGpu) chosen.engine = EngineChoice::kGpu;
  if (options.processor == Processor::kCpu) chosen.engine = EngineChoice::kCpu;
  if (options.threads != 0) chosen.threads = options.threads;
  if (options.memory_bytes != 0) chosen.memory_bytes = options.memory_bytes;
  return chosen;
}

Request request_for(Natural start, Natural stop, const CallOptions& options, bool is_race) {
  if (options.from_zero && !is_race) throw RequestError("only a race takes from_zero");
  Request request{.range = {start.value, stop.value},
                  .tuplet = options.tuplet,
                  .by_first = options.by_first,
                  .mod = options.mod,
                  .residue = options.residue,
                  .method = options.method,
                  .double_check = options.double_check};
  if (!options.pattern.empty()) request.pattern = options.pattern;
  if (!options.checkpoint.empty()) request.checkpoint = options.checkpoint.string();
  if (options.progress) {
    request.progress = [&progress = options.progress](Progress reached) {
      if (!progress(reached.done)) throw Cancelled();
    };
  }
  return request;
}

bool has_narrow_members(const Request& request) {
  if (request.is_empty()) return true;
  if (!request.pattern && !request.tuplet) return request.range.narrow().has_value();
  return is_narrow(request.selection(), request.range);
}

const Request& with_narrow_members(const Request& request) {
  if (has_narrow_members(request)) return request;
  throw RequestError(
      "the stop or a member is above 2^64-1, the limit of this list; for_each takes bounds of 128 "
      "bits");
}

}  // namespace warpsieve
