#include "cli/ranks.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "cli/arguments.hpp"
#include "platform/limits.hpp"
#include "platform/processes.hpp"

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

std::string variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

u64 number_in(const std::string& text) { return std::strtoull(text.c_str(), nullptr, 10); }

// Slurm's task is this process or an ancestor. A container may hide it.
Words read_task(const char* file) { return read_process(variable("SLURM_TASK_PID"), file, '\0'); }

// Launchers nest, and each passes on the variables of those around it. One that Slurm's task began
// with was not set by a launcher within the task.
bool is_set_within_task(const char* name) {
  return is_set(name) &&
         std::ranges::count(read_task("environ"), fmt::format("{}={}", name, variable(name))) == 0;
}

// A batch script that was submitted from a step has that step's variables.
bool is_in_batch_script() {
  const auto is_script = [](const std::string& word) { return word.ends_with("/slurm_script"); };
  return (variable("SLURM_GTIDS") == "0" && variable("SLURM_STEP_NUM_NODES") == "1") ||
         std::ranges::any_of(read_task("cmdline"), is_script);
}

// What is typed into the shell of `salloc` or `srun --pty` runs in one task only. A nested step
// inherits SLURM_PTY_PORT, but not the terminal. A program or a script under `srun --pty` has the
// terminal, but unlike a shell it has arguments, stays in the foreground and heeds SIGTTOU.
bool is_in_interactive_shell() {
  constexpr std::string_view kStepOfSalloc = "4294967290";
  if (variable("SLURM_STEP_ID") == kStepOfSalloc) return true;
  if (!is_set("SLURM_PTY_PORT")) return false;
  const std::string task = variable("SLURM_TASK_PID");
  const Words status = read_process(task, "stat", ' ');
  if (status.empty()) return task.empty() || std::ifstream("/dev/tty").is_open();

  // These are the fields 7, 8 and 33 of proc(5). The second is a name, which may have spaces.
  const auto name = std::find_if(status.rbegin(), status.rend(),
                                 [](const std::string& field) { return field.ends_with(')'); });
  const auto field = [&](int number) { return *(name - (number - 2)); };
  const bool ignores_sigttou = (number_in(field(33)) >> (SIGTTOU - 1) & 1) != 0;
  return field(7) != "0" &&
         (read_task("cmdline").size() == 1 || field(8) != task || ignores_sigttou);
}

Launch find_launch() {
  if (is_set("WARPSIEVE_NO_MPI")) return {};
  const std::string tasks = variable("SLURM_STEP_NUM_TASKS");
  if (is_set_within_task("OMPI_COMM_WORLD_SIZE"))
    return {number_in(variable("OMPI_COMM_WORLD_SIZE"))};
  if (is_set_within_task("PMI_SIZE") && variable("PMI_SIZE") != tasks)
    return {number_in(variable("PMI_SIZE"))};
  if (number_in(tasks) <= 1 || is_in_batch_script() || is_in_interactive_shell()) return {};
  return {number_in(tasks), true};
}

// Whether Slurm has given this step a process manager. An outer step's would leave MPI waiting, so
// its variables are removed. Their ids end in JOB.STEP.
bool keep_own_process_manager() {
  const std::string step =
      fmt::format(".{}.{}", variable("SLURM_JOB_ID"), variable("SLURM_STEP_ID"));
  for (const auto& [id, rank] :
       {std::pair{"PMIX_NAMESPACE", "PMIX_RANK"}, {"PMI_JOBID", "PMI_RANK"}}) {
    if (variable(id).find('.') == std::string::npos || ("." + variable(id)).ends_with(step))
      continue;
    unsetenv(id);
    unsetenv(rank);
  }
  return is_set("PMIX_RANK") || is_set("PMI_RANK");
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
  const fs::path folder = program_path().parent_path();
  for (const fs::path& place : {folder, folder / WARPSIEVE_MODULE_FOLDER}) {
    if (fs::exists(place / WARPSIEVE_MPI_MODULE)) return place / WARPSIEVE_MPI_MODULE;
  }
  refuse(launch, "this build has no MPI", "Build it with Open MPI");
}

}  // namespace

void join_other_ranks() {
  const Launch launch = find_launch();
  if (launch.ranks <= 1) return;
  const fs::path path = find_module(launch);
  // Without a process manager to ask, MPI would abort the process.
  if (launch.is_by_slurm && !keep_own_process_manager()) refuse_as_unconnected(launch);
  unbind_thread();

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
