// The built program under mpirun, with three ranks on this machine.
#include <fmt/format.h>

#include "cli/expectations.hpp"
#include "schedule/checkpoints/record.hpp"
#include "support/folder.hpp"

namespace warpsieve::test {
namespace {

// Ranks take their GPUs from the program, and need no network to talk on one machine.
const std::string kLaunch =
    "timeout -k 5 120 mpirun --allow-run-as-root --oversubscribe --mca btl self,vader ";

TEST_CASE("three ranks print and write what one process does") {
  const Folder folder;
  folder.write("list", "2 3 5 7 11 13");
  for (const char* job : {"count 1e9 --method sieve",
                          "count 1e11 1e14 --double-check",
                          "count 3e8 --every 1e7 --method sieve --double-check",
                          "count 1e7 --every 5e3 --method combinatorial",
                          "count 3e8 --tuplet 2",
                          "sum 3e8 --method sieve",
                          "sum 1e12 --mod 4 --double-check",
                          "count 1e12 --powers 10 --double-check",
                          "sum --at list",
                          "gaps 3e8",
                          "gaps 3e8 --min 180",
                          "verify 2e8",
                          "verify 1e9 --sample 3",
                          "verify --known 1e9",
                          "verify --list list",
                          "nth 1e7",
                          "count 1e12 --tuplet 8",
                          "list 1e8 --pattern n,2n+1,4n+3",
                          "nth 1e5 --pattern 0,4",
                          "gaps 3e8 --mod 7 --residue 2 --min 900",
                          "count 3e8 --every 1e8 --mod 3 --tuplet 2",
                          "list 3e8 --tuplet 4",
                          "sum 3e8 --of log --every 1e8",
                          "sum 3e8 --of 1/p --tuplet 2",
                          "race 3e8 --mod 8 --between 3 5",
                          "goldbach 3e8",
                          "list 3e8 --where 'reverse(p) == p'",
                          "nth 3 --where 'powmod(5, p-1, p^2) == 1 or p/p == 0'",
                          "count 2^64-1e6 2^64+1e6",
                          "gaps 2^64-1e7 2^64+1e7 --min 400",
                          "count 1e50 -d 1e6 -q --double-check",
                          "nth 1500 --after 1e50 -q",
                          "list 1e50 --first 1500 -q --format b-file",
                          "list --first 1e5 --tuplet 2 --format csv",
                          "count 3e8 --every 1e7 --force -o out.npy && cksum out.npy",
                          "factors 1e6 --exponents --format csv | cksum",
                          "factors 1e6 -o out && cksum out",
                          "export 3e8 --force -o out && cksum out"}) {
    CAPTURE(job);
    const Outcome alone = run(folder.in(fmt::format("warpsieve {}; rm -f out", job)));
    REQUIRE_FALSE(alone.out.empty());
    check_outputs({{folder.in(fmt::format("{} -np 3 warpsieve {}", kLaunch, job)), alone.out}});
  }
}

TEST_CASE("three ranks continue a finished count") {
  const Folder folder;
  const std::string count = kLaunch + "-np 3 warpsieve count --tuplet 2 --checkpoint c ";
  check_outputs({{folder.in(count + "1e8"), "440312\n"}, {folder.in(count + "1e9"), "3424506\n"}});
}

TEST_CASE("a failure on any rank is told once, with its status") {
  for (const auto& [ranks, status, cause] :
       {std::tuple{"-np 3 warpsieve count 1e31", 2, "above the limit"},
        {"-np 3 warpsieve count 1e10 --where 'p < 2e8 or 1/0'", 2, "at p = 200000033:"},
        {"-np 3 warpsieve gaps --first 5", 2, "give a STOP"},
        {"-np 3 warpsieve nth 5 --before 9", 2, "fewer than 5 primes"},
        {"-np 2 warpsieve count 1e9 : -np 1 warpsieve sum 1e9", 2, "rank 2 was given another job"},
        {"-np 2 warpsieve sum 1e9 : -np 1 warpsieve sum 1e9 --engine cpu --memory 1", 3,
         "rank 2: the memory cap is too small"}}) {
    CAPTURE(ranks);
    const Outcome outcome = run(kLaunch + ranks);
    CHECK(outcome.status == status);
    CHECK(outcome.out.empty());
    CHECK(contains(outcome.err, cause));
    CHECK(outcome.err.find(cause) == outcome.err.rfind(cause));
  }
}

TEST_CASE("a lost rank ends the job with an error, and the checkpoint resumes it") {
  const Folder folder;
  const std::string job = "warpsieve sum 1e10 --checkpoint c --engine ";
  // The last rank kills its own process once the checkpoint has been saved for a second time.
  folder.write("doomed", fmt::format("(until [ -e c ]; do sleep 0.01; done; cp c first\n"
                                     " while cmp -s c first; do sleep 0.01; done; kill -9 $$) &\n"
                                     "exec {}reference",
                                     job));
  const Outcome outcome =
      run(folder.in(fmt::format("{} -np 2 {}reference : -np 1 sh doomed", kLaunch, job)));
  CHECK(outcome.status == 128 + 9);
  CHECK(outcome.out.empty());
  const Cases resumed{
      {folder.in(fmt::format("{} -np 2 {}cpu", kLaunch, job)), "2220822432581729238\n"}};
  check_outputs(resumed);
  check_outputs(resumed);  // from the finished checkpoint
}

TEST_CASE("a stopped rank's work goes to the others, and the result is printed and saved") {
  const Folder folder;
  const std::string job = "warpsieve sum 1e10 --method sieve --checkpoint c";
  folder.write("stopping", fmt::format("(until [ -e c ]; do sleep 0.01; done; kill -STOP $$) &\n"
                                       "exec {} --engine reference",
                                       job));
  const Outcome outcome =
      run(folder.in(fmt::format("{} -np 2 {} : -np 1 sh stopping", kLaunch, job)));
  CHECK(outcome.out == "2220822432581729238\n");
  CHECK(outcome.status == 0);
  CHECK(contains(outcome.err, "stopped answering: 2\n"));
  CHECK(checkpoints::decode(files::bytes_of(read_file(folder / "c")), "c").is_done == 1);
}

TEST_CASE("ranks that are not bound keep all cores, whatever OMP_PROC_BIND says") {
  const Folder folder;
  // The status of each rank's first thread, once its job has begun.
  folder.write("watched",
               "(until [ -e c ]; do sleep 0.01; done; sleep 0.2\n"
               " grep Cpus_allowed_list /proc/$$/status; sleep 0.3; kill $$) &\n"
               "exec warpsieve sum 1e15 --method sieve --checkpoint c");
  const std::string all = run("grep Cpus_allowed_list /proc/self/status").out;
  CHECK(run(folder.in("OMP_PROC_BIND=true " + kLaunch + "--bind-to none -np 2 sh watched")).out ==
        all + all);
}

TEST_CASE("in an interactive Slurm shell, every command runs alone") {
  const std::string shell = "SLURM_STEP_NUM_TASKS=4 SLURM_PTY_PORT=1 ";
  check_outputs({{shell + "warpsieve count 100", "25\n"},
                 {"SLURM_STEP_NUM_TASKS=4 warpsieve isprime 7", "7\tyes\n"},
                 {"SLURM_STEP_NUM_TASKS=4 warpsieve --version", run("warpsieve --version").out}});
}

// The variables that Slurm 22.05 gave task 0 of a step, with each value of --mpi.
std::string slurm_step(std::string_view mpi, int job, int step, int tasks) {
  std::string variables = fmt::format(
      "SLURM_JOB_ID={} SLURM_STEP_ID={} SLURM_STEP_NUM_NODES=1 SLURM_STEP_NUM_TASKS={} "
      "SLURM_PROCID=0 SLURM_GTIDS={} ",
      job, step, tasks, std::string_view("0,1,2").substr(0, 2 * tasks - 1));
  if (mpi == "pmix")
    variables += fmt::format("PMIX_NAMESPACE=slurm.pmix.{}.{} PMIX_RANK=0 ", job, step);
  if (mpi == "pmi2")
    variables += fmt::format("PMI_FD=11 PMI_JOBID={}.{} PMI_RANK=0 PMI_SIZE={} ", job, step, tasks);
  return variables;
}

// Starts tasks as Slurm does. Its ./warpsieve has an empty MPI module, so it tells how many ranks
// it would join.
class SlurmReplay {
 public:
  SlurmReplay() {
    folder_.write("task", R"(exec env --default-signal=TTOU SLURM_TASK_PID=$$ "$@")");
    folder_.write("slurm_script", "./warpsieve count 100; true");
    REQUIRE(run(folder_.in("cp $(command -v warpsieve) . && : > warpsieve-mpi.so")).status == 0);
  }

