// Gourdon's formula on each engine, beside the sieve and published values.
#include "formulas/gourdon/gourdon.hpp"

#include <cmath>
#include <map>

#include "formulas/random_shapes.hpp"
#include "math/primality/is_prime.hpp"
#include "questions/tally/by_formula.hpp"
#include "sieve/gpu_access.hpp"
#include "support/answers.hpp"
#include "support/engines.hpp"
#include "support/folder.hpp"
#include "support/long_questions.hpp"
#include "support/oracle.hpp"
#include "support/platform.hpp"
#include "verify/known_values.hpp"

namespace warpsieve::test {
namespace {

using gourdon::Parameters;
using gourdon::Tuning;

// π at many places, from one pass of the CPU's sieve.
std::map<u64, u64> sieved_pi(std::vector<u64> places) {
  std::ranges::sort(places);
  const Engine engine = cpu_engine();
  std::map<u64, u64> counts{{0, 0}};
  for (const u64 x : places) {
    const auto [last, before] = *counts.rbegin();
    if (x > last) counts[x] = before + count_matches(engine, {}, {last + 1, x});
  }
  return counts;
}

// The engines take turns.
void check_with_random_shapes(const std::vector<u64>& places) {
  const std::map<u64, u64> expected = sieved_pi(places);
  const std::vector<NamedEngine> engines = engines_under_test();
  for (std::size_t turn = 0; const u64 x : places) {
    std::mt19937_64 random(x);
    const auto& [label, engine] = engines[turn++ % engines.size()];
    const Parameters parameters = in_random_slabs(random, random_parameters(random, x));
    CAPTURE(label, x, parameters.y, parameters.z, parameters.hard_slab_width,
            parameters.easy_slab_width);
    const u128 count = gourdon::prime_pi(engine, parameters, random_tuning(random, x));
    REQUIRE(static_cast<u64>(count) == expected.at(x));
  }
}

TEST_CASE("the formula gives pi for every x up to 1e5") {
  const Engine engine = engines_under_test().front().engine;
  const u64 stride = by_platform(1, 499, 41);
  u64 expected = 0;
  for (u64 x = 0; x <= 100'000; ++x) {
    expected += verify::is_prime_by_gmp(x) ? 1 : 0;
    if (x % stride != 0) continue;
    if (const u128 count = prime_pi(engine, x); count != expected)
      FAIL("pi(" << x << ") came out as " << static_cast<u64>(count));
  }
  CHECK(expected == 9592);
}

TEST_CASE("the formula gives pi for seeded x, whatever its parameters and segments") {
  std::mt19937_64 random(15);
  std::vector<u64> places(by_platform(3000, 200, 500));
  for (u64& x : places) x = static_cast<u64>(between(random, 400, by_platform(1e10, 3e9, 1e11)));
  check_with_random_shapes(places);
}

TEST_CASE("the formula gives pi at and beside the powers of primes, and of two") {
  std::vector<u64> places;
  const auto add_around = [&](u64 x) { places.insert(places.end(), {x - 1, x, x + 1}); };
  for (u64 prime = 23; prime < 50'000; prime += prime / by_platform(20, 1, 4)) {
    while (!is_prime_by_trial_and_test(prime)) ++prime;
    for (u64 power = prime * prime; power < u64{1} << 32; power *= prime) add_around(power);
  }
  for (const u32 bits : {30, 31, 32}) add_around(u64{1} << bits);
  check_with_random_shapes(places);
}

TEST_CASE("the formula gives the published values, and steps with the primes beside them") {
  const u128 stop = u128{1} << by_platform(47, 37, 66);
  const std::vector<NamedEngine> engines = engines_under_test();
  for (std::size_t turn = 0;
       const auto& [x, primes] : verify::known_values(stop, Method::kCombinatorial)) {
    const auto& [label, engine] = engines[turn++ % engines.size()];
    INFO(label << ": " << fmt::to_string(x));
    CHECK((prime_pi(engine, x) == primes));
    if (x != u128{1} << 53 && x != u128{1} << 63 && x != u128{1} << 64 && x != stop) continue;
    for (const u128 distance : {1, 200}) {
      CHECK((prime_pi(engine, x - distance) ==
             primes - verify::count_by_gmp({x - distance + 1, x}, 1)));
      CHECK((prime_pi(engine, x + distance) ==
             primes + verify::count_by_gmp({x + 1, x + distance}, 1)));
    }
  }
}

// With small units.
struct SharedJob {
  u64 x = by_platform<u64>(1'000'000'000'000, 10'000'000'000, 1'000'000'000'000'000);
  Engine engine = engines_under_test().front().engine;
  Parameters parameters = gourdon::choose_parameters(x, engine);
  Tuning tuning{.launch_weight = 1e5, .most_cpu_task = 1e5, .least_cpu_task = 5e4};

