// Several workers give the answers of one.
#include <array>

#include "matches/matches.hpp"
#include "questions/factors/factors.hpp"
#include "questions/nth/nth.hpp"
#include "support/answers.hpp"
#include "support/catch.hpp"
#include "support/engines.hpp"
#include "support/long_questions.hpp"

namespace warpsieve::test {
namespace {

TEST_CASE("a team gives every answer of one engine, wherever its units meet") {
  const std::vector<Engine> team = engines_with_chunks({240, 700, 3000});
  // The second has a gap of 354, which leaves a whole unit without a prime.
  for (const Range range : {Range{0, 30'000}, Range{4'302'406'801, 4'302'409'000}, Range{5, 5}}) {
    for (const LongQuestion& question : long_questions()) {
      if (question.name == "sample" && range.start == range.stop) continue;
      CAPTURE(question.name, range.start);
      CHECK((question.answer(on(team), range) == question.answer(cpu_engine(), range)));
    }
  }
}

TEST_CASE("a team of CPU engines works across the seed primes, and up to 2^64-1") {
  const std::vector team{wrap(cpu_engine(), 2000), wrap(cpu_engine(), 2000)};
  for (const Range range : {Range{0, 200'000}, Range{kMaxU64 - 20'000, kMaxU64}}) {
    for (const LongQuestion& question : long_questions()) {
      if (question.command.starts_with("verify")) continue;  // the reference is slow up there
      CAPTURE(question.name, range.start);
      CHECK((question.answer(on(team), range) == question.answer(cpu_engine(), range)));
    }
  }
}

TEST_CASE("a team finds the n-th prime, and factors in order") {
  const std::vector<Engine> team = engines_with_chunks({50'000, 70'000});
  CHECK((nth_prime(Scheduler(on(team)), {100'000}) == 1'299'709));
  const auto factors_on = [](const Resources& resources) {
    std::string text;
    write_factors(Scheduler(resources), {0, 600'000},
                  [&](std::span<const u8> bytes) { text += files::text_in(bytes); });
    return text;
  };
  const std::string text = factors_on(on(team));
  CHECK(text.ends_with("\n600000: 2 2 2 2 2 2 3 5 5 5 5 5\n"));
  CHECK((text == factors_on(on(team.front()))));
}

TEST_CASE("a team stops when its caller throws") {
  const std::vector<Engine> team = engines_with_chunks({1000, 1000});
  const Scheduler scheduler(interrupted_after(1e-8, on(team)));
  CHECK_THROWS_AS(count_matches(scheduler, {}, {0, 1'000'000'000'000}), Interrupted);
}

}  // namespace
}  // namespace warpsieve::test
