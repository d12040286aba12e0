// Numbers of any size, with the built program.
#include <fmt/format.h>

#include <csignal>
#include <thread>

#include "cli/expectations.hpp"
#include "support/folder.hpp"

namespace warpsieve::test {
namespace {

const std::string kGoogolPlus = "1" + std::string(97, '0');
const std::string kMersenne127 = "170141183460469231731687303715884105727";

TEST_CASE("the everyday commands take numbers of any size") {
  check_outputs(
      {{"warpsieve factor 2^64+1 12 2^67-1",
        "18446744073709551617: 274177 67280421310721\n12: 2 2 3\n"
        "147573952589676412927: 193707721 761838257287\n"},
       {"echo '20! 13#+1 2^200' | warpsieve factor -h | cut -d: -f2",
        " 2^18 3^8 5^4 7^2 11 13 17 19\n 59 509\n 2^200\n"},
       {"warpsieve factor -h 2^65535 | cut -d: -f2", " 2^65535\n"},
       {"warpsieve isprime -q 2^521-1 7 2^523-1 '379#+1' '30!-1' 2^65536-1 | cut -f2 | xargs",
        "yes yes no yes yes no\n"},
       {"warpsieve nth 1 --after 1e100 -q", kGoogolPlus + "267\n"},
       {"warpsieve nth 2 --before 1e100+950 -q --double-check", kGoogolPlus + "267\n"},
       {"warpsieve list 1e100 -d 1000 -q", kGoogolPlus + "267\n" + kGoogolPlus + "949\n"},
       {"warpsieve list 1e100 --first 1 -q --engine reference", kGoogolPlus + "267\n"},
       {"warpsieve count 1e100+267 1e100+949 -q --double-check", "2\n"},
       {"warpsieve verify 1e100 -d 1000 -q | tail -1",
        "OK: 2 primes, and no difference in their list\n"}});
}

TEST_CASE("a list and the n-th prime go on past 2^128") {
  const std::string last_digits = " -q | cut -c36- | xargs";
  check_outputs({{"warpsieve list 2^128-200 2^128+100" + last_digits, "1283 1297 1507 1537\n"},
                 {"warpsieve list 2^128-170 --first 2" + last_digits, "1297 1507\n"},
                 {"warpsieve nth 3 --after 2^128-200" + last_digits, "1507\n"},
                 {"warpsieve nth 2 --before 2^128+60" + last_digits, "1297\n"}});
}

TEST_CASE("only a result that rests on a probable prime is labelled") {
  for (const auto& [job, is_probable] : std::vector<std::pair<std::string, bool>>{
           {"factor 2^127-1", true},
           {"factor 3*(2^521-1)", true},
           {"factor 2^128+1", false},
           {"isprime 2^521-1", true},
           {"isprime 2^521+1 7", false},
           {"nth 1 --after 1e100", true},
           {"list --first 3", false},
           {"list 2^64-100 --first 9", false},
           {"list 3317044064679887385961000 --first 99", true}}) {
    CAPTURE(job);
    const Outcome outcome = run("set -f; job='" + job + "'; warpsieve $job --json");
    CHECK(contains(outcome.err, "probable") == is_probable);
    CHECK(contains(outcome.out, is_probable ? R"("probable")" : R"("proved")"));
  }
}

TEST_CASE("lists hold numbers of any size, however they were saved") {
  const Folder folder;
  const std::string digits = run("warpsieve isprime -q 2^2203-1 | cut -f1 | tr -d '\\n'").out;
  REQUIRE(digits.size() == 664);
  std::string wrapped = digits;
  for (std::size_t at = 68; at < wrapped.size(); at += 70) wrapped.insert(at, "\\\n");
  for (const std::string& text :
       {"7\n" + digits + "\n9\n", "[7, " + digits + ", 9]", "p\r\n7\r\n\"" + digits + "\"\r\n9\r\n",
        "1 7\n2 " + digits + "\n3 9\n", R"({"p": [7, )" + digits + R"(, "9"]})",
        "7\n" + wrapped + "\n9\n", "7\n0x7" + std::string(550, 'f') + "\n9\n"}) {
    CAPTURE(text);
    CHECK(run("warpsieve isprime --input " + folder.write("list", text)).out ==
          "7\tyes\n" + digits + "\tyes\n9\tno\n");
  }
  folder.write("list", "n,p\n1,12\n2," + kMersenne127 + "0\n");
  CHECK(run(folder.in("warpsieve factor --input list --column p")).out ==
        fmt::format("12: 2 2 3\n{0}0: 2 5 {0}\n", kMersenne127));
  folder.write("long", "7\n" + std::string(19'730, '9') + "\n");
  check_refusals(2, {{folder.in("warpsieve isprime --input long"), "line 2"},
                     {folder.in("warpsieve factor --input long"), "above the limit of 2^65536-1"},
                     {"echo " + digits + " | warpsieve verify --list -", "limit of 2^128-1"}});
}

TEST_CASE("what cannot go past 2^128 is refused at once") {
  check_refusals(2, {{"warpsieve isprime 2^65536", "above the limit of 2^65536-1"},
                     {"warpsieve isprime '1e9!'", "too large"},
                     {"warpsieve isprime '5!!'", "'!' is unexpected"},
                     {"warpsieve isprime '2.5#'", "not a whole number"},
                     {"warpsieve count 1e40", "more than 2^64 numbers"},
                     {"warpsieve count 1e40 -d 9 --tuplet 2", "2^128-1 for --tuplet"},
                     {"warpsieve count 1e40 -d 9 --every 3", "2^128-1 for --every"},
                     {"warpsieve count 1e40 -d 9 --method combinatorial", "2^128-1 for --method"},
                     {"warpsieve list 1e40 -d 9 --mod 4 --residue 1", "2^128-1 for --mod"},
                     {"warpsieve list 1e40 -d 9 --format u64 -q", "keep to 64 bits"},
                     {"warpsieve nth 1 --after 1e40 --pattern 0,2", "2^128-1 for --pattern"},
                     {"warpsieve nth 1 --after 1e40 --engine gpu", "2^128-1 for the GPU"},
                     {"warpsieve verify 1e40 -d 9 --folds", "2^128-1 for --folds"}});
}

TEST_CASE("a hard number stops on Ctrl-C, after the rows before it, and leaves no file") {
  const Folder folder;
  Process process(folder.in("TMPDIR=. exec warpsieve factor 12 '(2^521-1)*(2^607-1)' >&2"));
  process.await_error("12: 2 2 3\n");
  std::this_thread::sleep_for(std::chrono::milliseconds(300));
  process.send(SIGINT);
  CHECK(process.finish().status == 128 + SIGINT);
  CHECK(run(folder.in("ls -A")).out.empty());
}

TEST_CASE("a checkpoint knows every digit of a big start") {
  const Folder folder;
  const std::string job = "warpsieve count -q --checkpoint c -d 1000 1e100";
  check_outputs({{folder.in(job), "2\n"}, {folder.in(job), "2\n"}});
  check_refusals(2, {{folder.in(job + "+1e50"), "checksum"}});
}

}  // namespace
}  // namespace warpsieve::test
