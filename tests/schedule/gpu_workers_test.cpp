// Several GPU engines on one job, and the CPU's checks of their results.
#include "api/rechecked_engine.hpp"
#include "sieve/gpu_access.hpp"
#include "support/engines.hpp"
#include "support/folder.hpp"
#include "support/long_questions.hpp"
#include "support/platform.hpp"

namespace warpsieve::test {
namespace {

Range range_for(const LongQuestion& question) {
  const bool is_wordy = question.writes_file() || question.name.starts_with("every") ||
                        question.name == "gaps-min" || question.command.starts_with("verify");
  const u64 start = on_real_gpu() ? 1'000'000'000'000'000 : 10'000'000;
  return Range{start, kMaxU64}.first(!on_real_gpu() ? 2'000'000
                                     : is_wordy     ? 100'000'000
                                                    : 30'000'000'000);
}

TEST_CASE("--device 0,0 gives every answer of the CPU, with a checkpoint too") {
  const Selection gpus = select_engines({.engine = EngineChoice::kGpu, .devices = {0, 0}}, {});
  REQUIRE(gpus.engines.size() == 2);
  for (const LongQuestion& question : long_questions()) {
    CAPTURE(question.name);
    const Folder folder;
    const Job job{range_for(question)};
    const std::string expected = question.answer(*cpu_engine(), job);
    CHECK((question.answer(gpus.crew(), job) == expected));
    CHECK((question.answer_resumably(gpus.first(), job, folder / "") == expected));
  }
}

TEST_CASE("the self-checks agree with every kind of result from the GPU") {
  RecheckedEngine engine(make_gpu_engine(0, {}), 8, {0, 0, 0});
  for (const LongQuestion& question : long_questions()) {
    if (question.command.starts_with("verify")) continue;
    CAPTURE(question.name);
    const u64 before = engine.rechecked_chunks();
    question.answer(engine, {range_for(question)});
    CHECK(engine.rechecked_chunks() > before);
  }
}

}  // namespace
}  // namespace warpsieve::test
