// Gourdon's formula with weights on each engine, beside plain sums.
#include <fmt/ranges.h>

#include <numeric>

#include "formulas/gourdon/math/weighted_terms.hpp"
#include "formulas/random_shapes.hpp"
#include "math/seed_primes.hpp"
#include "sieve/chunks.hpp"
#include "sieve/gpu_access.hpp"
#include "support/engines.hpp"
#include "support/folder.hpp"
#include "support/long_questions.hpp"
#include "verify/known_values.hpp"

namespace warpsieve::test {
namespace {

using namespace gourdon;
using Sums = std::vector<WideSum>;

WideSum power_of(u64 n, u32 power) {
  WideSum value{1};
  for (u32 i = 0; i < power; ++i) value = value * n;
  return value;
}

std::vector<std::string> decimals(const Sums& sums) {
  std::vector<std::string> texts;
  for (const WideSum& sum : sums) texts.push_back(sum.decimal());
  return texts;
}

// Small moduli are likelier, and a third of the sums have none.
Weight random_weight(std::mt19937_64& random) {
  for (;;) {
    if (random() % 6 == 0) return {0, std::array{3U, 4U, 6U}[random() % 3]};
    const Weight weight{static_cast<u32>(random() % 3),
                        random() % 3 == 0 ? 1 : static_cast<u32>(between(random, 2, 421))};
    if (has_formula(weight) && weight.reduced() != Weight{}) return weight;
  }
}

Parameters weighted_parameters(std::mt19937_64& random, u64 x) {
  Parameters parameters = random_parameters(random, x);
  parameters.z = parameters.y;
  return parameters;
}

// The sums by residue up to a rising x, from the CPU's sieve.
class SievedSums {
 public:
  explicit SievedSums(const Weight& weight) : weight_(weight), sums_(weight.modulus) {}

  const Sums& up_to(u64 x) {
    const auto add = [&](u64 prime) {
      sums_[prime % weight_.modulus] += power_of(prime, weight_.power);
    };
    if (x <= last_) return sums_;
    const Range range{std::exchange(last_, x) + 1, x};
    for (const u64 prime : kPrimesWithoutBits) {
      if (range.contains(prime)) add(prime);
    }
    read_bits(engine_, {range}, [&](const PrimeBits& bits) {
      for (u32 word = 0; word < bits.size(); ++word)
        for_each_one(bits.words[word], [&](u32 bit) { add(bits.number_at(word, bit)); });
    });
    return sums_;
  }

 private:
  Engine engine_ = cpu_engine();
  Weight weight_;
  Sums sums_;
  u64 last_ = 0;
};

// The terms by their definitions, with a component for each residue.
struct PlainTerms {
  PlainTerms(const Parameters& parameters, const Weight& own)
      : x(static_cast<u64>(parameters.x)), y(parameters.y), weight(own), least(x / y + y + 1) {
    for (u32 n = 2; n < least.size(); ++n) {
      if (least[n] != 0) continue;
      primes.push_back(n);
      for (u64 multiple = n; multiple < least.size(); multiple += n) {
        if (least[multiple] == 0) least[multiple] = n;
      }
    }
    least[1] = kMaxU32;
  }

  int mu(u64 n) const { return n == 1 ? 1 : n / least[n] % least[n] == 0 ? 0 : -mu(n / least[n]); }

  void add(Sums& sums, u64 n, int sign = 1) const {
    if (std::gcd(n, u64{weight.modulus}) != 1 || sign == 0) return;
    WideSum& sum = sums[n % weight.modulus];
    sum = sign > 0 ? sum + power_of(n, weight.power) : sum - power_of(n, weight.power);
  }

  // sign·f(n) φ(x/n, b), where p is the prime after the first b.
  void add_leaf(Sums& sums, u64 n, u32 p, int sign) const {
    for (u64 k = 1; k <= x / n; ++k) {
      const bool survives = k < least.size() ? least[k] >= p : std::gcd(k, u64{9'699'690}) == 1;
      if (survives) add(sums, n * k, sign);
    }
  }

  // The hard phase has the ordinary leaves too, but for that of 1.
  Sums leaves(Term term) const {
    Sums sums(weight.modulus);
    for (u64 n = 2; n <= y && term == Term::kHard; ++n) {
      if (least[n] >= kFirstLeafPrime) add_leaf(sums, n, kFirstLeafPrime, mu(n));
    }
    for (const u32 p : primes) {
      for (u64 m = y / p + 1; m <= y && p >= kFirstLeafPrime && p < y; ++m) {
        const bool is_easy = least[m] == m && x / p / m < u64{p} * p;
        if (m > 1 && least[m] > p && is_easy == (term == Term::kEasy))
          add_leaf(sums, p * m, p, -mu(m));
      }
    }
    return sums;
  }

