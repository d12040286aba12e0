#include "schedule/checkpoints/checkpoint.hpp"

#include <random>

#include "algorithms/export/export_table.hpp"
#include "support/catch.hpp"
#include "support/engines.hpp"
#include "support/folder.hpp"
#include "support/long_questions.hpp"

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

// A job that was interrupted halfway.
struct HalfDone {
  explicit HalfDone(const std::string& name) : question(question_named(name)) {
    REQUIRE_THROWS_AS(
        question.answer_resumably(engine, interrupted_after(kRange, 70'000), folder / ""),
        Interrupted);
    REQUIRE(record_in(path()).next > kRange.start);
  }

  std::string path() const { return folder / (question.name + ".wsc"); }
  std::string resume() { return question.answer_resumably(engine, {kRange}, folder / ""); }

  std::string sidecar() const {
    for (const fs::path& file : fs::directory_iterator(folder / "")) {
      if (file != path()) return file;
    }
    return "";
  }

  const LongQuestion& question;
  Folder folder;
  WrappedEngine engine{2400};
};

TEST_CASE("every question resumes with other engines and workers, and may be asked again") {
  std::mt19937_64 random(1);
  const std::array crews{engines_with_chunks({500}), engines_with_chunks({240, 1000, 3000})};
  for (const LongQuestion& question : long_questions()) {
    CAPTURE(question.name);
    const Folder folder;
    for (u64 leg = 0, stop = 0; leg < 4; ++leg) {
      stop += 5000 + random() % 15'000;
      try {
        question.answer_resumably(crews[leg % 2].crew(), interrupted_after(kRange, stop),
                                  folder / "");
      } catch (const Interrupted&) {
        CHECK_FALSE(fs::exists(folder / question.name));
      }
    }
    CHECK_FALSE(record_in(folder / (question.name + ".wsc")).is_finished);
    const std::string expected = question.answer(*cpu_engine(), {kRange});
    CHECK((question.answer_resumably(*cpu_engine(), {kRange}, folder / "") == expected));
    // It would be interrupted if it did any work.
    CHECK((question.answer_resumably(crews[1].crew(), interrupted_after(kRange, 0), folder / "") ==
           expected));
  }
}

TEST_CASE("a table's index is right across many blocks and interruptions") {
  const Folder folder;
  WrappedEngine engine(1000);
  const LongQuestion table{"table", "export",
                           [](const Crew& crew, const Job& job, const files::ByteSink& sink) {
                             tables::export_table(crew, job, tables::Layout::kMod6, sink, 50);
                             return "";
                           }};
  for (const u64 stop : {9000, 30'000, 77'000}) {
    CHECK_THROWS_AS(table.answer_resumably(engine, interrupted_after(kRange, stop), folder / ""),
                    Interrupted);
  }
  for (int run = 0; run < 2; ++run)
    CHECK(
        (table.answer_resumably(engine, {kRange}, folder / "") == table.answer(engine, {kRange})));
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
                     [&] { twins.answer_resumably(job.engine, {kRange}, job.folder / ""); }),
                 cause));
  CHECK(contains(message_of<RequestError>([&] {
                   job.question.answer_resumably(job.engine, {{3, 100'000}}, job.folder / "");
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
  first.begin("first", kRange, {}, false);
  CHECK(contains(message_of<RequestError>([&] { second.begin("second", kRange, {}, false); }),
                 "in use"));
  CHECK(record_in(folder / "c").question == "first");
}

TEST_CASE("the rows or the draft must be as the checkpoint left them") {
  for (const char* name : {"gaps-min", "npy"}) {
    HalfDone job(name);
    const checkpoints::Record record = record_in(job.path());
    const u64 marked = record.draft.bytes + record.journal.bytes;
    const std::string sidecar = job.sidecar();
    std::string bytes = read_file(sidecar);
    const auto refusal = [&] { return message_of<DataError>([&] { job.resume(); }); };

    bytes.at(marked - 1) ^= 1;
    job.folder.write(fs::path(sidecar).filename(), bytes);
    CHECK(contains(refusal(), "does not match its checkpoint"));
    fs::resize_file(sidecar, marked - 1);
    CHECK(contains(refusal(), "is shorter than"));
    fs::remove(sidecar);
    CHECK(contains(refusal(), "is missing"));
  }
}

}  // namespace
}  // namespace warpsieve::test
