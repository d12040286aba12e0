// The sieve and the formulas on each of the CPU's paths. These are quick enough for an emulator.
#include <numeric>

#include "formulas/gourdon/cpu/loops.hpp"
#include "formulas/gourdon/cpu/weighted_loops.hpp"
#include "formulas/mertens/host_loops.hpp"
#include "formulas/random_shapes.hpp"
#include "schedule/scheduler.hpp"
#include "sieve/chunks.hpp"
#include "sieve/cpu/cpu_engine.hpp"
#include "verify/known_values.hpp"
#include "verify/reference_sieve.hpp"

namespace warpsieve::test {
namespace {

TEST_CASE("the first path is the default, and only the last has the portable loops") {
  const std::vector<cpu::VectorPath> paths = cpu::available_paths();
#ifdef __aarch64__
  CHECK(paths.front().name == "neon");
#endif
  CHECK(cpu::make_engine(1).source->kernel() == paths.front().name);
  for (const cpu::VectorPath& path : paths) {
    CAPTURE(path.name);
    const gourdon::LeafLoops loops = gourdon::loops_for(path.instructions);
    std::vector are_portable{path.mark_sparse == cpu::kPortablePath.mark_sparse,
                             path.mark_roots == cpu::kPortablePath.mark_roots,
                             path.count_bits == cpu::kPortablePath.count_bits,
                             loops.sum_easy_leaves == gourdon::kPortableLoops.sum_easy_leaves,
                             loops.sum_hard_leaves == gourdon::kPortableLoops.sum_hard_leaves};
    for (const gourdon::Weight weight : {gourdon::Weight{1, 1}, {0, 4}}) {
      const gourdon::WeightedLoops own = gourdon::weighted_loops_for(weight, path.instructions);
      const gourdon::WeightedLoops portable = gourdon::portable_weighted_loops(weight);
      are_portable.push_back(own.sum_easy_leaves == portable.sum_easy_leaves);
      are_portable.push_back(own.sum_hard_leaves == portable.sum_hard_leaves);
    }
    CHECK(are_portable == std::vector(are_portable.size(), &path == &paths.back()));
  }
}

TEST_CASE("every path counts the bits of any number of words, however full they are") {
  std::mt19937_64 random(40);
  const std::vector<u64> full(20'000, kMaxU64);
  std::vector<u64> words(100);
  for (u64& word : words) word = random();
  for (const cpu::VectorPath& path : cpu::available_paths()) {
    CAPTURE(path.name);
    CHECK(path.count_bits(full) == 64 * full.size());
    for (u64 size = 0, ones = 0; size < words.size(); ones += std::popcount(words[size++]))
      REQUIRE(path.count_bits({words.data(), size}) == ones);
  }
}

TEST_CASE("every path sieves as the reference does, with and without buckets") {
  for (const u64 start : {u64{7}, u64{10'000'000'000}, u64{100'000'000'000'000}}) {
    const Range range{start, start + 30'000'000};
    const std::vector<u64> expected = verify::ReferenceSieve(range.stop, 2).primes(range);
    for_each_engine([&](const Engine& engine) {
      CAPTURE(start);
      CHECK(count_primes(engine, range) == expected.size());
      std::vector<u64> primes(expected.size());
      u64* end = primes.data();
      read_bits(engine, {range}, [&](const PrimeBits& bits) {
        REQUIRE(cpu::count_bits(bits) <= static_cast<u64>(primes.data() + primes.size() - end));
        end = cpu::write_primes(bits, end);
      });
      CHECK((primes == expected));
    });
  }
}

TEST_CASE("every path gives the reference's counts and sums, whatever the formula's parameters") {
  constexpr u64 kMost = 30'000'000;
  const std::vector<u64> primes = verify::ReferenceSieve(kMost, 2).primes({0, kMost});
  std::mt19937_64 random(41);
  u64 count = 0;
  u64 sum = 0;
  std::array<u64, 12> classes{};
  for (u64 x = 1000; x <= kMost; x += x / 3) {
    for (; count < primes.size() && primes[count] <= x; ++count) {
      sum += primes[count];
      ++classes[primes[count] % 12];
    }
    const gourdon::Parameters parameters = in_random_slabs(random, random_parameters(random, x));
    gourdon::Parameters weighted = parameters;
    weighted.z = weighted.y;
    const gourdon::Tuning tuning = random_tuning(random, x);
    for_each_engine([&](const Engine& engine) {
      CAPTURE(x, parameters.y, parameters.z);
      CHECK((gourdon::prime_pi(engine, parameters, tuning) == count));
      CHECK((gourdon::weighted_pi(engine, weighted, {1, 1}, tuning)[0] == WideSum{sum}));
      for (const u32 modulus : {3, 4, 12}) {
        std::vector<WideSum> expected(modulus);
        for (u32 residue = 0; residue < 12; ++residue)
          expected[residue % modulus] += WideSum{classes[residue]};
        CHECK((gourdon::weighted_pi(engine, weighted, {0, modulus}, tuning) == expected));
      }
    });
  }
}

TEST_CASE("every path gives the published counts and sums, by narrow divisions and by wide ones") {
  const auto [x, primes] = verify::known_values(1'000'000'000'000).back();
  const std::vector<verify::KnownTotal> totals = verify::known_totals(100'000'000'000);
  for (const cpu::VectorPath& path : cpu::available_paths()) {
    const Engine engine = cpu::make_engine(2, {}, {path});
    for (const u64 most_narrow : {gourdon::kMostNarrowDivisor, u64{0}}) {
      CAPTURE(path.name, most_narrow);
      const gourdon::Tuning tuning{.most_narrow_divisor = most_narrow};
      CHECK((gourdon::prime_pi(engine, gourdon::choose_parameters(x, engine), tuning) == primes));
      u32 checked = 0;
      for (const verify::KnownTotal& total : totals) {
        if (total.x != totals.back().x || total.modulus > 4) continue;
        const gourdon::Weight weight{total.power, total.modulus};
        const gourdon::Parameters parameters = gourdon::choose_parameters(total.x, engine, weight);
        CHECK(gourdon::weighted_pi(engine, parameters, weight, tuning)[total.residue].decimal() ==
              total.digits);
        ++checked;
      }
      CHECK(checked >= 3);
    }
  }
}

// With every sign alike and the least n, the sums in doubles are at their greatest.
TEST_CASE("Mertens' coprime terms are exact where their sums are greatest") {
  using namespace mertens;
  constexpr u64 kY = (u64{1} << 49) - 1;
  constexpr u32 kWords = kCoprimesAtOnce / 256;
  for (const int sign : {1, -1}) {
    Word word{};
    word.classes.fill(sign > 0 ? kMaxU64 : 0);
    std::vector<Word> words(kWords, word);
    const Quotient y{kY, 0, 1, kY, kY};
    u128 expected = 0;
    for (u64 n = 1; n < u64{kWords} * kWordPlaces; ++n) {
      const u64 v = kY / n;
      if (std::gcd(n, 30) == 1)
        expected -= u128{v - v / 2 - v / 3 - v / 5 + v / 6 + v / 10 + v / 15 - v / 30} * sign;
    }
    const Chunk chunk{{0, kWords * kWordPlaces - 1}, words.data()};
    CHECK((add_coprime_terms(chunk, {0, kCoprimesAtOnce}, {&y, 1}, {}).sum == expected));
  }
}

}  // namespace
}  // namespace warpsieve::test