  // As the phase has it, which counts the primes above `start`.
  Sums p2(u64 start) const {
    Sums sums(weight.modulus);
    for (const u64 p : primes) {
      if (p <= y || p * p > x) continue;
      add(sums, p * p);
      for (const u64 q : primes) {
        for (u32 turn = 0; turn < 2 && q > std::max<u64>(start, 5) && p * q <= x; ++turn)
          add(sums, p * q);
      }
    }
    return sums;
  }

  u64 x;
  u64 y;
  Weight weight;
  std::vector<u32> least;  // prime factor
  std::vector<u32> primes;
};

Sums by_residue(const Sums& components, const Classes& classes) {
  Sums sums(classes.modulus.value());
  for (u32 own = 0; own < classes.size; ++own) sums[classes.residues[own]] = components.at(own);
  return sums;
}

TEST_CASE("each weighted phase gives the plain sum of its terms") {
  std::mt19937_64 random(31);
  const std::vector<NamedEngine> engines = engines_under_test();
  for (u32 turn = 0; turn < by_platform(60U, 15U, 60U); ++turn) {
    const auto x = static_cast<u64>(between(random, 1e4, 1e7));
    const Weight weight = random_weight(random).reduced();
    const Plan plan(weighted_parameters(random, x));
    const Tuning tuning = random_tuning(random, x);
    const WeightPlan weighted(weight);
    const PlainTerms plain(plan.parameters, weight);
    const auto& [label, engine] = engines[turn % engines.size()];
    CAPTURE(label, x, plan.parameters.y, weight.power, weight.modulus);
    const auto run = [&, &own = engine](Term term, const WorkProfile& profile) {
      return Scheduler(own).run(
          phase_for<WeightedSum>({term, plan, profile, tuning, 1, &weighted}));
    };
    const Classes& classes = weighted.classes();

    const WeightedSum hard = run(Term::kHard, profile_of(Term::kHard, plan));
    CHECK(decimals(by_residue(hard.sum, classes)) == decimals(plain.leaves(Term::kHard)));
    const WeightedSum p2 = run(Term::kP2, profile_of(Term::kP2, plan));
    CHECK(decimals(by_residue(p2.sum, classes)) == decimals(plain.p2(plan.p2_indices.start)));

    // Each easy leaf that is looked up still lacks 2, 3 and 5.
    const WeightedSum easy = run(Term::kEasy, profile_of(Term::kEasy, plan));
    Sums leaves = by_residue(easy.sum, classes);
    for (const u64 prime : kPrimesWithoutBits) {
      for (u32 own = 0; own < classes.size && weight.modulus % prime != 0; ++own) {
        leaves[prime * classes.residues[own] % weight.modulus] +=
            easy.weights[own] * power_of(prime, weight.power);
      }
    }
    CHECK(decimals(leaves) == decimals(plain.leaves(Term::kEasy)));
  }
}

TEST_CASE_IF(!on_whole_gpu(),
             "a weighted ordinary leaf is a plain sum, and grows as one near 1e27") {
  std::mt19937_64 random(32);
  for (u32 turn = 0; turn < 200; ++turn) {
    const Weight weight = random_weight(random).reduced();
    const WeightPlan weighted(weight);
    const Classes& classes = weighted.classes();
    const u64 n = turn % 2 == 0 ? 1 : 23 * 29;
    const u128 low = turn % 4 < 2 ? 0 : kMostWeightedX / (1 + random() % 1000);
    const u128 high = low + u128{n} * (random() % 40'000);
    CAPTURE(turn, weight.power, weight.modulus);

    Sums expected(weight.modulus);
    for (u128 k = low / n + 1; k <= high / n; ++k) {
      if (std::gcd(static_cast<u32>(k % 9'699'690), 9'699'690U) != 1) continue;
      const WideSum number{n * k};
      const auto residue = static_cast<u32>(n * k % weight.modulus);
      if (std::gcd(residue, weight.modulus) == 1)
        expected[residue] += weight.power == 0   ? WideSum{1}
                             : weight.power == 1 ? number
                                                 : number * number;
    }
    Sums found;
    for (u32 own = 0; own < classes.size; ++own) {
      found.push_back(with_weighting(weight, [&]<class W>() {
        return resized<WideSum>(weighted_ordinary_leaf<W>(weighted.tables(), high, n, own) -
                                weighted_ordinary_leaf<W>(weighted.tables(), low, n, own));
      }));
    }
    CHECK(decimals(by_residue(found, classes)) == decimals(expected));
  }
}

TEST_CASE("the weighted formula gives the sieve's sums for every x up to 1e4") {
  const Engine engine = engines_under_test().front().engine;
  for (const Weight weight : {Weight{1, 1}, {2, 1}, {0, 4}, {1, 10}}) {
    SievedSums sieved(weight);
    for (u64 x = kLeastX; x <= 10'000; x += by_platform(1, 397, 17)) {
      if (weighted_pi(engine, choose_parameters(x, engine, weight), weight) != sieved.up_to(x))
        FAIL("x " << x << ", power " << weight.power << ", modulus " << weight.modulus);
    }
    CHECK((sieved.up_to(10'000) != Sums(weight.modulus)));
  }
}

// The engines take turns. A third of the tunings force the wide divisions.
void check_with_random_shapes(std::mt19937_64& random, const Weight& weight, u32 size,
                              double most) {
  std::vector<u64> places(size);
  for (u64& x : places) x = static_cast<u64>(between(random, 400, most));
  std::ranges::sort(places);
  const std::vector<NamedEngine> engines = engines_under_test();
  SievedSums sieved(weight);
  for (const u64 x : places) {
    const auto& [label, engine] = engines[random() % engines.size()];
    const Parameters parameters = in_random_slabs(random, weighted_parameters(random, x));
    CAPTURE(label, x, parameters.y, weight.power, weight.modulus);
    REQUIRE(decimals(weighted_pi(engine, parameters, weight, random_tuning(random, x))) ==
            decimals(sieved.up_to(x)));
  }
}

TEST_CASE("the weighted formula gives the sieve's sums for seeded x, weights and parameters") {
  std::mt19937_64 random(33);
  for (u32 turn = 0; turn < by_platform(60U, 30U, 60U); ++turn) {
    const Weight weight = random_weight(random);
    const double most = by_platform(4e8, 1e9, 1e9) / (4 + count_classes(weight.modulus));
    check_with_random_shapes(random, weight, by_platform(40, 4, 8), most);
  }
}

TEST_CASE("the weighted formula takes every modulus that has up to 100 classes") {
  std::mt19937_64 random(34);
  u32 moduli = 0;
  for (u32 modulus = 1; modulus <= 1000; ++modulus) {
    if (!has_formula({0, modulus})) continue;
    if (++moduli % by_platform(1, 8, 1) == 0)
      check_with_random_shapes(random, {static_cast<u32>(random() % 3), modulus}, 2, 2e7);
    CHECK(modulus <= 420);
  }
  CHECK(moduli == 198);
}

// Only here do primes beyond the last stage have leaves, few enough to be taken at once.
TEST_CASE("the weighted formula agrees with the plain count where batches are sparse") {
  std::mt19937_64 random(35);
  const Engine engine = engines_under_test().front().engine;
  const Engine cpu = cpu_engine();
  for (const Weight weight : {Weight{1, 1}, {2, 1}, {0, 4}, {1, 7}, {0, 67}}) {
    const u64 x = by_platform<u64>(300, 30, 30'000) * 1'000'000'000 / count_classes(weight.modulus);
    const u64 y = 8 * integer_root(x, 3);
    Tuning tuning{.hard_width = by_platform(30, 30, 200) * kWordWidth};
    tuning.most_narrow_divisor = random() % 2 * kMostNarrowDivisor;
    CAPTURE(weight.power, weight.modulus);
    const Sums sums = weighted_pi(engine, {x, y, y}, weight, tuning);
    CHECK(decimals(sums) == decimals(weighted_pi(cpu, choose_parameters(x, cpu, weight), weight)));
    if (weight.power == 0) {
      CHECK((std::accumulate(sums.begin(), sums.end(), WideSum{}).low ==
             prime_pi(cpu, choose_parameters(x, cpu))));
    }
  }
}

TEST_CASE("the weighted formula gives the published sums and residues") {
  const std::vector<NamedEngine> engines = engines_under_test();
  const u128 stop = u128{by_platform<u64>(1'000, 1, 1'000'000'000)} * 1'000'000'000;
  std::size_t turn = 0;
  Sums sums;
  std::pair<u128, Weight> latest;
  for (const verify::KnownTotal& known : verify::known_totals(stop)) {
    if (known.x < kLeastX) continue;
    const auto& [label, engine] = engines[turn % engines.size()];
    const std::pair own{known.x, Weight{known.power, known.modulus}};
    if (std::exchange(latest, own) != own) {
      sums = weighted_pi(engine, choose_parameters(known.x, engine, own.second), own.second);
      ++turn;
    }
    CAPTURE(label, fmt::to_string(known.x), known.power, known.modulus, known.residue);
    CHECK(sums[known.residue].decimal() == known.digits);
  }
  CHECK(turn > 40);
}

TEST_CASE("a weighted job fits the memory that its refusal names") {
  const bool is_gpu = engines_under_test().front().engine.gpu != nullptr;
  const auto within = [&](u64 cap) {
    return is_gpu ? make_gpu_engine(1, cap) : cpu::make_engine(2, cap);
  };
  const u64 x = by_platform<u64>(100'000'000'000, 1'000'000'000, 100'000'000'000'000);
  for (const Weight weight : {Weight{2, 1}, {1, 19}}) {
    const u64 least = named_mebibytes(
        message_of<MachineError>([&] { choose_parameters(x, within(kMiB), weight); }));
    const Engine capped = within(least * kMiB);
    const Engine free = engines_under_test().front().engine;
    CHECK(decimals(weighted_pi(capped, choose_parameters(x, capped, weight), weight)) ==
          decimals(weighted_pi(free, choose_parameters(x, free, weight), weight)));
  }
}

TEST_CASE("an engine and the CPU share a weighted job, check each other, and resume it") {
  const u64 x = by_platform<u64>(100'000'000'000, 1'000'000'000, 100'000'000'000'000);
  const Engine engine = engines_under_test().front().engine;
  const Engine cpu = cpu::make_engine(1);
  const Weight weight{1, 5};
  const Parameters parameters = choose_parameters(x, engine, weight);
  const Tuning tuning{.launch_weight = 1e6, .most_cpu_task = 1e5, .least_cpu_task = 5e4};
  const LongQuestion question{
      "weighted", "sum", [&](const Scheduler& scheduler, Range, const auto&) {
        return fmt::to_string(
            fmt::join(decimals(weighted_pi(scheduler, parameters, weight, tuning)), " "));
      }};
  const std::string expected = question.answer(on(engine), {});
  CHECK(question.answer(Resources{{&engine, &cpu}}, {}) == expected);
  const Scheduler checked(checked_at_once(on(engine)));
  CHECK(question.answer(checked, {}) == expected);
  CHECK(checked.spot_checks() >= 3);

  const Folder folder;
  for (const double share : {0.2, 0.6, 0.95}) {
    const Resources resources = interrupted_after(share, on(share == 0.6 ? cpu : engine));
    CHECK_THROWS_AS(question.answer_resumably(resources, {}, folder / ""), Interrupted);
  }
  CHECK(question.answer_resumably(on(engine), {}, folder / "") == expected);
}

// A prime near the root times the width of the widest segment passes 2^64.
TEST_CASE("at 1e27, the first places of a weighted P2 do not depend on the segments' width") {
  const Plan plan({kMostWeightedX, 1'100'000'000, 1'100'000'000});
  const WeightPlan weighted({0, 4});
  const WorkProfile profile = profile_of(Term::kP2, plan);
  const Range unit{plan.p2_indices.start, plan.p2_indices.start + u64{3600} * kWordWidth - 1};
  const auto sum_with = [&](const Engine& engine, const Tuning& tuning) {
    const auto phase = phase_for<WeightedSum>({Term::kP2, plan, profile, tuning, 1, &weighted});
    return phase.start(engine, plan.p2_indices).run({unit});
  };
  CHECK((sum_with(engines_under_test().front().engine,
                  {.cpu_easy_width = 786'240, .cpu_easy_rows = 4096, .least_cpu_task = 4e7}) ==
         sum_with(cpu_engine(), {.cpu_easy_width = 240'000})));
}

// The tables are too large for the shim.
TEST_CASE_IF(on_whole_gpu(), "at the top of their range, a GPU's weighted units are the CPU's") {
  const Tuning tuning{.launch_weight = 1e7};
  const Engine gpu = make_gpu_engine(1);
  const Engine cpu = cpu_engine();
  for (const Weight weight : {Weight{1, 1}, {2, 1}, {0, 4}}) {
    const u64 y = weight.power == 2 ? kMostWeightedY : 1'100'000'000;
    const Plan plan({most_x(weight), y, y});
    const WeightPlan weighted(weight);
    for (const auto& [term, profile] : {std::pair{Term::kHard, profile_of(Term::kHard, plan)},
                                        {Term::kEasy, profile_of(Term::kEasy, plan)},
                                        {Term::kP2, profile_of(Term::kP2, plan)}}) {
      const auto phase = phase_for<WeightedSum>({term, plan, profile, tuning, 1, &weighted});
      const auto [first, last] = phase.spec.indices;
      const auto on_gpu = phase.start(gpu, {first, last});
      const auto on_cpu = phase.start(cpu, {first, last});
      for (const double share : {0.0, 0.001, 0.3, 0.9}) {
        const u64 low = profile.reach(first, share * profile.total(), last + 1);
        const Range unit{low, profile.reach(low, 3e7, last + 1) - 1};
        CAPTURE(phase.spec.id, low);
        CHECK((on_gpu.run({unit}) == on_cpu.run({unit})));
      }
    }
  }
}

}  // namespace
}  // namespace warpsieve::test
