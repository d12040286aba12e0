// Files appear whole or not at all, and tables answer from the command line.
#include <fmt/format.h>

#include <array>
#include <csignal>

#include "cli/expectations.hpp"
#include "support/folder.hpp"
#include "support/system.hpp"

namespace warpsieve::test {
namespace {

constexpr std::array kWriters{"warpsieve export ", "warpsieve list "};

TEST_CASE("an existing file is replaced only with --force, and keeps its mode and its links") {
  for (const std::string writer : kWriters) {
    const Folder folder;
    folder.write("old", "old");
    check_refusals(2, {{folder.in(writer + "100 -o old"), "already exists"},
                       {folder.in(writer + "100 -o ."), "is a folder"}});
    check_refusals(3, {{folder.in(writer + "100 -o no/such"), "No such file"}});
    CHECK(read_file(folder / "old") == "old");
    check_outputs({{folder.in(fmt::format(
                        "chmod 600 old && ln -s old link && {0}100 -o link --force && "
                        "{0}100 -o - | cmp - old && stat -c %a old && readlink link && ls -A",
                        writer)),
                    "600\nold\nlink\nold\n"}});
  }
}

TEST_CASE("a failed write, or a file that cannot fit, leaves the old one and nothing else") {
  for (const std::string writer : kWriters) {
    const Folder folder;
    folder.write("old", "old");
    check_refusals(
        3, {{folder.in("ulimit -f 100 && " + writer + "1e8 -o old --force"), "File too large"},
            {folder.in(writer + "1e19 -o old --force"), "needs at least"}});
    check_outputs({{folder.in("ls -A; cat old"), "old\nold"}});
  }
}

TEST_CASE_IF(kOnLinux, "a full device is the machine's fault") {
  check_refusals(3, {{"warpsieve export 1e8 -o /dev/full", "No space left"},
                     {"warpsieve list 1e8 -o /dev/full", "No space left"},
                     {"warpsieve count 5 > /dev/full", "No space left"}});
}

TEST_CASE("a signal leaves the old file alone, and only a kill may leave a hidden one too") {
  for (const std::string writer : kWriters) {
    for (const int signal : {SIGHUP, SIGINT, SIGKILL}) {
      const Folder folder;
      folder.write("old", "old");
      Process process(
          folder.in("exec " + writer + "1e15 -d 2e9 --engine reference -t 1 -o old --force"),
          Process::Errors::kToTerminal);
      process.await_error(" left");
      process.send(signal);
      CHECK(process.finish().status == (signal == SIGKILL ? -SIGKILL : 128 + signal));
      const std::string list = signal == SIGKILL ? "ls" : "ls -A";
      check_outputs({{folder.in(list + "; cat old"), "old\nold"}});
    }
  }
}

TEST_CASE("a pipe or a device is written to, and never replaced") {
  const Folder folder;
  check_outputs(
      {{folder.in("mkfifo pipe && (warpsieve list 5 -o pipe & cat pipe; wait) && test -p pipe"),
        "2\n3\n5\n"},
       {"warpsieve export 1e6 -o /dev/null --force && test -c /dev/null", ""},
       {folder.in("echo 1 > log && warpsieve list 3 -o /dev/stdout >> log && cat log"),
        "1\n2\n3\n"},
       {"warpsieve export 60 --raw -o - | od -An -tx1", " fe df 00\n"}});
}

TEST_CASE("the name of a descriptor writes to that descriptor, and moves its position") {
  const Folder folder;
  for (const char* output :
       {"/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "/dev/stderr 2>&1", "/dev/fd/7 7>&1"}) {
    check_outputs({{folder.in(fmt::format(
                        "(echo 1; warpsieve list 3 -o {}; echo 4) > log && cat log", output)),
                    "1\n2\n3\n4\n"}});
  }
  if (kOnLinux)
    check_outputs({{folder.in("warpsieve list 3 -o /dev/fd/7/new 7< . && cat new"), "2\n3\n"}});
  check_refusals(3, {{"warpsieve list 3 -o /dev/fd/7 7>&-", "cannot open /dev/fd/7"},
                     {folder.in("warpsieve list 3 -o /dev/fd/7 7< log"), "cannot write to"}});
  check_refusals(2, {{"warpsieve count 100 --checkpoint /dev/stdout", "not an ordinary file"}});
}

TEST_CASE("a file never takes the place of a closed standard stream") {
  const Folder folder;
  for (const char* closed : {"2>&-", ">&-", "<&- >&- 2>&-"}) {
    check_outputs({{folder.in(fmt::format("warpsieve export 1e6 -o t --force --time -q {} 2>&- && "
                                          "warpsieve export 1e6 -o - | cmp - t",
                                          closed)),
                    ""}});
  }
  check_refusals(3, {{"warpsieve count 100 >&-", "standard output"}});
}

TEST_CASE("without --format, a list follows its file's extension") {
  const Folder folder;
  for (const char* format : {"npy", "u64"}) {
    check_outputs({{folder.in(fmt::format("warpsieve list 100 -o q.{0} && "
                                          "warpsieve list 100 --format {0} | cmp - q.{0}",
                                          format)),
                    ""}});
  }
  check_outputs({{folder.in("warpsieve list 3 --format text -o t.npy && cat t.npy"), "2\n3\n"}});
}

TEST_CASE("every command answers from a table") {
  const Folder folder;
  check_outputs(
      {{folder.in("warpsieve export 1e8 -o t --layout mod6"), ""},
       {folder.in("warpsieve info t | head -3"),
        "range    0 to 100000000\nprimes   5761455\nlayout   mod6\n"},
       {folder.in("warpsieve count --table t"), "5761455\n"},
       {folder.in("warpsieve count --table t --every 5e7"),
        "50000000\t3001134\n100000000\t5761455\n"},
       {folder.in("warpsieve list 6 --table t"), "2\n3\n5\n"},
       {folder.in("warpsieve nth 1e6 --table t"), "15485863\n"},
       {folder.in("warpsieve isprime 99999989 1 --table t"), "99999989\tyes\n1\tno\n"},
       {folder.in("warpsieve gaps --table t | tail -1"), "220\t47326693\n"},
       {folder.in("warpsieve verify --table t | tail -1 | cut -d, -f1"), "OK: 5761455 primes\n"},
       {folder.in("warpsieve export 77 1e7 --table t -o part && warpsieve export 77 1e7 -o - | cmp "
                  "- part"),
        ""}});
  check_refusals(2, {{folder.in("warpsieve list 1e8+1 --table t"), "covers 0 to 100000000"},
                     {folder.in("warpsieve count --table t --engine cpu"), "together"}});
  check_refusals(1,
                 {{folder.in("head -c 999 t > cut; warpsieve count --table cut"), "is truncated"}});
  check_refusals(3, {{folder.in("warpsieve info none"), "No such file"}});
}

}  // namespace
}  // namespace warpsieve::test
