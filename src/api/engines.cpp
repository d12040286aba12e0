#include "api/engines.hpp"

#include "platform/processor.hpp"
#include "sieve/gpu_access.hpp"

namespace warpsieve::detail {
namespace {

// Once a GPU is running, only the CPU's shortest jobs beat it.
constexpr double kLeastSecondsForRunningGpu = 0.002;

}  // namespace

Engines::Engines(Options options) : options_(std::move(options)) {
  if (options_.processor < Processor::kAuto || options_.processor > Processor::kCpu)
    throw RequestError("the processor must be auto, gpu or cpu");
  if (std::ranges::any_of(options_.devices, [](int device) { return device < 0; }))
    throw RequestError("a device's number cannot be negative");
  engine_options_.threads =
      usable_threads(options_.threads != 0 ? std::optional(options_.threads) : std::nullopt);
  if (options_.memory_bytes != 0) engine_options_.memory_bytes = options_.memory_bytes;
}

void Engines::open_table(const std::string& path) {
  table_ = select_engines({.table = path, .threads = engine_options_.threads}, {});
}

bool Engines::prefers_gpu(const Workload& work) const {
  if (options_.processor != Processor::kAuto) return options_.processor == Processor::kGpu;
  return !gpu_has_failed_ && cpu_seconds(work, *engine_options_.threads) >
                                 (gpus_ ? kLeastSecondsForRunningGpu : kGpuOverheadSeconds);
}

void Engines::start_gpus(CallersDevice& device) {
  try {
    EngineOptions options = engine_options_;
    options.engine = EngineChoice::kGpu;
    options.devices = {device.arm()};
    if (!options_.devices.empty()) options.devices = options_.devices;
    gpus_ = select_engines(options, {});
  } catch (const MachineError&) {
    if (options_.processor == Processor::kGpu || !options_.devices.empty()) throw;
    gpu_has_failed_ = true;
  }
}

Crew Engines::crew_for(const Workload& work, CallersDevice& device) {
  if (table_) return table_->crew();
  if (prefers_gpu(work)) {
    if (!gpus_) start_gpus(device);
    if (gpus_) {
      device.arm();
      gpus_->first().attach();
      return gpus_->crew();
    }
  }
  if (!cpu_) {
    EngineOptions options = engine_options_;
    options.engine = EngineChoice::kCpu;
    cpu_ = select_engines(options, work);
  }
  return cpu_->crew();
}

Engine& Engines::engine_on_current_device(CallersDevice& device) {
  const int index = device.arm();
  std::unique_ptr<Engine>& engine = on_device_[index];
  if (!engine) {
    create_gpu_context(index);
    engine = make_gpu_engine(index, engine_options_);
  }
  return *engine;
}

Job Engines::job(Range range, CallersDevice& device) const {
  if (!options_.progress) return {range};
  return {range, [this, range, &device, reached = range.start](Range done) mutable {
            reached = std::clamp(done.stop, reached, range.stop);
            const auto tell = [&](double share) {
              if (!options_.progress(share)) throw Cancelled();
            };
            device.around(tell)(Range{range.start, reached}.width() / range.width());
          }};
}

}  // namespace warpsieve::detail
