// Several GPU engines on one job, and the checks of their results.
#include <fmt/format.h>

#include "api/engine_pool.hpp"
#include "formulas/mertens/mertens.hpp"
#include "matches/matches.hpp"
#include "matches/sieve/planner.hpp"
#include "questions/gaps/gaps.hpp"
#include "sieve/chunks.hpp"
#include "sieve/gpu/context.hpp"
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

TEST_CASE("repeats and the second route agree with every kind of result") {
  const Engine engine = make_gpu_engine(2);
  for (const LongQuestion& question : long_questions()) {
    if (question.command.starts_with("verify")) continue;
    CAPTURE(question.name);
    const Range whole = range_for(question);
    const Range range = whole.first((whole.stop - whole.start) / (on_whole_gpu() ? 30 : 2));
    const std::string expected = question.answer(cpu_engine(), range);
    const Scheduler scheduler(checked_on_gpu(on(engine)));
    CHECK((question.answer(scheduler, range) == expected));
    CHECK(scheduler.spot_checks() > 0);
    CHECK((question.answer(engine.second_route(2, Engine::Route::kQuick), range) == expected));
  }
}

TEST_CASE("repeats and the second route agree with the formulas, and with rare searches") {
  const Engine engine = make_gpu_engine(2);
  const u128 x = on_whole_gpu() ? 1'000'000'000'000'000 : 100'000'000;
  const u128 far = u128{1} << 70;
  const WideRange window(far, far + (on_whole_gpu() ? 3'000'000'000 : 200'000));
  const auto by_formula = [&](const Tally& tally) {
    return [=](const Scheduler& scheduler) {
      std::string text;
      run_tally(scheduler, tally, Method::kCombinatorial,
                [&](const Row& row) { text += row.total(row.residues - 1).decimal(); });
      return text;
    };
  };
  const std::vector<std::function<std::string(const Scheduler&)>> jobs{
      by_formula({{}, {0, x}}),
      by_formula({{}, {0, x}, Summand::kValue}),
      by_formula({{}, {0, x}, {}, {}, 5}),
      [&](const Scheduler& scheduler) {
        const auto parameters = mertens::choose_parameters(ArithmeticFunction::kPhi, x, engine);
        return mertens::sum_up_to(scheduler, parameters, {}).decimal();
      },
      [&](const Scheduler& scheduler) {
        return fmt::to_string(count_matches(scheduler, Selection::of_tuplets(4), window));
      },
      [&](const Scheduler& scheduler) {
        std::string text;
        list_gaps(scheduler, {}, window, {on_whole_gpu() ? 700U : 300U},
                  [&](u128 gap, u128 prime) { text += fmt::format(" {} {}", gap, prime); });
        return text;
      }};
  for (const auto& job : jobs) {
    CAPTURE(&job - jobs.data());
    const Scheduler scheduler(checked_on_gpu(on(engine)));
    const std::string expected = job(engine);
    CHECK(job(scheduler) == expected);
    CHECK(scheduler.spot_checks() > 0);
    CHECK(job(engine.second_route(2, Engine::Route::kQuick)) == expected);
  }
}

TEST_CASE("a second route takes another kernel or wheel, and frees what the first has kept") {
  const Engine first = make_gpu_engine(1);
  const Range range{1'000'000'000, 1'002'000'000};
  const u64 count = count_primes(first, range);
  const u64 kept = first.gpu->kept_bytes();
  const Engine second = first.second_route(1, Engine::Route::kMostDifferent);
  CHECK(first.gpu->kept_bytes() < kept);
  CHECK(count_primes(second, range) == count);
  CHECK(second.source->kernel() == "mod6");

  const auto wheel_of = [](const Engine& engine) {
    return patterns::plan_sieve({{{1, 1}, {3, 1}}}, {0, 1'000'000'000'000}, {},
                                patterns::gpu_machine(engine))
        .wheel_limit;
  };
  CHECK(wheel_of(first) != wheel_of(second));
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
  for (const Resources& resources : {checked_at_once(on(engine)), checked_on_gpu(on(engine))}) {
    const Scheduler scheduler(resources);
    list.size = 0;
    fill_device_list(scheduler, {}, range, list);
    CHECK(list.size == primes.size());
    CHECK(scheduler.spot_checks() > 0);
  }

  Resources wrongly_checked = checked_at_once(on(engine));
  wrongly_checked.spot_checks.make_checker = [](u64 /*cap*/) {
    return wrapped_engine(kMaxU32, 103);
  };
  list.size = 0;
  CHECK_THROWS_AS(fill_device_list(Scheduler(wrongly_checked), {}, range, list), WrongResult);
}

}  // namespace
}  // namespace warpsieve::test
