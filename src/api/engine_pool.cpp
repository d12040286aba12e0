#include "api/engine_pool.hpp"

#include <unistd.h>

#include <algorithm>
#include <numeric>

#include "platform/limits.hpp"
#include "platform/stopwatch.hpp"
#include "platform/threads.hpp"
#include "schedule/cluster.hpp"
#include "sieve/cpu/cpu_engine.hpp"
#include "sieve/gpu_access.hpp"
#include "sieve/table/table_engine.hpp"
#include "verify/oracles.hpp"

namespace warpsieve {
namespace {

// What starting and stopping CUDA adds to a process. Beside this, the GPU's own work on any job
// that the CPU could rival takes no time.
constexpr double kGpuOverheadSeconds = 0.3;

// Once a GPU is running, only the CPU's shortest jobs beat it.
constexpr double kLeastSecondsForRunningGpu = 0.002;

// A spot check's memory serves this many threads at any height.
constexpr u32 kMostCheckThreads = 16;

// CUDA does not survive a fork(), so only the process that started it may use it.
std::atomic<pid_t> cuda_owner = 0;

void require_own_cuda() {
  if (cuda_owner == 0 || cuda_owner == getpid()) return;
  throw MachineError(
      "this process was forked after CUDA had started, and cannot use it\nStart it afresh instead, "
      "as spawn does.");
}

u32 threads_for(const SolverOptions& options) {
  const u32 threads = usable_threads(options.threads);
  if (options.threads || options.cluster == nullptr) return threads;
  return std::max(threads / options.cluster->place().sharing_processors, 1U);
}

}  // namespace

Workload sieving(Range range, Need need, double nanoseconds_per_number) {
  return {[=](u32 threads) {
            return cpu::sieving_seconds(range, need, threads) +
                   1e-9 * nanoseconds_per_number * range.width() / threads;
          },
          [=](const Engine& gpu) { gpu.source->prepare(range, need); }};
}

EnginePool::EnginePool(SolverOptions options)
    : options_(std::move(options)), threads_(threads_for(options_)) {}

EnginePool::~EnginePool() {
  for (std::vector<Gpu>* const gpus : {&gpus_, &current_gpus_}) {
    for (Gpu& gpu : *gpus) {
      try {
        require_own_cuda();
        run_aside_if(is_foreign(gpu.device), [&] {
          open_gpu(gpu.device);
          gpu.engine = {};
        });
      } catch (const std::exception&) {
        // CUDA is out of reach, so the engine cannot free anything. The process's end will.
        static auto* const abandoned = new std::vector<Engine>;
        abandoned->push_back(std::move(gpu.engine));
      }
    }
  }
}

const tables::TableFile* EnginePool::table() {
  if (options_.table && !table_) table_ = std::make_shared<tables::TableFile>(*options_.table);
  return table_.get();
}

const Engine& EnginePool::host_engine() {
  if (host_) return *host_;
  if (table() != nullptr) return host_.emplace(tables::make_engine(table_, threads_));
  if (options_.engine == EngineChoice::kReference)
    return host_.emplace(verify::make_reference_engine(threads_, options_.memory_bytes));
  return host_.emplace(cpu::make_engine(threads_, options_.memory_bytes));
}

bool EnginePool::prefers_gpu(const Workload& work) const {
  if (options_.table) return false;
  if (options_.engine != EngineChoice::kAuto) return options_.engine == EngineChoice::kGpu;
  if (has_no_gpu_) return false;
  if (options_.kernel != KernelChoice::kAuto) return true;
  return work.cpu_seconds && work.cpu_seconds(threads_) >
                                 (gpus_.empty() ? kGpuOverheadSeconds : kLeastSecondsForRunningGpu);
}

std::vector<int> EnginePool::chosen_devices() const {
  const int count = count_gpus();  // which says why, if there are none
  std::vector<int> devices = options_.devices;
  if (options_.takes_all_devices || (devices.empty() && options_.cluster != nullptr)) {
    devices.resize(count);
    std::iota(devices.begin(), devices.end(), 0);
  }
  if (devices.empty()) return {options_.is_guest ? current_gpu() : 0};
  if (options_.cluster == nullptr) return devices;
  return {devices[options_.cluster->place().rank_on_machine % devices.size()]};
}

// Going back to a thread's GPU would create a context there, which takes memory and may fail. So a
// guest never leaves that GPU, and uses any other from another thread.
bool EnginePool::is_foreign(int device) const {
  return options_.is_guest && device != current_gpu();
}

Engine EnginePool::start_gpu(int device, u32 threads) {
  cuda_owner = getpid();
  Engine engine;
  run_aside_if(is_foreign(device), [&] {
    const Stopwatch stopwatch;
    open_gpu(device);
    const double speed = measure_gpu();
    startup_seconds_ += stopwatch.seconds();
    engine = make_gpu_engine(threads, options_.memory_bytes, options_.kernel, speed);
  });
  return engine;
}

void EnginePool::start_gpus() {
  const Stopwatch stopwatch;
  const std::vector<int> devices = chosen_devices();
  startup_seconds_ += stopwatch.seconds();

  const u32 threads = std::max<u32>(threads_ / devices.size(), 1);
  std::vector<Gpu> gpus;
  gpus.reserve(devices.size());
  for (const int device : devices) gpus.push_back({device, start_gpu(device, threads)});
  gpus_ = std::move(gpus);
}

Resources EnginePool::resources_on(std::span<const Gpu> gpus) const {
  Resources resources{.cluster = options_.cluster};
  for (const Gpu& gpu : gpus) {
    resources.engines.push_back(&gpu.engine);
    resources.spares_calling_thread |= is_foreign(gpu.device);
  }
  resources.spot_checks.gpus = static_cast<u32>(gpus.size());
  // One thread waits on the GPU, and a few are left for whatever else the machine does.
  if (const u32 idle = std::min(gpus.front().engine.threads * 3 / 4, kMostCheckThreads); idle != 0)
    resources.spot_checks.make_checker = [idle](u64 cap) { return cpu::make_engine(idle, cap); };
  return resources;
}

Resources EnginePool::choose(const Workload& work) {
  if (work.needs_current_gpu) return on_current_gpu();
  if (prefers_gpu(work)) {
    // A GPU that the user named must not fail in silence.
    const bool may_fall_back = options_.engine == EngineChoice::kAuto && options_.devices.empty() &&
                               !options_.takes_all_devices;
    bool has_started = false;
    try {
      require_own_cuda();
      if (gpus_.empty()) start_gpus();
      has_started = true;
      if (const Gpu& gpu = gpus_.front(); may_fall_back && work.require_room)
        run_aside_if(is_foreign(gpu.device), [&] { work.require_room(gpu.engine); });
      return resources_on(gpus_);
    } catch (const MachineError& error) {
      const std::string cause = error.what();
      if (!may_fall_back)
        throw MachineError("no usable GPU: " + cause + "\nUse --engine cpu, which needs none.");
      if (options_.warn && dynamic_cast<const gpu::NoGpu*>(&error) == nullptr)
        options_.warn("using the CPU instead of the GPU: " + cause);
      has_no_gpu_ = !has_started;  // one that lacks the room may serve a later job
    }
  }
  return {{&host_engine()}, options_.cluster};
}

Resources EnginePool::on_current_gpu() {
  require_own_cuda();
  count_gpus();  // which says why, if there are none
  const int device = current_gpu();
  auto gpu = std::ranges::find(current_gpus_, device, &Gpu::device);
  if (gpu == current_gpus_.end())
    gpu = current_gpus_.insert(gpu, {device, start_gpu(device, threads_)});
  return resources_on({&*gpu, 1});
}

}  // namespace warpsieve
