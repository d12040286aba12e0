#include "verify/double_check.hpp"

#include "formulas/gourdon/gourdon.hpp"
#include "questions/tally/by_formula.hpp"
#include "schedule/checkpoints/checkpoint.hpp"
#include "sieve/wrong_result.hpp"
#include "support/catch.hpp"
#include "support/engines.hpp"
#include "support/folder.hpp"
#include "verify/checks.hpp"

namespace warpsieve::test {
namespace {

TEST_CASE("a double check catches a count or a prime that is off by one") {
  const Engine engine = cpu_engine();
  for (const auto& [range, count] :
       {std::pair{Range{0, 100}, 25}, {Range{0, 1'000'000'000}, 50'847'534}}) {
    CHECK_NOTHROW(verify::recount(engine, {}, range, Method::kSieve, count));
    CHECK_THROWS_AS(verify::recount(engine, {}, range, Method::kSieve, count + 1), WrongResult);
  }
  for (const Method method : {Method::kSieve, Method::kCombinatorial}) {
    CHECK_NOTHROW(
        verify::recount(engine, {}, {1'000'000}, method, std::array<u128, 1>{15'485'863}));
    CHECK_THROWS_AS(
        verify::recount(engine, {}, {1'000'000}, method, std::array<u128, 1>{15'485'864}),
        WrongResult);
    CHECK_THROWS_AS(
        verify::recount(engine, {}, {1'000'000}, method, std::array<u128, 1>{15'485'867}),
        WrongResult);
  }
}

TEST_CASE("a double check catches one wrong row of any tally") {
  const Engine engine = cpu_engine();
  const Range range{10, 2'000'000};
  for (const auto& [tally, method] :
       {std::pair{Tally{{}, range, {}, 300'000}, Method::kCombinatorial},
        {Tally{{}, range, {}, 300'000, 10}, Method::kSieve},
        {Tally{Selection::of_tuplets(2), range, Summand::kReciprocal}, Method::kSieve}}) {
    const auto digest_on = [&, &asked = tally](const Engine& own) {
      u64 digest = 0;
      run_tally(own, asked, Method::kSieve, [&](const Row& row) { digest += row.digest(); });
      return digest;
    };
    CHECK_NOTHROW(verify::retally(engine, tally, method, digest_on(engine)));
    CHECK_THROWS_AS(verify::retally(engine, tally, method, digest_on(wrapped_engine(100'000, 103))),
                    WrongResult);
  }
}

// A checkpoint is the one way to hand the formula a false term.
TEST_CASE("a plausible pi with a false term fails its double check, and verify") {
  constexpr u64 kX = 1'000'000'000;
  const Folder folder;
  const Engine engine = cpu_engine();
  checkpoints::Checkpoint checkpoint(folder / "c", {});
  const Scheduler scheduler({.engines = {&engine}, .checkpoint = &checkpoint});

  const gourdon::Plan plan(gourdon::choose_parameters(kX, engine));
  const gourdon::WorkProfile profile = gourdon::profile_of(gourdon::Term::kP2, plan);
  const gourdon::Tuning tuning;
  auto phase = gourdon::phase_for({gourdon::Term::kP2, plan, profile, tuning});
  gourdon::LeafSum total{.sum = 1};
  scheduler.run(phase, total);

  REQUIRE((prime_pi(scheduler, kX) == 50'847'533));
  CHECK(contains(
      message_of<WrongResult>([&] {
        verify::recount(scheduler, {}, {0, kX}, Method::kCombinatorial, prime_pi(scheduler, kX));
      }),
      "came out as 50847533, and by another route as 50847534"));
  CHECK(verify::check_formula_on_known(scheduler, kX, 0).failed_checks == 1);
  CHECK(verify::check_formula(scheduler, {}, Range{kX - 1000, kX}, false).failed_checks == 1);
}

}  // namespace
}  // namespace warpsieve::test
