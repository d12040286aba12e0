#include "cli/ranks.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <atomic>
#include <cstdlib>
#include <filesystem>

#include "platform/processor.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::cli {
namespace {

namespace fs = std::filesystem;

Cluster* joined = nullptr;
std::atomic<bool> follows = false;

struct Launch {
  u64 ranks = 1;
  bool is_by_slurm = false;
};

bool is_set(const char* name) { return std::getenv(name) != nullptr; }

// The shell of `srun --pty` or of `salloc` is a step too, but only one of its tasks runs us.
bool is_interactive_slurm_step() {
  constexpr std::string_view kInteractiveStep = "4294967290";
  const char* const step = std::getenv("SLURM_STEP_ID");
  return is_set("SLURM_PTY_PORT") || (step != nullptr && step == kInteractiveStep);
}

// A batch script has SLURM_NTASKS too, but only what srun starts has a step.
Launch find_launch() {
  if (is_set("WARPSIEVE_NO_MPI")) return {};
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (const char* value = std::getenv(name)) return {std::strtoull(value, nullptr, 10)};
  }
  const char* const tasks = std::getenv("SLURM_STEP_NUM_TASKS");
  if (tasks == nullptr || is_interactive_slurm_step()) return {};
  return {std::strtoull(tasks, nullptr, 10), true};
}

[[noreturn]] void refuse(const Launch& launch, const std::string& cause, const char* advice) {
  throw MachineError(fmt::format(
      "{} ranks were launched, but {}\n{}, or set WARPSIEVE_NO_MPI=1 to run each on its own.",
      launch.ranks, cause, advice));
}

[[noreturn]] void refuse_as_unconnected(const Launch& launch) {
  refuse(launch, "MPI has not connected them",
         launch.is_by_slurm ? "Start them with 'srun --mpi=pmix'"
                            : "Use the mpirun of the MPI that warpsieve was built with");
}

// It lies beside the program in a build, and among the libraries once it is installed.
fs::path find_module(const Launch& launch) {
  const fs::path folder = fs::canonical("/proc/self/exe").parent_path();
  for (const fs::path& place : {folder, folder / WARPSIEVE_MODULE_FOLDER}) {
    if (fs::exists(place / WARPSIEVE_MPI_MODULE)) return place / WARPSIEVE_MPI_MODULE;
  }
  refuse(launch, "this build has no MPI", "Build it with Open MPI");
}

}  // namespace

void join_other_ranks(const std::vector<std::string>& arguments) {
  const Launch launch = find_launch();
  if (launch.ranks <= 1) return;
  const fs::path path = find_module(launch);
  // Without a process manager to ask, MPI would abort the process.
  if (launch.is_by_slurm && !is_set("PMIX_RANK") && !is_set("PMI_RANK"))
    refuse_as_unconnected(launch);
  unbind_thread();
  static_cast<void>(arguments);

  // MPI's own plug-ins need its symbols to be global.
  void* const module = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* const join = module != nullptr ? dlsym(module, "warpsieve_join_cluster") : nullptr;
  if (join == nullptr)
    refuse(launch, fmt::format("MPI does not load: {}", dlerror()), "Install Open MPI");
  joined = reinterpret_cast<Cluster* (*)()>(join)();
  follows = !joined->is_root();
  if (joined->place().ranks != launch.ranks) refuse_as_unconnected(launch);
}

Cluster* cluster() { return joined; }

bool is_follower() { return follows; }

}  // namespace warpsieve::cli
