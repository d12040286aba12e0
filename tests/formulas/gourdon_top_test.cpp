// Gourdon's formula at 1e30, where its integers are greatest. Narrow slabs keep the lists short.
#include "formulas/random_shapes.hpp"
#include "math/primality/is_prime.hpp"
#include "math/seed_primes.hpp"
#include "platform/limits.hpp"
#include "sieve/gpu_access.hpp"
#include "support/answers.hpp"
#include "support/engines.hpp"

namespace warpsieve::test {
namespace {

using namespace gourdon;

const Parameters kTop{kMostX, kMostZ, kMostZ, 3'000'000};

LeafSum run_unit(const Engine& engine, Term term, const Plan& plan, Range unit) {
  const WorkProfile profile = profile_of(term, plan);
  const Tuning tuning;
  const Phase<LeafSum> phase = phase_for({term, plan, profile, tuning});
  return phase.start(engine, phase.spec.indices).run({unit});
}

// The least prime factor of each number in (after, last], or 0 if none of the primes is one, and
// -μ where all its factors but one are among them.
struct Factored {
  Factored(u64 after, u64 last, std::span<const u32> primes)
      : least(last - after), signs(last - after, -1) {
    std::vector<u64> products(last - after, 1);
    for (const u64 p : primes) {
      for (u64 n = round_up(after + 1, p); n <= last; n += p) {
        const u64 i = n - after - 1;
        if (least[i] == 0) least[i] = p;
        products[i] *= p;
        signs[i] *= n / p % p == 0 ? 0 : -1;
      }
    }
    for (u64 i = 0; i < products.size(); ++i) signs[i] *= products[i] == after + 1 + i ? 1 : -1;
  }

