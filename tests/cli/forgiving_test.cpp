// What a new user types, and what a user of primesieve or GNU factor expects.
#include <fmt/format.h>

#include <csignal>
#include <thread>

#include "cli/expectations.hpp"
#include "support/folder.hpp"

namespace warpsieve::test {
namespace {

TEST_CASE("help works as a command, and a misspelt name gets a suggestion") {
  check_outputs({{"warpsieve help", run("warpsieve --help").out},
                 {"warpsieve help count", run("warpsieve count --help").out},
                 {"warpsieve help nth | grep -c 'nth .OPTIONS. N$'", "1\n"},
                 {"warpsieve help | grep -c '^  factor  '", "1\n"}});
  check_refusals(2, {{"warpsieve cuont 5", "Did you mean 'count'?"},
                     {"warpsieve help gap", "Did you mean 'gaps'?"},
                     {"warpsieve Factorize 12", "no command 'Factorize'"},
                     {"warpsieve is-prime 7", "Did you mean 'isprime'?"},
                     {"warpsieve count 5 --tuplets=2", "Did you mean '--tuplet'?"},
                     {"warpsieve gaps 5 --hist", "Did you mean '--histogram'?"},
                     {"warpsieve count 99 --tuplet 0,4", "use --pattern '0,4'"}});
  CHECK_FALSE(contains(run("warpsieve xylophone").err, "Did you mean"));
  check_outputs({{"warpsieve count 100 --tuplet 1", "25\n"}});
}

TEST_CASE("factor prints what GNU factor prints") {
  const std::string numbers =
      "(seq 0 3000; seq 3996000 4004100; seq 18446744073709551000 18446744073709551615; "
      "echo 18446744030316425227 18446744030316425281 9223253290108583207 3215031751)";
  check_outputs(
      {{numbers + " | warpsieve factor", run(numbers + " | factor").out},
       {"warpsieve factor 600851475143 2^4", "600851475143: 71 839 1471 6857\n16: 2 2 2 2\n"},
       {"printf ' 12\\r\\n\\t1' | warpsieve factor --exponents", "12: 2^2 3\n1:\n"},
       {"warpsieve factor 1 12 --json | cut -d, -f1-6",
        R"({"numbers": [{"number": "1", "factors": []}, )"
        R"({"number": "12", "factors": ["2", "2", "3"]}])"
        "\n"},
       {"warpsieve factor < /dev/null", ""}});
  const Outcome outcome = run("warpsieve factor 6 x 2^64 7");
  CHECK((outcome.status == 2 && outcome.out == "6: 2 3\n7: 7\n"));
  CHECK((contains(outcome.err, "'x' is not a number") && contains(outcome.err, "above the limit")));
}

TEST_CASE("factors points to factor, but only on a terminal") {
  const auto note = [](const char* command) {
    return Process(command, Process::Errors::kToTerminal).finish().err;
  };
  CHECK(contains(note("warpsieve factors 12"), "run 'warpsieve factor 12'"));
  CHECK(note("warpsieve factors 0 12").empty());
  CHECK(run("warpsieve factors 12").err.empty());
}

TEST_CASE("a long job says so once, and one with no answer ends at once") {
  Process quiet("exec warpsieve sum 1e15 --engine cpu -t 1 -q");
  Process job("exec warpsieve sum 1e15 --engine cpu -t 1");
  job.await_error("this job will take about ");
  std::this_thread::sleep_for(std::chrono::milliseconds(300));
  for (Process* process : {&quiet, &job}) process->send(SIGKILL);
  CHECK(std::ranges::count(job.finish().err, '\n') == 1);
  CHECK(quiet.finish().err.empty());
  check_refusals(2, {{"timeout 20 warpsieve nth 4.3e17 --before 2^64-1",
                      "fewer than 430000000000000000 primes"},
                     {"timeout 20 warpsieve nth 2.5e16 --before 1e18", "fewer than"},
                     {"warpsieve nth 1 --before 2", "there are no primes before 2"}});
  check_outputs({{"timeout 20 warpsieve gaps 1e18 --min 2e18", ""}});
}

TEST_CASE("--header names the columns, even of an empty table") {
  check_outputs({{"warpsieve count 10 --header", "count\n4\n"},
                 {"warpsieve count 10 --every 10 --header", "x\tcount\n10\t4\n"},
                 {"warpsieve count 2 --mod 3 --header", "residue\tcount\n2\t1\n"},
                 {"warpsieve gaps 3 --histogram --header", "gap\tcount\tfirst_prime\n1\t1\t2\n"},
                 {"warpsieve gaps 2 --header", "gap\tfirst_prime\n"},
                 {"warpsieve list 3 --header", "prime\n2\n3\n"},
                 {"warpsieve list 5 --tuplet 2 --header", "tuplet\n(3, 5)\n"},
                 {"warpsieve isprime 9 --header", "number\tprime\n9\tno\n"},
                 {"warpsieve nth 3 --header; warpsieve sum 3 --header", "prime\n5\nsum\n5\n"}});
  check_refusals(2, {{"warpsieve gaps 9 --header --json", "cannot be used together"},
                     {"warpsieve list 9 --header --format u64", "--header is for text"}});
}

TEST_CASE("gaps -o writes a whole file, and a finished checkpoint accepts it again") {
  const Folder folder;
  const std::string job = "warpsieve gaps 100 --min 8 -o g.tsv --header --checkpoint c";
  check_outputs({{folder.in(job + " && " + job + " && cat g.tsv"), "gap\tfirst_prime\n8\t89\n"},
                 {folder.in("warpsieve gaps 3 -o g.tsv --force --json | cut -d, -f1,2; cat g.tsv"),
                  "{\"start\": \"0\", \"stop\": \"3\"\n1\t2\n"}});
  check_refusals(2, {{folder.in("warpsieve gaps 100 -o g.tsv"), "--force"}});
}

TEST_CASE("the bare form takes what primesieve 12 takes") {
  check_outputs({{"warpsieve '1<<20'", "82025\n"},
                 {"warpsieve 1000%7", "3\n"},
                 {"warpsieve 1e3/3 -s 32 -t 0", "67\n"},
                 {"warpsieve 100 -d 10 -d 200 -t2 -t3 -q -q", "4\n"},
                 {"warpsieve 20 10 -c12", "Primes: 0\nTwin primes: 0\n"},
                 {"warpsieve 20 10 -p", ""},
                 {"warpsieve 5 -p -p2", "2\n3\n5\n"},
                 {"warpsieve 7/2 -n", "5\n"},
                 {"warpsieve 0 7 -n", "7\n"}});
  check_refusals(2, {{"warpsieve count 1e3/3", "remainder"}, {"warpsieve 5 x", "STOP 'x'"}});
}

}  // namespace
}  // namespace warpsieve::test
