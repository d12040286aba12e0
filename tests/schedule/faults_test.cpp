// Each fault ends in the right answer, or in an error of the right kind.
#include <numeric>
#include <random>

#include "platform/files/output_file.hpp"
#include "schedule/failure.hpp"
#include "support/catch.hpp"
#include "support/engines.hpp"
#include "support/faulty_disk.hpp"
#include "support/folder.hpp"
#include "support/long_questions.hpp"
#include "support/system.hpp"
#include "verify/checks.hpp"

namespace warpsieve::test {
namespace {

constexpr Range kRange{0, 47'999};

template <class Action>
Failure failure_of(Action action) {
  try {
    action();
  } catch (...) {
    return Failure::of(std::current_exception());
  }
  FAIL("nothing was thrown");
  return {};
}

TEST_CASE("a lost chunk, a repeated one, a failed launch and no memory each end the job") {
  using enum Failure::Kind;
  for (const auto& [fault, kind, cause] :
       {std::tuple{Fault::kLostChunk, kWrongResult, "the engine lost"},
        {Fault::kChunkTwice, kWrongResult, "lost or repeated a part of"},
        {Fault::kFailedLaunch, kMachine, "failed to launch"},
        {Fault::kNoMemory, kMachine, "out of memory"}}) {
    std::vector<Engine> team = engines_with_chunks({4800, 4800});
    for (Engine& engine : team) engine = wrap(engine, 4800, fault, 10'000);
    for (const LongQuestion& question : long_questions()) {
      if (question.name == "factors") continue;  // so low a range needs no sieve
      // A doubled count looks like any other. The spot checks and `verify` catch it, below.
      if (fault == Fault::kChunkTwice &&
          (question.name == "count-1" || question.name == "every-4800"))
        continue;
      for (const Resources& workers : {on(team.front()), on(team)}) {
        CAPTURE(question.name, cause, workers.engines.size());
        const Failure failure = failure_of([&] { question.answer(workers, kRange); });
        CHECK(failure.kind == kind);
        CHECK((contains(failure.message, cause) || contains(failure.message, "its count was")));
      }
    }
  }
}

TEST_CASE("verify catches every wrong bit") {
  const Range range{1000, 3000};
  for (u64 number = range.start; number <= range.stop; ++number) {
    if (std::gcd(number, 30) != 1) continue;
    const Engine engine = wrapped_engine(700, number);
    for (const verify::Comparison& found : {verify::check_range({engine}, range, false),
                                            verify::check_sample({engine}, {range, 3})}) {
      REQUIRE(found.failed_checks == 2);  // the bit and the count
      REQUIRE(found.mismatches.front().subject == std::to_string(number));
    }
  }
}

TEST_CASE("a sample's windows are seeded, lie apart, and are all checked") {
  const verify::Sample sample{{0, kMaxU64}, 1000, 7};
  for (u64 index = 0; index < sample.windows; ++index) {
    const Range window = sample.window(index).narrow().value();
    REQUIRE(window.stop - window.start + 1 == verify::Sample::kWindowWidth);
    REQUIRE((sample.part(index).start <= window.start && window.stop <= sample.part(index).stop));
    REQUIRE((window != verify::Sample{sample.range, sample.windows, 8}.window(index).narrow()));
  }
  CHECK((sample.part(999).stop == kMaxU64));
  CHECK((verify::Sample{{0, kMaxU128}, 7}.part(6).stop == kMaxU128));

  const verify::Sample small{{0, 10'000'000'000}, 2, 7};
  const Engine engine =
      wrapped_engine(kMaxU32, round_up(static_cast<u64>(small.window(1).start), 30U) + 1);
  CHECK(verify::check_sample({engine}, small).failed_checks == 2);
}

TEST_CASE("a spot check finds a flipped bit in every kind of result, and names its chunk") {
  for (const LongQuestion& question : long_questions()) {
    if (question.command.starts_with("verify") || question.name == "factors") continue;
    if (question.name == "goldbach") continue;  // the loss of one prime sets no record
    CAPTURE(question.name);
    const Engine engine = wrapped_engine(4800);
    const Scheduler sound(checked_at_once(on(engine)));
    CHECK((question.answer(sound, {7, 47'999}) == question.answer(cpu_engine(), {7, 47'999})));
    CHECK(sound.spot_checks() > 0);

    const std::string message = message_of<WrongResult>([&] {
      question.answer(checked_at_once(on(wrapped_engine(4800, 103))), {7, 47'999});
    });
    CHECK(contains(message, "a self-check failed from 7 to 4"));
  }
}

TEST_CASE("a spot check finds a doubled count, and its checkpoint is then refused") {
  const Folder folder;
  const LongQuestion& count = long_questions().front();
  const Engine sound = wrapped_engine(4800);
  const Engine engine = wrap(sound, 4800, Fault::kChunkTwice, 0);
  const std::string cause = "from 0 to 4799: wrapped gave 1292, and cpu 646";
  CHECK(contains(message_of<WrongResult>([&] {
                   count.answer_resumably(checked_at_once(on(engine)), kRange, folder / "");
                 }),
                 cause));
  CHECK(contains(
      message_of<DataError>([&] { count.answer_resumably(on(sound), kRange, folder / ""); }),
      "holds results from a faulty run: a self-check failed " + cause));
}

TEST_CASE_IF(kOnLinux, "short writes lose nothing") {
  const Folder folder;
  const Engine engine = wrapped_engine(4800);
  const FaultyDisk disk({.most_per_write = 7});
  for (const LongQuestion& question : long_questions()) {
    CAPTURE(question.name);
    CHECK((question.answer_resumably(on(engine), kRange, folder / "") ==
           question.answer(engine, kRange)));
  }
  files::OutputFile file({folder / "plain"});
  file.write(files::bytes_of(std::string(100, 'x')));
  file.commit();
  CHECK(read_file(folder / "plain") == std::string(100, 'x'));
}

TEST_CASE_IF(
    kOnLinux,
    "a mount with neither hard links nor RENAME_NOREPLACE takes a file, and replaces none") {
  const Folder folder;
  const FaultyDisk disk({.is_primitive = true});
  std::array<files::OutputFile, 2> files{files::OutputFile({folder / "out"}),
                                         files::OutputFile({folder / "out"})};
  files[0].write(files::bytes_of(std::string("first")));
  files[1].write(files::bytes_of(std::string("second")));
  files[0].commit();
  const std::string refusal = message_of<RequestError>([&] { files[1].commit(); });
  CHECK(read_file(folder / "out") == "first");
  REQUIRE(contains(refusal, "is kept as /"));
  const std::string kept = refusal.substr(refusal.rfind(" /") + 1);
  CHECK(read_file(kept.substr(0, kept.size() - 1)) == "second");

  const LongQuestion& table = *std::ranges::find(long_questions(), "table", &LongQuestion::name);
  CHECK((table.answer_resumably(on(cpu_engine()), kRange, folder / "") ==
         table.answer(cpu_engine(), kRange)));
}

TEST_CASE_IF(kOnLinux,
             "a full or failing disk is an error, and the job resumes once it is mended") {
  std::mt19937_64 random(8);
  const Engine engine = wrapped_engine(2400);
  for (const LongQuestion& question : long_questions()) {
    CAPTURE(question.name);
    const Folder folder;
    const auto ask = [&] { return question.answer_resumably(on(engine), kRange, folder / ""); };
    const u64 room = question.writes_file() ? 300 + random() % 1000 : 200;
    for (const auto& [faults, cause] : {std::pair{DiskFaults{.free_bytes = 50}, "No space left"},
                                        {{.fails_to_sync = true}, "Input/output error"},
                                        {{.free_bytes = room}, "No space left"}}) {
      const FaultyDisk disk(faults);
      CHECK(contains(message_of<MachineError>(ask), cause));
      CHECK_FALSE(std::filesystem::exists(folder / question.name));
    }
    CHECK((ask() == question.answer(engine, kRange)));
  }
}

}  // namespace
}  // namespace warpsieve::test