  /// All that a task prints if it has no terminal.
  std::string task(const std::string& variables, const std::string& command) const {
    return run(folder_.in(fmt::format("{} setsid -w sh task {} 2>&1", variables, command))).out;
  }

  /// All that task 0 of `srun --pty` prints.
  std::string pty_task(const std::string& variables, const std::string& command) const {
    const std::string line =
        fmt::format("{} SLURM_PTY_PORT=33321 setsid -wc sh task {} <&2 2>&1", variables, command);
    return Process(folder_.in(line), Process::Errors::kToTerminal).finish().out;
  }

 private:
  Folder folder_;
};

const std::string kCount = "./warpsieve count 100";
const std::string kWrappedCount = "sh -c 'timeout 60 ./warpsieve count 100; true'";
const std::string kJoinsTwo = "2 ranks were launched, but MPI does not load";
const std::string kUnconnected = "2 ranks were launched, but MPI has not connected them";

TEST_CASE("what is typed into the shell of srun --pty runs alone, unless mpirun starts it") {
  const SlurmReplay slurm;
  for (const char* mpi : {"pmix", "pmi2", "none"}) {
    CAPTURE(mpi);
    const std::string step = slurm_step(mpi, 4, 0, 3);
    const auto typed = [&](const std::string& line) {
      return slurm.pty_task(step, "sh -ic '" + line + "; true'");
    };
    CHECK(typed("./warpsieve count 10; ./warpsieve count 100") == "4\n25\n");
    CHECK(typed("echo $(./warpsieve count 100)") == "25\n");
    CHECK(typed("setsid -w ./warpsieve count 100 < /dev/null") == "25\n");
    CHECK(slurm.pty_task(step, R"(sh -c "sh -ic './warpsieve count 100; true'; true")") == "25\n");
    CHECK(contains(typed("OMPI_COMM_WORLD_SIZE=2 " + kCount), kJoinsTwo));
    CHECK(contains(typed("PMI_SIZE=2 " + kCount), kJoinsTwo));
    CHECK(typed(kLaunch + "-np 3 warpsieve list 10") == "2\n3\n5\n7\n");
  }
}

TEST_CASE("the tasks of srun --pty share a program or a script") {
  const SlurmReplay slurm;
  for (const std::string& command : {kCount, kWrappedCount}) {
    CAPTURE(command);
    CHECK(contains(slurm.pty_task(slurm_step("pmix", 3, 0, 2), command), kJoinsTwo));
    CHECK(contains(slurm.pty_task(slurm_step("none", 3, 0, 2), command), kUnconnected));
  }
}

TEST_CASE("a nested step has its own tasks, whatever it inherits") {
  const SlurmReplay slurm;
  for (const std::string& outer :
       {std::string("SLURM_PTY_PORT=33321 "), "SLURM_PTY_PORT=33321 " + slurm_step("pmix", 4, 0, 3),
        "SLURM_PTY_PORT=33321 " + slurm_step("pmi2", 4, 0, 3), slurm_step("pmix", 14, 1, 2),
        std::string("OMPI_COMM_WORLD_SIZE=1 "), std::string("OMPI_COMM_WORLD_SIZE=3 ")}) {
    for (const std::string& command : {kCount, kWrappedCount}) {
      CAPTURE(outer, command);
      CHECK(contains(slurm.task(outer + slurm_step("pmix", 4, 1, 2), command), kJoinsTwo));
      CHECK(contains(slurm.task(outer + slurm_step("pmi2", 4, 1, 2), command), kJoinsTwo));
      CHECK(contains(slurm.task(outer + slurm_step("none", 4, 1, 2), command), kUnconnected));
      CHECK(slurm.task(outer + slurm_step("none", 4, 1, 1), command) == "25\n");
    }
  }
}

TEST_CASE("a batch script runs alone, even if it was submitted from a step") {
  const SlurmReplay slurm;
  for (const char* mpi : {"pmix", "pmi2", "none"}) {
    CAPTURE(mpi);
    const std::string batch =
        slurm_step(mpi, 12, 0, 3) + "SLURM_PTY_PORT=38791 SLURM_JOB_ID=13 SLURM_GTIDS=0 ";
    CHECK(slurm.task(batch, kCount) == "25\n");
    CHECK(slurm.task(batch + "SLURM_STEP_NUM_NODES=2", "sh ./slurm_script") == "25\n");
  }
}

TEST_CASE("a plain run does not load MPI, nor does a rank that opts out") {
  CHECK_FALSE(contains(run("LD_DEBUG=files warpsieve count 100").err, "libmpi"));
  check_outputs({{"SLURM_NTASKS=3 warpsieve count 100", "25\n"},
                 {"WARPSIEVE_NO_MPI=1 " + kLaunch + "-np 2 warpsieve count 100", "25\n25\n"}});
  const Folder folder;
  check_refusals(
      3,
      {{folder.in("cp $(command -v warpsieve) . && SLURM_STEP_NUM_TASKS=3 ./warpsieve count 100"),
        "3 ranks were launched, but this build has no MPI"}});
}

}  // namespace
}  // namespace warpsieve::test
