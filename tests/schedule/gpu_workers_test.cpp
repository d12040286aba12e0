// Several GPU engines on one job, and the CPU's checks of their results.
#include <fmt/format.h>

#include "api/engine_pool.hpp"
#include "matches/matches.hpp"
#include "questions/gaps/gaps.hpp"
#include "sieve/gpu_access.hpp"
#include "support/answers.hpp"
#include "support/device_arrays.hpp"
#include "support/engines.hpp"
#include "support/folder.hpp"
#include "support/long_questions.hpp"
#include "support/oracle.hpp"
#include "support/platform.hpp"

namespace warpsieve::test {
namespace {

Range range_for(const LongQuestion& question) {
  const bool is_wordy = question.writes_file() || question.name.starts_with("every") ||
                        question.name.starts_with("gaps-min") ||
                        question.name.starts_with("class") ||
                        question.command.starts_with("verify");
  const u64 start = on_whole_gpu() ? 1'000'000'000'000'000 : 10'000'000;
  const u64 width = !on_whole_gpu() ? 2'000'000 : is_wordy ? 100'000'000 : 30'000'000'000;
  return Range{start, kMaxU64}.first(question.name == "factors" ? width / 25 : width);
}

TEST_CASE("two workers on one GPU give every answer of the CPU, with a checkpoint too") {
  EnginePool pool({.engine = EngineChoice::kGpu, .devices = {0, 0}});
  const Resources gpus = pool.choose({});
  REQUIRE(gpus.engines.size() == 2);
  for (const LongQuestion& question : long_questions()) {
    CAPTURE(question.name);
    const Folder folder;
    const Range range = range_for(question);
    const std::string expected = question.answer(cpu_engine(), range);
    CHECK((question.answer(gpus, range) == expected));
    CHECK((question.answer_resumably(on(*gpus.engines.front()), range, folder / "") == expected));
  }
}

TEST_CASE("the spot checks agree with every kind of result from the GPU") {
  const Engine engine = make_gpu_engine(8);
  for (const LongQuestion& question : long_questions()) {
    if (question.command.starts_with("verify")) continue;
    CAPTURE(question.name);
    const Scheduler scheduler(checked_at_once(on(engine), 8));
    question.answer(scheduler, range_for(question));
    CHECK(scheduler.spot_checks() > 0);
  }
}

TEST_CASE("two workers and the spot checks serve jobs past 2^64") {
  EnginePool pool({.engine = EngineChoice::kGpu, .devices = {0, 0}});
  const u128 start = u128{1} << 70;
  const WideRange range(start, start + (on_whole_gpu() ? 30'000'000 : 20'000));
  const auto answers = [&](const Scheduler& scheduler) {
    std::string text = fmt::format("{} {}", count_matches(scheduler, {}, range),
                                   sum_of(scheduler, {}, range, Summand::kLogarithm).decimal());
    list_gaps(scheduler, {}, range, {200},
              [&](u128 gap, u128 prime) { text += fmt::format(" {} {}", gap, prime); });
    return text;
  };
  const Scheduler scheduler(checked_at_once(pool.choose({}), 8));
  CHECK(answers(scheduler) == answers(cpu_engine()));
  CHECK(scheduler.spot_checks() >= 3);
}

TEST_CASE("primes that stay on the device are spot-checked too") {
  const Engine engine = make_gpu_engine(2);
  const Range range{0, on_whole_gpu() ? 1'000'000'000U : 3'000'000};
  const gpu::DeviceBuffer<u64> primes(expected_count(range));
  DeviceList list{primes.span()};
  const Scheduler scheduler(checked_at_once(on(engine)));
  fill_device_list(scheduler, {}, range, list);
  CHECK(list.size == primes.size());
  CHECK(scheduler.spot_checks() > 0);

  Resources wrongly_checked = checked_at_once(on(engine));
  wrongly_checked.spot_checks.make_checker = [](u64 /*cap*/) {
    return wrapped_engine(kMaxU32, 103);
  };
  list.size = 0;
  CHECK_THROWS_AS(fill_device_list(Scheduler(wrongly_checked), {}, range, list), WrongResult);
}

}  // namespace
}  // namespace warpsieve::test
