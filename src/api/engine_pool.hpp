// Choosing the engines for a job, and keeping them for later jobs.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "math/integers.hpp"
#include "schedule/scheduler.hpp"
#include "sieve/engine.hpp"
#include "sieve/table/table_file.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve {

class Cluster;

/// What a solver may use.
struct SolverOptions {
  EngineChoice engine = EngineChoice::kAuto;
  KernelChoice kernel = KernelChoice::kAuto;
  std::optional<std::string> table;  // answer from this file instead

  std::vector<int> devices;  // an engine for each; by default, one
  bool takes_all_devices = false;
  std::optional<u32> threads;
  std::optional<u64> memory_bytes;

  /// The other ranks of this job. Those of one machine take its GPUs in turn, and divide its cores.
  Cluster* cluster = nullptr;

  /// For a library in someone else's process. The default GPU is then the calling thread's current
  /// one, and that thread keeps it.
  bool is_guest = false;

  /// Is told why a job will be much slower than it could be, and what to do about it.
  std::function<void(const std::string&)> warn;
  /// Takes other remarks for the user.
  std::function<void(const std::string&)> notify;
};

/// What the choice between the CPU and a GPU rests on.
struct Workload {
  /// About how long that many CPU threads would take. By default, no time.
  std::function<double(u32 threads)> cpu_seconds;
  /// Throws MachineError if a GPU engine lacks the memory for the job. It may be empty.
  std::function<void(const Engine&)> require_room;
  /// It needs one engine on the calling thread's GPU, whatever the options say.
  bool needs_current_gpu = false;
};

/// Sieving a range, with more work for each number on the CPU that a GPU does not have.
Workload sieving(Range range, Need need, double nanoseconds_per_number = 0);

/// Each engine is started when it is first needed. CUDA is not touched until a GPU is chosen.
class EnginePool {
 public:
  explicit EnginePool(SolverOptions options);
  EnginePool(const EnginePool&) = delete;
  EnginePool& operator=(const EnginePool&) = delete;
  ~EnginePool();

  const SolverOptions& options() const { return options_; }

  /// Null unless the options name one. It is opened once, since that checks its whole index.
  const tables::TableFile* table();

  /// The engines that the options name. Left to choose, it takes those that should finish first.
  Resources choose(const Workload& work);

  /// The time spent so far on creating CUDA contexts.
  double startup_seconds() const { return startup_seconds_; }

 private:
  struct Gpu {
    int device;
    Engine engine;
  };

  bool prefers_gpu(const Workload& work) const;
  std::vector<int> chosen_devices() const;
  bool is_foreign(int device) const;
  Engine start_gpu(int device, u32 threads);
  void start_gpus();
  Resources on_current_gpu();
  Resources resources_on(std::span<const Gpu> gpus) const;
  const Engine& host_engine();

  SolverOptions options_;
  u32 threads_;
  std::shared_ptr<tables::TableFile> table_;
  std::optional<Engine> host_;
  std::vector<Gpu> gpus_;
  std::vector<Gpu> current_gpus_;  // those of on_current_gpu()
  bool has_no_gpu_ = false;
  double startup_seconds_ = 0;
};

}  // namespace warpsieve
