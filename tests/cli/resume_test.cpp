// Checkpoints, with the built program and real signals.
#include <fmt/format.h>

#include <csignal>
#include <random>
#include <thread>

#include "cli/expectations.hpp"
#include "platform/files/checksum.hpp"
#include "platform/serialization.hpp"
#include "platform/stopwatch.hpp"
#include "schedule/checkpoints/record.hpp"
#include "support/folder.hpp"

namespace warpsieve::test {
namespace {

namespace fs = std::filesystem;

bool is_under_way(const std::string& checkpoint) {
  if (!fs::exists(checkpoint)) return false;
  const auto record = checkpoints::decode(files::bytes_of(read_file(checkpoint)), checkpoint);
  return !record.phases.empty() && record.phases.back().next > record.range.start &&
         record.is_done == 0;
}

// All that a job prints and writes, but for the lines that name its engines, and for the
// number of answers that were checked, which grows from release to release.
std::string result_of(const Folder& folder, const std::string& command) {
  const Outcome outcome =
      run(folder.in(command + " | sed -E '/^(engine|against) /d; s/[0-9]+ other/other/'"));
  return outcome.err + outcome.out + read_file(folder / "out");
}

TEST_CASE("jobs that are killed at 100 random moments end as if they never were") {
  const std::array<std::string, 12> jobs{"count 3e8",
                                         "nth 1e7",
                                         "factors 1e6 -o out",
                                         "count 3e8 --tuplet 2",
                                         "count 3e8 --every 1e5",
                                         "sum 3e8",
                                         "gaps 2e8 --histogram",
                                         "gaps 2e8 --min 100",
                                         "verify 4e6",
                                         "export 3e8 -o out",
                                         "list 1e8 -o out --format npy",
                                         "list 3e8 -o out --tuplet 3"};
  std::mt19937_64 random(9);
  u32 kills = 0;
  u32 kills_under_way = 0;
  for (u32 round = 0; kills < 100; ++round) {
    const std::string job = "warpsieve " + jobs[round % jobs.size()];
    CAPTURE(job);
    const Folder unbroken;
    const Stopwatch stopwatch;
    const std::string expected = result_of(unbroken, job + " --engine reference -t 1");
    REQUIRE_FALSE(expected.starts_with("warpsieve: "));
    std::uniform_real_distribution<double> moment(0, stopwatch.seconds() / 3);

    const Folder folder;
    for (u32 leg = 0; leg < 10; ++leg) {
      Process process(folder.in(fmt::format(
          "exec {} --checkpoint c --engine reference -t {} > /dev/null", job, 1 + leg % 2)));
      std::this_thread::sleep_for(std::chrono::duration<double>(moment(random)));
      process.send(SIGKILL);
      const Outcome outcome = process.finish();
      if (outcome.status == 0) break;
      CAPTURE(outcome.err);
      REQUIRE(outcome.status == -SIGKILL);
      ++kills;
      kills_under_way += is_under_way(folder / "c") ? 1 : 0;
      if (fs::exists(folder / "out")) REQUIRE((read_file(folder / "out") == expected));
    }
    REQUIRE((result_of(folder, job + " --checkpoint c --engine cpu") == expected));
    CHECK_FALSE(contains(run(folder.in("ls")).out, "partial"));
  }
  CHECK(kills_under_way > 10);
}

TEST_CASE("a signal saves the checkpoint, which no second process may use") {
  for (const int signal : {SIGINT, SIGTERM}) {
    const Folder folder;
    const std::string job = "warpsieve sum 1e14 --engine reference --checkpoint c";
    Process process(folder.in("exec " + job), Process::Errors::kToTerminal);
    process.await_error(" left");
    check_refusals(2, {{folder.in(job), "c is in use"}});
    while (!is_under_way(folder / "c")) std::this_thread::sleep_for(std::chrono::milliseconds(10));
    process.send(signal);
    const Outcome outcome = process.finish();
    CHECK(outcome.status == 128 + signal);
    CHECK(outcome.out.empty());
    CHECK(contains(outcome.err, "Run the same command to resume from c."));
    CHECK(is_under_way(folder / "c"));
  }
}

TEST_CASE("a checkpoint that cannot serve is refused with the right status") {
  const Folder folder;
  folder.write("notes", "my notes");
  check_outputs({{folder.in("warpsieve count 100 --checkpoint c"), "25\n"},
                 {folder.in("warpsieve export 99 -o t && warpsieve export 99 -o u --layout odd && "
                            "warpsieve verify --table t --checkpoint v | tail -1 | cut -c-2"),
                  "OK\n"}});
  std::string newer = read_file(folder / "c");
  newer.resize(newer.size() - 8);
  ++newer[8];
  const u64 checksum = files::checksum_of(files::bytes_of(newer));
  folder.write("newer", newer += files::text_in(files::bytes_of(&checksum, 1)));

  check_refusals(
      1, {{folder.in("warpsieve count 100 --checkpoint notes"), "not a warpsieve checkpoint"},
          {folder.in("warpsieve count 100 --checkpoint newer"), "format version 4"},
          {folder.in("head -c 50 c > cut; warpsieve count 100 --checkpoint cut"), "damaged"}});
  check_refusals(
      2, {{folder.in("warpsieve sum 100 --checkpoint c"), "another job: 'count' from 0 to 100"},
          {folder.in("warpsieve verify --table u --checkpoint v"), "another job"},
          {folder.in("warpsieve list 100 --checkpoint new"), "give -o FILE"},
          {folder.in("warpsieve export 100 -o - --checkpoint new"), "give -o FILE"},
          {folder.in("warpsieve export 100 -o new --checkpoint ./new"), "the same file"},
          {folder.in("warpsieve export 100 -o notes --checkpoint new"), "already exists"},
          {folder.in("warpsieve count 100 --checkpoint /dev/null"), "not an ordinary file"},
          {folder.in("warpsieve verify --known --checkpoint new"), "a STOP"}});
  check_refusals(3, {{folder.in("warpsieve count 100 --checkpoint no/such"), "No such file"}});
  check_outputs({{folder.in("ls -A; cat notes"), "c\ncut\nnewer\nnotes\nt\nu\nv\nmy notes"}});
}

TEST_CASE("a finished job is answered again, but not from files that have changed") {
  const Folder folder;
  const std::string plot = "warpsieve gaps 1e3 --histogram --plot p.svg --checkpoint p | tail -1";
  const std::string verify = "warpsieve verify --table t --checkpoint v";
  check_outputs(
      {{folder.in(plot), "20\t1\t887\n"},
       {folder.in(plot), "20\t1\t887\n"},
       {folder.in("warpsieve export 1e6 -o t && " + verify + " | tail -1 | cut -c-2"), "OK\n"}});
  std::string table = read_file(folder / "t");
  table.at(5000) ^= 1;
  folder.write("t", table);
  check_refusals(1, {{folder.in(verify), "is altered"}});
}

TEST_CASE("any finished count can be continued, however it was counted") {
  const Folder folder;
  check_outputs({{folder.in("warpsieve count 1 --method combinatorial --checkpoint c"), "0\n"},
                 {folder.in("warpsieve count 100 --checkpoint c"), "25\n"},
                 {folder.in("warpsieve count 1 --checkpoint c"), "0\n"},
                 {folder.in("warpsieve count 1000 --checkpoint c"), "168\n"}});
}

TEST_CASE("a chunk that takes long is saved while it is under way") {
  const Folder folder;
  const std::string job = "warpsieve count 1e17 --tuplet 12 --engine cpu --checkpoint c";
  const auto saved_segments = [&]() -> u64 {
    if (!fs::exists(folder / "c")) return 0;
    const auto record = checkpoints::decode(files::bytes_of(read_file(folder / "c")), "c");
    if (record.bookmarks.empty()) return 0;
    const Bookmarks& marks = record.bookmarks.front().marks;
    return serialization::unpack<u64>(std::span(marks.begin()->second).first(sizeof(u64)));
  };
  Process process(folder.in("exec " + job));
  while (saved_segments() == 0) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  process.send(SIGTERM);
  CHECK(process.finish().status == 128 + SIGTERM);
  CHECK(saved_segments() > 0);
}

TEST_CASE("running rows resume by any method, on any engine, and with a double check") {
  const std::string job = "warpsieve count 3e9 --every 1e6 -q";
  const Folder folder;
  const std::string expected = run(job).out;
  Process process(folder.in("exec " + job + " --checkpoint c --engine reference -t 1 > /dev/null"));
  while (!is_under_way(folder / "c")) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  process.send(SIGTERM);
  process.finish();
  for (const char* const how : {"--double-check", "--method sieve", "--method combinatorial"}) {
    const Folder copy;
    fs::copy(folder / "", copy / "");
    check_outputs({{copy.in(fmt::format("{} --checkpoint c {}", job, how)), expected}});
  }
}

TEST_CASE("rows that a checkpoint does not know are left alone") {
  const Folder folder;
  folder.write("c.rows", "the work of another job");
  for (int attempt = 0; attempt < 2; ++attempt)
    check_refusals(2, {{folder.in("warpsieve gaps 1e3 --min 2 --checkpoint c"), "does not know"}});
  CHECK(read_file(folder / "c.rows") == "the work of another job");
}

TEST_CASE("an output of format 1 is worked out again, as its checksum covered only its end") {
  for (const auto& [name, arguments] : Cases{{"twins", "list --tuplet 2"},
                                             {"npy", "list --format npy"},
                                             {"raw", "export --raw --layout odd"}}) {
    const Folder folder;
    fs::copy(WARPSIEVE_TEST_DATA "/checkpoints-1", folder / "");
    const std::string job = "warpsieve " + arguments + " 11999995000 12000005000 -o ";
    check_outputs(
        {{folder.in(fmt::format("printf xx | dd of=$(ls {1}.*.partial) conv=notrunc status=none && "
                                "{0}{1} --checkpoint {1}.wsc && {0}fresh && cmp {1} fresh",
                                job, name)),
          ""}});
  }
}

// Returns how many there were.
u32 resume_stored_checkpoints(const std::string& stored) {
  std::istringstream lines(read_file(stored + "/commands.txt"));
  u32 resumed = 0;
  for (std::string name, arguments; lines >> name && std::getline(lines, arguments); ++resumed) {
    CAPTURE(name);
    const Folder fresh;
    const Folder folder;
    fs::copy(stored, folder / "");
    // The migration starts the outputs of format 1 again.
    REQUIRE((is_under_way(folder / (name + ".wsc")) ||
             (stored.ends_with('1') && arguments.find(" -o ") != std::string::npos)));
    const std::string job = "warpsieve" + arguments;
    CHECK(result_of(folder, fmt::format("{} --checkpoint {}.wsc", job, name)) ==
          result_of(fresh, job));
    CHECK((read_file(folder / name) == read_file(fresh / name)));
  }
  return resumed;
}

TEST_CASE("the checkpoints of every format version resume") {
  CHECK(resume_stored_checkpoints(WARPSIEVE_TEST_DATA "/checkpoints-1") == 18);
  CHECK(resume_stored_checkpoints(WARPSIEVE_TEST_DATA "/checkpoints-2") == 33);
  CHECK(resume_stored_checkpoints(WARPSIEVE_TEST_DATA "/checkpoints-3") == 3);
}

}  // namespace
}  // namespace warpsieve::test
