#include "engines/select.hpp"

#include "engines/cpu/cpu_engine.hpp"
#include "engines/gpu_access.hpp"
#include "system/processor.hpp"
#include "system/stopwatch.hpp"
#include "tables/table_engine.hpp"
#include "verify/judges.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve {
namespace {

// What starting and stopping CUDA adds to a process. Beside this, the GPU's own work on any job
// that the CPU could rival takes no time.
constexpr double kGpuOverheadSeconds = 0.3;

SelectedEngine start_gpu(const EngineOptions& options) {
  try {
    const Stopwatch stopwatch;
    create_gpu_context(options.device.value_or(0));
    const double startup_seconds = stopwatch.seconds();
    return {make_gpu_engine(options), startup_seconds};
  } catch (const MachineError& error) {
    throw MachineError(std::string("no usable GPU: ") + error.what() +
                       "\nUse --engine cpu, which needs none.");
  }
}

SelectedEngine start_cpu(const EngineOptions& options) {
  return {std::make_unique<cpu::CpuEngine>(*options.threads, options.memory_bytes,
                                           cpu::available_paths().front(),
                                           cpu::tuning_for_this_machine())};
}

bool gpu_is_worth_starting(const EngineOptions& options, const Workload& work) {
  if (options.kernel != KernelChoice::kAuto) return true;
  const u32 threads = *options.threads;
  const cpu::JobPlan plan =
      cpu::plan_job(work.range, work.need, threads, std::nullopt, cpu::tuning_for_this_machine());
  return plan.seconds + 1e-9 * work.nanoseconds_per_number * work.range.width() / threads >
         kGpuOverheadSeconds;
}

}  // namespace

SelectedEngine select_engine(EngineOptions options, const Workload& work) {
  options.threads = usable_threads(options.threads);  // once, as it reads several files
  if (options.table)
    return {std::make_unique<tables::TableEngine>(*options.table, *options.threads)};
  switch (options.engine) {
    case EngineChoice::kGpu:
      return start_gpu(options);
    case EngineChoice::kCpu:
      return start_cpu(options);
    case EngineChoice::kReference:
      return {verify::make_reference_engine(*options.threads, options.memory_bytes)};
    case EngineChoice::kAuto:
      break;
  }
  if (!gpu_is_worth_starting(options, work)) return start_cpu(options);
  try {
    return start_gpu(options);
  } catch (const MachineError&) {
    if (options.device) throw;  // a GPU that the user named must not fail in silence
    return start_cpu(options);
  }
}

}  // namespace warpsieve
