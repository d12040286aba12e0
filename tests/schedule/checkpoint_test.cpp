#include <fmt/format.h>

#include "schedule/checkpoints/checkpoint.hpp"

#include <random>

#include "platform/serialization.hpp"
#include "questions/export/export_table.hpp"
#include "questions/nth/nth.hpp"
#include "support/answers.hpp"
#include "support/catch.hpp"
#include "support/engines.hpp"
#include "support/folder.hpp"
#include "support/long_questions.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::test {
namespace {

namespace fs = std::filesystem;

constexpr Range kRange{3, 99'999};

const LongQuestion& question_named(const std::string& name) {
  return *std::ranges::find(long_questions(), name, &LongQuestion::name);
}

checkpoints::Record record_in(const std::string& path) {
  return checkpoints::decode(files::bytes_of(read_file(path)), path);
}

std::string sidecar_in(const Folder& folder) {
  for (const fs::path& file : fs::directory_iterator(folder / "")) {
    if (file.extension() != ".wsc") return file;
  }
  return "";
}

// A job that was interrupted halfway.
struct HalfDone {
  explicit HalfDone(const std::string& name) : question(question_named(name)) {
    REQUIRE_THROWS_AS(
        question.answer_resumably(interrupted_after(0.7, on(engine)), kRange, folder / ""),
        Interrupted);
    REQUIRE(record_in(path()).phases.back().next > kRange.start);
  }

  std::string path() const { return folder / (question.name + ".wsc"); }
  std::string resume() { return question.answer_resumably(on(engine), kRange, folder / ""); }

  const LongQuestion& question;
  Folder folder;
  Engine engine = wrapped_engine(2400);
};

TEST_CASE("every question resumes with other engines and workers, and may be asked again") {
  std::mt19937_64 random(1);
  const std::array teams{engines_with_chunks({500}), engines_with_chunks({240, 1000, 3000})};
  for (const LongQuestion& question : long_questions()) {
    CAPTURE(question.name);
    const Folder folder;
    const Range range = question.name == "factors" ? Range{3, 1'999'999} : kRange;
    double share = 0;
    for (u64 leg = 0; leg < 4; ++leg) {
      share += std::uniform_real_distribution(0.05, 0.17)(random);
      try {
        question.answer_resumably(interrupted_after(share, on(teams[leg % 2])), range, folder / "");
      } catch (const Interrupted&) {
        CHECK_FALSE(fs::exists(folder / question.name));
      }
    }
    CHECK(record_in(folder / (question.name + ".wsc")).is_done == 0);
    const std::string expected = question.answer(cpu_engine(), range);
    CHECK((question.answer_resumably(on(cpu_engine()), range, folder / "") == expected));
    // It would be interrupted if it did any work.
    CHECK((question.answer_resumably(interrupted_after(0, on(teams[1])), range, folder / "") ==
           expected));
  }
}

TEST_CASE("a table's index is right across many blocks and interruptions, or refused") {
  const Folder folder;
  const Engine engine = wrapped_engine(1000);
  const LongQuestion table{
      "table", "export", [](const Scheduler& scheduler, Range range, const files::ByteSink& sink) {
        tables::export_table(scheduler, range, tables::Layout::kMod6, sink, 50);
        return "";
      }};
  for (const double share : {0.09, 0.3, 0.77}) {
    CHECK_THROWS_AS(
        table.answer_resumably(interrupted_after(share, on(engine)), kRange, folder / ""),
        Interrupted);
  }

  // The index entries so far lie at the far end, beyond a hole.
  const std::string partial = fs::path(sidecar_in(folder)).filename();
  const std::string sound = read_file(folder / partial);
  const u64 index = tables::Header{.layout = tables::Layout::kMod6, .range = kRange}.index_offset();
  std::string recounted = sound;
  recounted.at(index) ^= 1;
  for (const std::string& damaged : {recounted, sound.substr(0, index + 8)}) {
    folder.write(partial, damaged);
    CHECK_THROWS_AS(table.answer_resumably(on(engine), kRange, folder / ""), DataError);
  }
  folder.write(partial, sound);
  for (int run = 0; run < 2; ++run)
    CHECK(
        (table.answer_resumably(on(engine), kRange, folder / "") == table.answer(engine, kRange)));
}

TEST_CASE("a checkpoint with any byte changed, or cut anywhere, is refused and left as it is") {
  HalfDone job("sum");
  const std::string sound = read_file(job.path());
  for (std::size_t place = 0; place < sound.size(); ++place) {
    std::string changed = sound;
    changed[place] ^= 1;
    for (const std::string& bytes : {changed, sound.substr(0, place)}) {
      job.folder.write("sum.wsc", bytes);
      REQUIRE_THROWS_AS(job.resume(), DataError);
      REQUIRE(read_file(job.path()) == bytes);
    }
  }
}

TEST_CASE("a checkpoint of another job, or in use, is refused and left as it is") {
  HalfDone job("count-1");
  const std::string bytes = read_file(job.path());
  LongQuestion twins = question_named("count-2");
  twins.name = job.question.name;
  const std::string cause = "belongs to another job: 'count' from 3 to 99999";
  CHECK(contains(message_of<RequestError>(
                     [&] { twins.answer_resumably(on(job.engine), kRange, job.folder / ""); }),
                 cause));
  CHECK(contains(message_of<RequestError>([&] {
                   job.question.answer_resumably(on(job.engine), {3, 100'000}, job.folder / "");
                 }),
                 cause));
  {
    const checkpoints::Checkpoint holder(job.path(), {});
    CHECK(contains(message_of<RequestError>([&] { job.resume(); }), "in use"));
  }
  CHECK(read_file(job.path()) == bytes);
  CHECK(job.resume() == "9591");
}

TEST_CASE("a checkpoint whose holder is just ending is waited for") {
  HalfDone job("count-1");
  std::optional<checkpoints::Checkpoint> holder(std::in_place, job.path(), std::nullopt);
  const std::jthread ending([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    holder.reset();
  });
  CHECK(job.resume() == "9591");
}

TEST_CASE("of two runs that start one new checkpoint, the second is refused") {
  const Folder folder;
  checkpoints::Checkpoint first(folder / "c", {});
  checkpoints::Checkpoint second(folder / "c", {});
  first.begin_job("first", kRange);
  CHECK(contains(message_of<RequestError>([&] { second.begin_job("second", kRange); }), "in use"));
  CHECK(record_in(folder / "c").question == "first");
}

TEST_CASE("the rows or the partial output must be as the checkpoint left them") {
  for (const char* name : {"gaps-min", "npy"}) {
    HalfDone job(name);
    const checkpoints::Record record = record_in(job.path());
    const u64 marked = record.output.bytes + record.journal.bytes;
    const std::string sidecar = sidecar_in(job.folder);
    std::string bytes = read_file(sidecar);
    const auto refusal = [&] { return message_of<DataError>([&] { job.resume(); }); };

    bytes.at(marked - 1) ^= 1;
    job.folder.write(fs::path(sidecar).filename(), bytes);
    CHECK(contains(refusal(), "does not match its checkpoint"));
    bytes.at(marked - 1) ^= 1;
    bytes.at(130) ^= 1;
    job.folder.write(fs::path(sidecar).filename(), bytes);
    CHECK(contains(refusal(), "does not match its checkpoint"));
    fs::resize_file(sidecar, marked - 1);
    CHECK(contains(refusal(), "is shorter than"));
    fs::remove(sidecar);
    CHECK(contains(refusal(), "is missing"));
  }
}

TEST_CASE("a finished checkpoint does not vouch for an output that has changed") {
  const Engine engine = cpu_engine();
  for (const LongQuestion& question : long_questions()) {
    if (!question.writes_file()) continue;
    CAPTURE(question.name);
    const Folder folder;
    const auto ask = [&] { question.answer_resumably(on(engine), kRange, folder / ""); };
    ask();
    const std::string sound = read_file(folder / question.name);
    std::vector<std::string> changed{sound + '\n', sound.substr(0, sound.size() - 1)};
    for (const std::size_t place : {std::size_t{60}, sound.size() / 2, sound.size() - 1})
      changed.emplace_back(sound)[place] ^= 1;
    for (const std::string& bytes : changed) {
      folder.write(question.name, bytes);
      CHECK_THROWS_AS(ask(), DataError);
    }
  }
}

TEST_CASE("a checkpoint with too few counts of residues is refused") {
  HalfDone job("mod");
  checkpoints::Record record = record_in(job.path());
  record.phases.back().total = serialization::pack(std::vector<u64>(6));
  job.folder.write("mod.wsc", std::string(files::text_in(checkpoints::encode(record))));
  CHECK(contains(message_of<DataError>([&] { job.resume(); }), "makes no sense"));
}

TEST_CASE("a save that was cut between its two steps, as on NFS, is taken up") {
  HalfDone job("count-1");
  const std::string hidden = job.folder / ".count-1.wsc.saving";
  fs::rename(job.path(), hidden);
  // It would fail if it started from zero.
  job.engine = wrap(job.engine, 2400, Fault::kFailedLaunch, 5);
  CHECK(job.resume() == "9591");
  CHECK_FALSE(fs::exists(hidden));
}

TEST_CASE("a first save that was cut between its link and its unlink is taken up") {
  HalfDone job("count-1");
  const std::string hidden = job.folder / ".count-1.wsc.saving";
  fs::create_hard_link(job.path(), hidden);
  CHECK(job.resume() == "9591");
  CHECK_FALSE(fs::exists(hidden));
}

TEST_CASE("nth resumes in any of its phases") {
  const Folder folder;
  const LongQuestion nth{"nth", "nth",
                         [](const Scheduler& scheduler, Range, const files::ByteSink&) {
                           return fmt::to_string(nth_prime(scheduler, {100'000}));
                         }};
  const Engine sound = wrapped_engine(20'000);
  const Engine failing_late = wrap(sound, 20'000, Fault::kFailedLaunch, 1'299'709);
  const Engine failing_early = wrap(sound, 20'000, Fault::kFailedLaunch, 5);
  CHECK_THROWS_AS(nth.answer_resumably(interrupted_after(0.5, on(sound)), {}, folder / ""),
                  Interrupted);
  CHECK_THROWS_AS(nth.answer_resumably(on(failing_late), {}, folder / ""), MachineError);
  CHECK_THROWS_AS(nth.answer_resumably(interrupted_after(0.997, on(sound)), {}, folder / ""),
                  Interrupted);
  CHECK(record_in(folder / "nth.wsc").phases.size() == 2);
  CHECK(nth.answer_resumably(on(failing_early), {}, folder / "") == "1299709");
}

}  // namespace
}  // namespace warpsieve::test
