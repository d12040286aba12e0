// --method and --double-check.
#include <fmt/format.h>

#include "cli/expectations.hpp"
#include "support/folder.hpp"

namespace warpsieve::test {
namespace {

std::string method_of(const std::string& arguments) {
  const std::string json = run("warpsieve " + arguments + " --json").out;
  return json.substr(std::min(json.find("\"method\""), json.size()));
}

TEST_CASE("a wide range is counted by formula, and a narrow one by sieving") {
  for (const char* job : {"count 1e12", "count 1e11 1e12", "nth 1e10", "count 1e12 --every 1e11",
                          "count 9 --method combinatorial", "1e12", "1e10 -n", "sum 1e11",
                          "sum 1e11 --of p^2", "count 1e11 --mod 4", "sum 1e11 --mod 7 --residue 3",
                          "nth 1e9 --mod 10 --residue 9", "count 1e12 --powers 10"})
    CHECK(contains(method_of(job), "\"combinatorial\""));
  for (const char* job :
       {"count 1e18 -d 1e6", "count 1e8 --every 1e3", "nth 1e3 --after 1e15",
        "count 1e9 --method sieve", "count 1e9 --kernel auto", "count 1e9 --tuplet 2",
        "count 1e8 --engine reference", "verify 1e7", "sum 1e12 -d 1e5", "sum 1e8 --of p^3",
        "sum 1e8 --of log", "count 1e8 --mod 103"})
    CHECK(contains(method_of(job), "\"sieve\""));
}

TEST_CASE("both methods print the same, with a double check too") {
  for (const char* job : {"count 0",
                          "count 2",
                          "count 3 360",
                          "count 361",
                          "count 362 1e8",
                          "count 97 97",
                          "count 1e10 -d 1e7",
                          "count 1e8 --every 3e7",
                          "count 100 1e3 --every 50",
                          "count 7 7 --every 7",
                          "count 1e6 --every 1e30",
                          "count 500 1e6 --every 911",
                          "nth 1",
                          "nth 73",
                          "nth 1e5",
                          "nth 3e6",
                          "nth 1e6 --after 1e9",
                          "nth 1e6 --before 1e9",
                          "nth 1 --after 1e9",
                          "nth 78498 --before 1e6",
                          "nth 78497 --before 1e6",
                          "sum 1",
                          "sum 100 --mod 4",
                          "sum 3 1e7",
                          "sum 1e6 --of p^2 --every 3e5 --mod 3",
                          "count 1e7 --mod 2",
                          "count 1e7 --mod 97",
                          "count 1e6 --mod 1",
                          "count 1e7 --mod 10 --residue 5",
                          "sum 1e7 --mod 12 --residue -1",
                          "count 9 1e7 --powers 3",
                          "nth 1e5 --mod 4 --residue 1",
                          "nth 1e4 --mod 7 --residue 3 --before 1e7",
                          "nth 1 --mod 6 --residue 3"}) {
    const std::string sieved = run(fmt::format("warpsieve {} --method sieve", job)).out;
    REQUIRE_FALSE(sieved.empty());
    for (const char* options : {"--method combinatorial", "--method combinatorial --double-check",
                                "--method sieve --double-check"})
      check_outputs({{fmt::format("warpsieve {} {}", job, options), sieved}});
  }
  check_outputs({{"warpsieve count 1e6 --tuplet 2 --double-check", "8169\n"},
                 {"warpsieve count 100 --mod 4 --double-check", "1\t11\n2\t1\n3\t13\n"},
                 {"warpsieve count 1e6 --engine reference --double-check", "78498\n"},
                 {"warpsieve count 1e13; warpsieve nth 1e12", "346065536839\n29996224275833\n"}});
}

TEST_CASE("what a method cannot do is refused with the cause") {
  const std::string formula = " --method combinatorial";
  check_refusals(2,
                 {{"warpsieve count 9 --method fast", "auto, sieve, combinatorial"},
                  {"warpsieve count 1e30+1", "above the limit of 1e30"},
                  {"warpsieve count 1e27+1 --mod 4", "above the limit of 1e27"},
                  {"warpsieve count 1e30 -d 9 --method combinatorial", "above the limit of 1e30"},
                  {"warpsieve count 1e27 --every 1", "take a longer step"},
                  {"warpsieve sum 1e26+1 --of p^2", "above the limit of 1e26"},
                  {"warpsieve sum 1e20 --of p^3", "could pass the limit of 2^256-1"},
                  {"warpsieve sum 9 --of log" + formula, "sums p and p^2, but not log"},
                  {"warpsieve count 9 --mod 103" + formula, "at most 100 classes"},
                  {"warpsieve nth 1e29", "must lie below 1e30"},
                  {"warpsieve nth 1e20 --method sieve", "above 2^64-1, the limit for the sieve"},
                  {"warpsieve verify --known 1e20", "Add --method combinatorial"},
                  {"warpsieve verify 1e20" + formula, "count --double-check"},
                  {"warpsieve nth 78499 --before 1e6" + formula, "only 78498 primes"}});
  for (const char* job : {"count 9 --tuplet 2", "count 9 --kernel mod6", "count 9 --table t",
                          "nth 9 --engine reference"})
    check_refusals(2, {{"warpsieve " + (job + formula), "and --method combinatorial cannot"}});
  CHECK(contains(run("timeout 1 warpsieve count 1e15 --engine cpu --memory 1MiB").err,
                 "--method combinatorial would be much quicker"));
  check_refusals(3, {{"warpsieve count 1e24 --engine cpu --memory 10MiB", "use --memory "},
                     {"warpsieve sum 1e24 --engine cpu --memory 10MiB", "use --memory "},
                     {"warpsieve nth 1e20 --engine cpu --memory 10MiB", "use --memory "}});
}

TEST_CASE("verify checks the formula when it is told to") {
  for (const auto& [job, verdict] :
       Cases{{"1e12 -d 1e6", "OK: 36249 primes, and no difference in the count\n"},
             {"--known 1e12", "OK: 37607912018 primes, and no difference in 195 values\n"},
             {"1e12 -d 1e6 --folds", "no difference in the count, the sums and the residues\n"},
             {"1e12 -d 1e6 --mod 7 --residue 3", "OK: 6039 matches"},
             {"1e11 --sample 2", "no difference in the counts of 2 windows"}}) {
    const Outcome outcome = run("warpsieve verify --method combinatorial " + job);
    CHECK(outcome.status == 0);
    CHECK(contains(outcome.out, "cpu (gourdon)"));
    CHECK(contains(outcome.out, verdict));
  }
}

TEST_CASE("a checkpoint keeps the choices of its first run") {
  const Folder folder;
  const std::string job = "warpsieve count 1e15 --engine cpu --method combinatorial --checkpoint c";
  check_outputs({{folder.in(job + " -t 1 --memory 3MiB"), "29844570422669\n"}});
  const std::string finished = read_file(folder / "c");
  check_outputs({{folder.in(job), "29844570422669\n"}});
  CHECK((read_file(folder / "c") == finished));

  // Rows that the sieve has made are kept, and not worked out again.
  const std::string rows = "warpsieve count 2e9 --every 1e9 --checkpoint rows";
  check_outputs({{folder.in(rows + " --method sieve > first; " + rows + " | cmp - first && " +
                            rows + " --json | grep -c 'nothing left to do'"),
                  "1\n"}});

  run(folder.in(
      "timeout 0.5 warpsieve count 1e20 --memory 30MiB -t 1 --engine cpu --checkpoint wide"));
  check_refusals(2, {{folder.in("warpsieve count 2e20 --checkpoint wide --engine cpu"),
                      "another job: 'count 0 100000000000000000000'\n"}});
}

}  // namespace
}  // namespace warpsieve::test
