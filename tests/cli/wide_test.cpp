// The program past 2^64, and its options for gaps.
#include "cli/expectations.hpp"
#include "support/folder.hpp"
#include "support/system.hpp"

namespace warpsieve::test {
namespace {

TEST_CASE("each question is answered past 2^64") {
  check_outputs({
      {"warpsieve list 2^64-60 2^64+40 --header",
       "prime\n18446744073709551557\n18446744073709551629\n18446744073709551653\n"},
      {"warpsieve count 2^64-60 2^64+40 --double-check", "3\n"},
      {"warpsieve count 2^64-60 2^64+40 --engine reference --mod 3", "2\t3\n"},
      {"warpsieve count 2^64 -d 100 --every 50",
       "18446744073709551650\t1\n18446744073709551700\t4\n18446744073709551716\t5\n"},
      {"warpsieve sum 2^128-200 2^128-1 -q", "680564733841876926926749214863536422580\n"},
      {"warpsieve nth 1 --after 2^64-59", "18446744073709551629\n"},
      {"warpsieve nth 1 --before 2^128-1 -q", "340282366920938463463374607431768211297\n"},
      {"echo 18446744073709551629 318665857834031151167461 | warpsieve isprime --input - | cut -f2",
       "yes\nno\n"},
      {"warpsieve gaps 2^64-60 2^64+40 --histogram",
       "24\t1\t18446744073709551629\n72\t1\t18446744073709551557\n"},
      {"warpsieve gaps 2^64-100 2^64+100 --min 80 --mod 4 --residue 3 | wc -l", "0\n"},
      {"warpsieve list 2^128-1 --pattern 0,2,4", "(3, 5, 7)\n"},
      {"warpsieve list 2^127 -d 99 --pattern 0,2,4 --header", "tuplet\n"},
      {"warpsieve verify 1e20 -d 1e4 | tail -1 | cut -c-3", "OK:\n"},
      {"warpsieve verify 2^64-1e5 2^64+1e5 --folds | tail -1 | cut -c-3", "OK:\n"},
      {"warpsieve verify 2^96-2e4 2^96+2e4 --folds -q | tail -1 | cut -c-3", "OK:\n"},
      {"warpsieve verify 2^128-2e4 2^128-1 --folds -q | tail -1 | cut -c-3", "OK:\n"},
      {"warpsieve verify 2^64 2^80 --sample 1 | tail -1 | cut -c-3", "OK:\n"},
      {"warpsieve list 2^64-100 2^64+100 | warpsieve verify --list - | tail -1",
       "OK: each of the 8 primes is listed once\n"},
      {"echo 5 18446744073709551557 18446744073709551617 18446744073709551653 "
       "18446744073709551653 36893488147419103232 | tr ' ' '\\n' | "
       "warpsieve verify 2^64-60 2^64+40 --list - | tail -5",
       "unchecked  2, which lie outside the range\nnot prime  1: 18446744073709551617\n"
       "missing    1: 18446744073709551629\nrepeated   1: 18446744073709551653\n"
       "MISMATCH: 1 not prime, 1 missing, 1 repeated\n"},
  });
}

TEST_CASE("only a member that would pass 2^128 bounds a pattern") {
  check_outputs({
      {"warpsieve list 170 --pattern '2^100n+1' -q", "209162349037657851246956028887041\n"},
      {"warpsieve nth 1 --pattern 'n,2^100n+1' -q | cut -d, -f1", "(193\n"},
      {"warpsieve nth 1 --pattern 'n+2^100' -q", "1267650600228229401496703205653\n"},
      {"warpsieve nth 2 --pattern 'n-2^100' -q", "3\n"},
      {"warpsieve list 2^127-100 2^127+100 --pattern 2n-1001 -q | wc -l", "1\n"},
      {"warpsieve verify 2^127-100 2^127+100 --pattern 2n-1001 -q | tail -1 | cut -c-5", "OK: 1\n"},
      {"warpsieve gaps 2^128-1 2^128-1 --by-first -q", ""},
      {"warpsieve gaps 2^128-100 2^128-1 --by-first --mod 4 --residue 1 -q", ""},
  });
  check_refusals(2, {{"warpsieve list 2^28 --pattern '2^100n+1'", "allows n up to 268435455"},
                     {"warpsieve list 2^127+501 -d 1 --pattern 2n-1001", "above the limit"}});
}

std::string within_mib([[maybe_unused]] int mib, const std::string& command) {
#ifdef __SANITIZE_ADDRESS__  // which reserves terabytes of addresses
  return command;
#else
  return kOnLinux ? "ulimit -d " + std::to_string(1024 * mib) + "; " + command : command;
#endif
}

TEST_CASE("a pattern whose matches begin far along needs little memory") {
  check_outputs(
      {{within_mib(400, "warpsieve nth 1 --pattern n-1e13 --engine cpu"), "2\n"},
       {within_mib(400, "warpsieve nth 1e5 --pattern n-1e30 --engine cpu"), "1299709\n"}});
}

TEST_CASE("the oracle for a narrow range far out is GMP, which needs no sieving primes") {
  check_outputs(
      {{"warpsieve verify 1e18 -d 1e3 | grep -c 'against.*GMP'", "1\n"},
       {"warpsieve verify 1e12 -d 1e6 | grep -c 'against.*reference'", "1\n"},
       {within_mib(200, "warpsieve count 1e19 -d 1e3 --double-check"), "28\n"},
       {within_mib(200, "warpsieve count 1e19 -d 1e3 --double-check --tuplet 2"), "1\n"}});
}

TEST_CASE("primes that are only probable are labelled") {
  const Outcome probable = run("warpsieve nth 1 --after 1e30 --json");
  CHECK(contains(probable.out, R"("prime": "1000000000000000000000000000057")"));
  CHECK(contains(probable.out, R"("primality": "probable")"));
  CHECK(contains(probable.err, "are probable"));
  CHECK(std::ranges::count(probable.err, '\n') == 1);

  const Outcome proved = run("warpsieve count 3e24 -d 1000 --json");
  CHECK(contains(proved.out, R"("primality": "proved")"));
  CHECK(proved.err.empty());
}

TEST_CASE("what keeps to 64 bits says so") {
  check_refusals(2,
                 {{"warpsieve list 2^64 -d 99 --format u64", "keep to 64 bits"},
                  {"warpsieve list 2^63 -d 99 --pattern n,2n+1 --format npy", "keep to 64 bits"},
                  {"warpsieve factors 2^64 -d 9", "limit of 2^64-1"},
                  {"warpsieve export 2^64 -d 9 -o /dev/null", "limit of 2^64-1"},
                  {"warpsieve count 1e20 -d 9 --kernel mod6", "--kernel"},
                  {"warpsieve gaps 2^128-200 2^128-1 --by-first", "limit of 2^128-1"},
                  {"warpsieve nth 1 --after 2^128-159 --mod 4 --residue 3", "no matches after"}});
}

TEST_CASE("gaps have merits, and neighbouring ranges join up by their first primes") {
  check_outputs(
      {{"warpsieve gaps 100 --min 8 --merit", "8\t89\t1.7823\n"},
       {"warpsieve gaps 3e7 --min-merit 12 --header",
        "gap\tfirst_prime\tmerit\n210\t20831323\t12.4615\n"},
       {"warpsieve gaps 90 --min 8 --by-first; warpsieve gaps 91 113 --min 8 --by-first",
        "8\t89\n14\t113\n"},
       {"warpsieve gaps 50 --min 20 --by-first --mod 10 --residue 7", "20\t17\n20\t47\n"}});
  check_refusals(2, {{"warpsieve gaps 100 --min-merit high", "such as 25"},
                     {"warpsieve gaps 100 --min-merit 3 --histogram", "--min-merit"}});
}

TEST_CASE("a finished checkpoint of several windows gives the same rows again") {
  for (const std::string job : {"gaps 2^64-2e5 2^64+2e5", "gaps 2^64-2e5 2^64+2e5 --min 200",
                                "gaps 2^64-1e4 2^64+1e4 --min 400 --mod 10 --residue 3",
                                "count 2^64-1e4 2^64+1e4 --every 10 --tuplet 2",
                                "sum 2^64-1e4 2^64+1e4", "sum 2^64-1e4 2^64+1e4 --of log --every 7",
                                "verify 2^64-1e4 2^64+1e4 --folds", "nth 300 --after 2^64-1e4"}) {
    CAPTURE(job);
    const Folder folder;
    const std::string plain = run("warpsieve " + job).out;
    REQUIRE(!plain.empty());
    const std::string saved = "warpsieve " + job + " --checkpoint " + (folder / "job.wsc");
    check_outputs({{saved, plain}, {saved, plain}});
  }
}

}  // namespace
}  // namespace warpsieve::test
