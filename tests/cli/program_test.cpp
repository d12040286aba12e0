// The built program, as a user runs it.
#include <fmt/format.h>

#include <array>
#include <csignal>

#include "cli/expectations.hpp"
#include "support/system.hpp"

namespace warpsieve::test {
namespace {

TEST_CASE("standard output holds the count and nothing else") {
  check_outputs({{"warpsieve count 1e9", "50847534\n"},
                 {"warpsieve count 1e9 --method sieve", "50847534\n"},
                 {"warpsieve count 0", "0\n"},
                 {"warpsieve count 2 2", "1\n"},
                 {"warpsieve count 10 --dist 9", "4\n"},
                 {"warpsieve count -d 9 10", "4\n"},
                 {"warpsieve count '1 000' --engine reference -t 1", "168\n"},
                 {"warpsieve count 1e6 --engine=cpu --threads 1e9 --memory 1GiB -q", "78498\n"},
                 {"warpsieve count 2^64-59 2^64-1", "1\n"},
                 {"CUDA_VISIBLE_DEVICES= warpsieve count 1e6 --kernel mod6", "78498\n"},
                 {"warpsieve 0 1e8", "5761455\n"},
                 {"warpsieve 100 -c -t2 --no-status", "25\n"}});
}

TEST_CASE("--json has the numbers as strings, and --time goes to standard error") {
  const Outcome outcome = run("warpsieve count 2^64-100 2^64-1 --engine cpu --json --time");
  CHECK(outcome.out.starts_with(
      R"({"start": "18446744073709551516", "stop": "18446744073709551615", )"
      R"("count": "3", "engine": "cpu", "kernel": ")"));
  CHECK(contains(outcome.out, R"("seconds": 0.)"));
  CHECK(outcome.out.ends_with("\"startup_seconds\": 0.000000}\n"));
  CHECK(contains(outcome.err, " s on cpu"));
}

TEST_CASE("a wrong request exits 2 with its cause") {
  check_refusals(2, {{"warpsieve", "no range"},
                     {"warpsieve count", "no range"},
                     {"warpsieve count ''", "empty"},
                     {"warpsieve count -5", "negative"},
                     {"warpsieve sum 2^128", "STOP '2^128' is above the limit"},
                     {"warpsieve count 2^128", "above the limit of 2^128-1"},
                     {"warpsieve count 10 5", "START (10) is above STOP (5)"},
                     {"warpsieve count 1 000 000", "Quote"},
                     {"warpsieve count [1,2]", "not a number"},
                     {"warpsieve count 1 2 -d 3", "not both"},
                     {"warpsieve sum 2^128-2 -d 2", "at most 1"},
                     {"warpsieve count 5 -d", "--dist"},
                     {"warpsieve count 5 --engine fast", "auto, gpu, cpu, reference"},
                     {"warpsieve count 5 --engine cpu --kernel mod6", "GPU kernel"},
                     {"warpsieve count 5 --threads 0", "at least 1"},
                     {"warpsieve count 5 --device one", "--device"},
                     {"warpsieve count 5 --device 0,", "--device '0,'"},
                     {"warpsieve verify 5 --sample 0", "at least 1"},
                     {"warpsieve verify 5 --seed 1", "--sample"},
                     {"warpsieve count 5 --memory lots", "--memory 'lots'"},
                     {"warpsieve count 5 --fast", "--fast"},
                     {"warpsieve cuont 5", "no command 'cuont'"},
                     {"warpsieve --json count 5", "comes first"},
                     {"warpsieve verify --known 5 100", "only a STOP"},
                     {"warpsieve verify --known 1", "no published value"}});
}

TEST_CASE("a failing machine exits 3 with its cause") {
  check_refusals(3, {{"CUDA_VISIBLE_DEVICES= warpsieve count 5 --engine gpu", "no usable GPU: "},
                     {"CUDA_VISIBLE_DEVICES= warpsieve count 1e18 --device all", "no usable GPU: "},
                     {"warpsieve count 1e15 -d 1e9 --engine cpu --memory 1KiB", "use --memory "},
                     {"warpsieve factors 1e6 --memory 1KiB", "use --memory "}});
}

#ifndef __SANITIZE_ADDRESS__  // which reserves terabytes of addresses
TEST_CASE_IF(kOnLinux,
             "jobs keep within their memory cap, and a small address space is no wrong answer") {
  check_outputs(
      {{"ulimit -v 60000; warpsieve factors 1e18 -d 3e5 --memory 16MiB -t 1 | wc -l", "300001\n"},
       {"ulimit -v 60000; warpsieve verify 2^64-1000 2^64-1 --memory 16MiB -t 1 | tail -1 | cut "
        "-d, -f1",
        "OK: 21 primes\n"}});
  for (const char* kib : {"29000", "34000", "50000"}) {
    const Outcome outcome = run(std::string("ulimit -v ") + kib + "; warpsieve count 1e9 -t 8");
    CAPTURE(kib, outcome.err);
    CHECK((outcome.status == 3 || (outcome.status == 0 && outcome.out == "50847534\n")));
  }
}
#endif

TEST_CASE("verify says what it compared with what") {
  for (const auto& [command, part] :
       Cases{{"warpsieve verify 1e7 --engine cpu", "against  reference (plain)\nOK: 664579 primes"},
             {"warpsieve verify 1e5 --engine reference",
              "against  GMP (Baillie-PSW)\nOK: 9592 primes"},
             {"warpsieve verify 1e6 --folds", "the count and 29 other answers\n"},
             {"warpsieve verify --known 1e7", "(OEIS A006880, OEIS A007053)\nOK: 664579 primes"},
             {"warpsieve verify 1e9 --sample 2 --seed 3", "the counts of 2 windows (seed 3)\n"},
             {"warpsieve verify 9 --sample 99 --json",
              R"("sample": "10", "seed": "0", "count": "4")"},
             {"warpsieve verify 100 --json",
              R"({"ok": true, "start": "0", "stop": "100", "count": "25")"}}) {
    CAPTURE(command);
    const Outcome outcome = run(command);
    CHECK(outcome.status == 0);
    CHECK(contains(outcome.out, part));
  }
}

TEST_CASE("info works without a GPU, and shows the threads that a job would get") {
  const Outcome outcome = run("CUDA_VISIBLE_DEVICES= OMP_NUM_THREADS=1 warpsieve info");
  CHECK(outcome.status == 0);
  CHECK(contains(outcome.out, "gpu        unusable: "));
  CHECK(contains(outcome.out, "threads: 1\n"));
}

TEST_CASE_IF(!kIsPosixBuild, "a job gets no more threads than the affinity mask has processors") {
  CHECK(contains(run("taskset -c $(cut -d' ' -f39 /proc/self/stat) warpsieve info --json").out,
                 R"("threads": 1,)"));
}

TEST_CASE("info gives the limits that the commands keep to") {
  const std::string text = run("CUDA_VISIBLE_DEVICES= warpsieve info").out;
  const std::string json = run("CUDA_VISIBLE_DEVICES= warpsieve info --json").out;
  for (const auto& [key, limit, command] : std::vector<std::array<std::string, 3>>{
           {"max_stop", "340282366920938463463374607431768211455", "sum"},
           {"max_stop_64_bit", "18446744073709551615", "factors"},
           {"max_stop_combinatorial", "1000000000000000000000000000000", "count"}}) {
    CHECK(contains(text, fmt::format(" up to {}\n", limit)));
    CHECK(contains(json, fmt::format(R"("{}": "{}")", key, limit)));
    check_refusals(2, {{fmt::format("warpsieve {} {}+1", command, limit), "above the limit"}});
  }
  CHECK((contains(text, "up to 65536 bits") && contains(json, R"("max_bits": 65536)")));
}

TEST_CASE("every help page has an example") {
  for (const std::string command : {"", "count", "list", "nth", "sum", "gaps", "factor", "factors",
                                    "isprime", "export", "verify", "info"}) {
    const Outcome outcome = run("warpsieve " + command + " --help");
    CHECK(outcome.status == 0);
    CHECK(contains(outcome.out, "Example:\n  warpsieve " + command));
  }
}

TEST_CASE("a long job shows progress on a terminal, and a signal ends it with no result") {
  for (const int signal : {SIGINT, SIGTERM}) {
    Process process("exec warpsieve count 1e16 --method sieve", Process::Errors::kToTerminal);
    process.await_error(" left");
    process.send(signal);
    const Outcome outcome = process.finish();
    CHECK(outcome.status == 128 + signal);
    CHECK(outcome.out.empty());
    CHECK(contains(outcome.err, "numbers/s"));
    CHECK(contains(outcome.err, "\r\x1b[Kwarpsieve: interrupted"));
  }
}

TEST_CASE("a SIGINT that the parent ignores stays ignored") {
  Process process("trap '' INT; exec warpsieve sum 1e16 --method sieve",
                  Process::Errors::kToTerminal);
  process.await_error(" left");
  process.send(SIGINT);
  process.send(SIGTERM);
  CHECK(process.finish().status == 128 + SIGTERM);
}

TEST_CASE("a pipe, or --quiet, gets no progress") {
  const std::string command = "timeout -s KILL 1.5 warpsieve count 1e16 --method sieve";
  CHECK_FALSE(contains(run(command).err, "%"));
  CHECK_FALSE(contains(Process(command + " -q", Process::Errors::kToTerminal).finish().err, "%"));
}

TEST_CASE("a closed pipe ends the program in silence") {
  const Outcome outcome = run(
      "trap '' PIPE; { while echo; do :; done 2>/dev/null; warpsieve 100; echo $? >&2; } | true");
  CHECK(outcome.err == "141\n");
}

}  // namespace
}  // namespace warpsieve::test
