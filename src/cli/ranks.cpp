#include "cli/ranks.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <atomic>
#include <cstdlib>
#include <filesystem>

#include "warpsieve/errors.hpp"

namespace warpsieve::cli {
namespace {

namespace fs = std::filesystem;

Cluster* joined = nullptr;
std::atomic<bool> helps = false;

// A batch script has SLURM_NTASKS too, but only what srun starts has a step.
u64 launched_ranks() {
  if (std::getenv("WARPSIEVE_NO_MPI") != nullptr) return 1;
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* value = std::getenv(name)) return std::strtoull(value, nullptr, 10);
  }
  return 1;
}

[[noreturn]] void refuse(u64 ranks, const std::string& cause, const char* advice) {
  throw MachineError(fmt::format(
      "{} ranks were launched, but {}\n{}, or set WARPSIEVE_NO_MPI=1 to run each on its own.",
      ranks, cause, advice));
}

}  // namespace

void join_other_ranks() {
  const u64 ranks = launched_ranks();
  if (ranks <= 1) return;
  // It lies beside the program in a build, and among the libraries once it is installed.
  const fs::path folder = fs::canonical("/proc/self/exe").parent_path();
  fs::path path = folder / WARPSIEVE_MPI_MODULE;
  if (!fs::exists(path)) path = folder / WARPSIEVE_MODULE_FOLDER / WARPSIEVE_MPI_MODULE;
  if (!fs::exists(path)) refuse(ranks, "this build has no MPI", "Build it with Open MPI");
  // MPI's own plug-ins need its symbols to be global.
  void* const module = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* const join = module != nullptr ? dlsym(module, "warpsieve_join_cluster") : nullptr;
  if (join == nullptr)
    refuse(ranks, fmt::format("MPI does not load: {}", dlerror()), "Install Open MPI");

  joined = reinterpret_cast<Cluster* (*)()>(join)();
  helps = !joined->is_leader();
  if (joined->place().ranks != ranks)
    refuse(ranks, "MPI has not connected them", "Try 'srun --mpi=pmix'");
}

Cluster* cluster() { return joined; }
bool is_helper() { return helps; }

}  // namespace warpsieve::cli
