// `verify --list` with a selection.
#include <fmt/format.h>

#include "cli/expectations.hpp"
#include "support/folder.hpp"

namespace warpsieve::test {
namespace {

std::string audit_of(const std::string& list, const std::string& arguments) {
  return fmt::format("echo '{}' | warpsieve verify --list - {}", list, arguments);
}

TEST_CASE("what list writes for a selection passes its audit, in every format") {
  for (const auto& [selection, count] : Cases{{"--tuplet 2", "1224"},
                                              {"--tuplet 3", "507"},
                                              {"--pattern n,2n+1", "1171"},
                                              {"--pattern n+1", "9592"},
                                              {"--mod 4 --residue 1", "4783"}}) {
    for (const char* format : {"text", "u64", "npy"}) {
      check_outputs({{fmt::format("warpsieve list 1e5 {0} --format {1} | "
                                  "warpsieve verify --list - {0} | tail -1",
                                  selection, format),
                      fmt::format("OK: each of the {} matches is listed once\n", count)}});
    }
  }
}

TEST_CASE("an audit says how it read a list, and what is wrong with it") {
  for (const auto& [command, report] : Cases{
           {audit_of("(3, 5) (5, 7) (11, 15) (17, 19) (29, 31)", "--tuplet 2"),
            "read as    members\nno match   1: 15\nmissing    1: 11\n"},
           {audit_of("(5, 7) (11, 13) (17, 19) 29", "--tuplet 2"), "members\nno match   1: 29\n"},
           {audit_of("5 7 13 17", "--mod 4 --residue 1"), "read as    n\nno match   1: 7\n"},
           {audit_of("3 5", "10 --tuplet 2 --entries members"), "members\nmissing    1: 5\n"},
           {audit_of("3 4 5 11", "12 --tuplet 2"), "unchecked  1, which lie outside the range\n"},
           {audit_of("18446744073709551618", "--pattern 0,1 --entries n"), "MISMATCH: 1 no match"},
           {audit_of("3 5 17", "--tuplet 2 --json"), R"("read_as": "n")"}}) {
    CAPTURE(command);
    const Outcome outcome = run(command);
    CHECK(outcome.status == 1);
    CHECK(contains(outcome.out, report));
  }
}

TEST_CASE("a list that could be right as n and as members is refused, unless it is told") {
  check_refusals(2, {{audit_of("3 5", "--tuplet 2"), "--entries n or --entries members"},
                     {audit_of("17 23 31 37", "--pattern 0,6"), "--entries n or"},
                     {audit_of("3 7", "--tuplet 2 --entries members"), "no row of the list"}});
  check_outputs({{audit_of("3 5", "--tuplet 2 --entries n | tail -1"),
                  "OK: each of the 2 matches is listed once\n"},
                 {audit_of("3 5", "--tuplet 2 --entries members | tail -1"),
                  "OK: each of the 1 matches is listed once\n"}});
}

TEST_CASE("an audit's checkpoint belongs to its list and its selection") {
  const Folder folder;
  const std::string rest = "20 --checkpoint c ";
  check_outputs({{folder.in(audit_of("3 5 11 17", rest + "--tuplet 2 | tail -1")),
                  "OK: each of the 4 matches is listed once\n"}});
  check_refusals(2, {{folder.in(audit_of("3 5 11 17", rest)), "another job"},
                     {folder.in(audit_of("3 5 11", rest + "--tuplet 2")), "another job"}});
}

}  // namespace
}  // namespace warpsieve::test