  LongQuestion question{"pi", "count", [this](const Scheduler& scheduler, Range, const auto&) {
                          return fmt::to_string(gourdon::prime_pi(scheduler, parameters, tuning));
                        }};
  std::string expected = fmt::to_string(verify::known_values(x).back().primes);

  void cut_into_slabs() {
    parameters.hard_slab_width = parameters.easy_slab_width =
        round_up(std::max(parameters.y / 3 + 1, gourdon::integer_root(x, 3)), 2U);
  }
};

TEST_CASE("an engine and the CPU can share one pi, and check each other") {
  SharedJob job;
  if (GENERATE(false, true)) job.cut_into_slabs();
  const std::vector<Engine> engines{job.engine, cpu::make_engine(1)};
  CHECK(job.question.answer(on(engines), {}) == job.expected);

  const Scheduler checked(checked_at_once(on(job.engine)));
  CHECK(job.question.answer(checked, {}) == job.expected);
  CHECK(checked.spot_checks() >= 3);
}

TEST_CASE("pi resumes from any of its phases, on another engine too") {
  SharedJob job;
  if (GENERATE(false, true)) job.cut_into_slabs();
  const Engine cpu = cpu_engine();
  const Folder folder;
  for (const double share : {0.1, 0.4, 0.7, 0.9, 0.97}) {
    const Resources resources = interrupted_after(share, on(share == 0.4 ? cpu : job.engine));
    CHECK_THROWS_AS(job.question.answer_resumably(resources, {}, folder / ""), Interrupted);
  }
  Resources last = on(job.engine);
  double resumed = 0;
  last.progress = [&](Progress progress) { resumed = progress.resumed; };
  CHECK(job.question.answer_resumably(last, {}, folder / "") == job.expected);
  CHECK(resumed > 0.5);
}

TEST_CASE("a launch of hard leaves keeps to its weight, even where one segment is heavier") {
  using namespace gourdon;
  const Plan plan({1'000'000'000'000, 100'000, 100'000});
  const WorkProfile profile = profile_of(Term::kHard, plan);
  const Tuning tuning{.launch_weight = 1e5};
  const Phase<LeafSum> phase = phase_for({Term::kHard, plan, profile, tuning});
  const Engine engine = engines_under_test().front().engine;
  const Range unit{0, 479'999};
  const Worker<LeafSum> worker = phase.start(engine, unit);
  const auto check_launch = [&](Range places) {
    if (engine.gpu && places.width() > kWordWidth)
      CHECK(profile.weight(places) <= 1.01 * worker.efficient_weight);
  };
  CHECK((worker.run({unit, check_launch}) == phase.start(cpu_engine(), unit).run({unit})));
}

TEST_CASE("a memory cap makes slabs before it lowers y, and one too small names one that will do") {
  const u128 x = u128{1} << 70;
  Engine engine = engines_under_test().front().engine;
  if (engine.gpu) engine = make_gpu_engine(1, kMiB);
  engine.memory_cap = kMiB;
  const u64 least =
      named_mebibytes(message_of<MachineError>([&] { gourdon::choose_parameters(x, engine); }));
  const auto within = [&](u64 mebibytes) {
    const u64 cap = mebibytes * kMiB;
    return gourdon::choose_parameters(
        x, engine.gpu ? make_gpu_engine(1, cap) : cpu::make_engine(engine.threads, cap));
  };
  CHECK(within(least).y < within(384).y);
  CHECK(within(384).y == within(768).y);
  CHECK(within(384).hard_slabs().size() > within(768).hard_slabs().size());
}

}  // namespace
}  // namespace warpsieve::test
