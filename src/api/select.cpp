#include "api/select.hpp"

#include <numeric>

#include "api/rechecked_engine.hpp"
#include "platform/processor.hpp"
#include "sieve/cpu/cpu_engine.hpp"
#include "sieve/gpu_access.hpp"
#include "sieve/table/table_engine.hpp"
#include "verify/oracles.hpp"

namespace warpsieve {
namespace {

Selection only(std::unique_ptr<Engine> engine) {
  Selection selection;
  selection.engines.push_back(std::move(engine));
  return selection;
}

std::vector<int> chosen_devices(const EngineOptions& options) {
  std::vector<int> devices = options.devices;
  if (options.takes_all_devices || (devices.empty() && options.device_turn)) {
    devices.resize(count_gpus());
    std::iota(devices.begin(), devices.end(), 0);
  }
  if (devices.empty()) return {0};
  if (options.device_turn) return {devices[*options.device_turn % devices.size()]};
  return devices;
}

Selection start_gpus(EngineOptions options, const Workload& work) {
  Selection selection;
  const Stopwatch stopwatch;
  const std::vector<int> devices = chosen_devices(options);
  for (const int device : devices) create_gpu_context(device);
  selection.startup_seconds = stopwatch.seconds();

  options.threads = std::max<u32>(*options.threads / devices.size(), 1);
  // One thread waits on the GPU, and a few are left for whatever else the machine does.
  const u32 idle_threads = work.is_check ? 0 : *options.threads * 3 / 4;
  for (const int device : devices) {
    std::unique_ptr<Engine> engine = make_gpu_engine(device, options);
    if (idle_threads != 0)
      engine = std::make_unique<RecheckedEngine>(std::move(engine), idle_threads);
    selection.engines.push_back(std::move(engine));
  }
  selection.first().attach();
  return selection;
}

Selection start_cpu(const EngineOptions& options) {
  return only(std::make_unique<cpu::CpuEngine>(*options.threads, options.memory_bytes,
                                               cpu::available_paths().front(),
                                               cpu::tuning_for_this_machine()));
}

}  // namespace

Crew Selection::crew() const {
  Crew crew(first());
  for (const auto& other : std::span(engines).subspan(1)) crew.engines.push_back(other.get());
  return crew;
}

double cpu_seconds(const Workload& work, u32 threads) {
  const cpu::JobPlan plan =
      cpu::plan_job(work.range, work.need, threads, std::nullopt, cpu::tuning_for_this_machine());
  return plan.seconds + 1e-9 * work.nanoseconds_per_number * work.range.width() / threads;
}

Selection select_engines(EngineOptions options, const Workload& work) {
  options.threads = usable_threads(options.threads);  // once, as it reads several files
  if (options.table)
    return only(std::make_unique<tables::TableEngine>(*options.table, *options.threads));
  if (options.engine == EngineChoice::kReference)
    return only(verify::make_reference_engine(*options.threads, options.memory_bytes));
  const bool is_free = options.engine == EngineChoice::kAuto;
  if (options.engine == EngineChoice::kCpu ||
      (is_free && options.kernel == KernelChoice::kAuto &&
       cpu_seconds(work, *options.threads) <= kGpuOverheadSeconds)) {
    return start_cpu(options);
  }
  try {
    return start_gpus(options, work);
  } catch (const MachineError& error) {
    // A GPU that the user named must not fail in silence.
    if (is_free && options.devices.empty() && !options.takes_all_devices) return start_cpu(options);
    throw MachineError(std::string("no usable GPU: ") + error.what() +
                       "\nUse --engine cpu, which needs none.");
  }
}

}  // namespace warpsieve