  std::vector<u64> least;
  std::vector<int> signs;
};

TEST_CASE("at 1e30, the hard leaves of the last slab are those of their definition") {
  const Slab slab{kMostZ - 100'000, kMostZ};
  const Plan plan = Plan(kTop).for_slab(slab);
  const std::vector<u32> primes = sieve_small_primes(square_root(kMostZ));
  const Factored m(slab.after, slab.last, primes);
  // These have leaves of prime m, of three factors, and of two that lie beyond the first tags.
  for (const u64 p : {23, 20'011, 390'001, 3'500'017}) {
    const u64 low = round_down(static_cast<u64>(kMostX / p / slab.last), kWordWidth);
    const u64 high =
        std::min(round_up(static_cast<u64>(kMostX / p / slab.after), kWordWidth), low + 96'000);
    const auto index = static_cast<u32>(std::ranges::lower_bound(primes, p) - primes.begin());
    REQUIRE(primes[index] == p);
    const Factored places(low, high, std::span(primes).first(index));
    const u32 stage = std::min(index - kTinyPrimes, plan.last_stage);

    i128 sum = 0;
    i64 signs = 0;
    for (u64 i = 0; i < slab.width(); ++i) {
      const u128 place = kMostX / p / (slab.after + 1 + i);
      const bool is_hard = m.least[i] == 0 ? place >= u128{p} * p : m.least[i] > p;
      if (place <= low || place > high || !is_hard) continue;
      signs += m.signs[i];
      sum += i128{m.signs[i]} *
             std::count(places.least.begin(), places.least.begin() + (place - low), 0);
    }
    // A prime without a stage takes what the others like it cross off before the unit.
    for (u32 i = kTinyPrimes + stage; i < index; ++i) {
      const u64 cofactor = low / primes[i];
      const i64 through = std::ranges::upper_bound(primes, cofactor) - primes.begin();
      REQUIRE(cofactor < primes.back());
      sum -= i128{signs} * (1 + std::max<i64>(through - i, 0));
    }
    const LeafSum found =
        run_unit(engines_under_test().front().engine, Term::kHard, plan, {low, high - 1});
    CAPTURE(p, signs);
    CHECK(signs != 0);
    CHECK(found.weights.at(stage) == signs);
    CHECK((found.sum == sum));
  }
}

TEST_CASE("at 1e30, the first places of P2 are those of their definition") {
  const Plan plan(kTop);
  const u64 low = plan.p2_indices.start;
  const u64 high = low + u64{1024} * kWordWidth;
  std::vector<u64> places;
  for (u64 n = low + 1; n <= high; ++n) {
    if (is_prime_by_trial_and_test(n)) places.push_back(n);
  }
  LeafSum expected{0, {places.size()}, {0}};
  for (auto p = static_cast<u64>(kMostX / (high + 1)) + 1; p <= plan.root; ++p) {
    if (!is_prime_by_trial_and_test(p)) continue;
    expected.sum += std::ranges::upper_bound(places, kMostX / p) - places.begin();
    ++expected.weights[0];
  }
  // The sieve is planned for the last place, which would take its primes up to 2.5e8.
  Plan shortened = plan;
  shortened.p2_indices.stop = high - 1;
  CHECK((run_unit(engines_under_test().front().engine, Term::kP2, shortened, {low, high - 1}) ==
         expected));
}

TEST_CASE_IF(on_cpu(), "at 1e30, no memory is so short that a place could pass 2^60") {
  CHECK_FALSE(are_valid({kMostX, 800'000'000'000, 800'000'000'000}));
  const auto within = [](u64 cap) { return choose_parameters(kMostX, cpu::make_engine(1, cap)); };
  const u64 least = named_mebibytes(message_of<MachineError>([&] { within(kMiB); }));
  CHECK(least > 14'000);  // for the easy primes alone
  CHECK(least < 24'000);
  if (spare_host_bytes() > least * kMiB) CHECK(are_valid(within(least * kMiB)));
}

TEST_CASE_IF(!on_whole_gpu(), "at 1e30, no phase has 2^62 leaves, so their weights fit") {
  const Plan all({kMostX, kMostZ, kMostZ});
  double easy = 0;
  for (const auto& [term, slab] : list_phases(all.parameters)) {
    if (term == Term::kEasy) easy += profile_of(term, all.for_slab(slab)).total();
  }
  CHECK(easy > 1e17);
  CHECK(2 * easy < 0x1p62);
  CHECK(profile_of(Term::kHard, all.for_slab(all.parameters.hard_slabs()[0])).total() < 0x1p62);
}

// The tables take 25 GB on each side.
TEST_CASE_IF(on_whole_gpu(), "at 1e30, a GPU's units of each phase are those of the CPU") {
  const Engine gpu = make_gpu_engine(1, 32 * kGiB);
  if (std::min(usable_gpu_bytes(*gpu.gpu, 0), free_host_bytes()) < 32 * kGiB) {
    WARN("this machine has too little memory for the comparison");
    return;
  }
  const Engine cpu = cpu_engine();
  const Plan all({kMostX, kMostZ, kMostZ, 1'000'000'000, 10'000'000'000});
  const Slabs hard = all.parameters.hard_slabs();
  const Tuning tuning;
  for (const auto& [term, slab] : {std::pair{Term::kHard, hard[0]},
                                   {Term::kHard, hard[hard.size() - 1]},
                                   {Term::kEasy, all.parameters.easy_slabs()[1]},
                                   {Term::kTiles, all.parameters.easy_slabs()[0]},
                                   {Term::kP2, hard[0]}}) {
    const Plan plan = all.for_slab(slab);
    const WorkProfile profile = profile_of(term, plan);
    const auto phase = phase_for({term, plan, profile, tuning});
    const auto [first, last] = phase.spec.indices;
    const auto on_gpu = phase.start(gpu, {first, last});
    const auto on_cpu = phase.start(cpu, {first, last});
    for (const double share : {0.0001, 0.3, 0.9}) {
      const u64 low = profile.reach(first, share * profile.total(), last + 1);
      const Range unit = term == Term::kTiles ? Range{first, first}
                                              : Range{low, profile.reach(low, 1e8, last + 1) - 1};
      CAPTURE(phase.spec.id, unit.start);
      CHECK((on_gpu.run({unit}) == on_cpu.run({unit})));
      if (term == Term::kTiles) break;
    }
  }
}

}  // namespace
}  // namespace warpsieve::test
