// The formulas for the sums of arithmetic functions, beside plain sums.
#include "formulas/mertens/mertens.hpp"

#include <numeric>

#include "formulas/mertens/host_loops.hpp"
#include "formulas/mertens/short_division.hpp"
#include "support/engines.hpp"
#include "support/functions.hpp"
#include "verify/known_values.hpp"

namespace warpsieve::test {
namespace {

using namespace mertens;

// Narrow paths end early, and tables, tasks and chunks are small.
mertens::Tuning small_tuning(std::mt19937_64& random) {
  const Sizes sizes{static_cast<double>(200 + random() % 20'000),
                    static_cast<double>(3000 + random() % 300'000),
                    2000 + random() % 100'000,
                    random() % 2 == 0 ? 0.0 : 3.0,
                    static_cast<u32>(1 + random() % 200),
                    1};
  return {small_sieve(random),
          sizes,
          sizes,
          static_cast<u32>(1 + random() % 12) * kWordPlaces,
          {static_cast<u32>(random() % 3 == 0 ? 0 : 10 + random() % 54)}};
}

Parameters seeded_parameters(Function function, u128 x, std::mt19937_64& random) {
  const Range allowed = allowed_u(function, x);
  const double share = std::uniform_real_distribution()(random);
  const auto u = static_cast<u64>(
      allowed.start * std::pow(static_cast<double>(allowed.stop) / allowed.start, share));
  return {function, x, std::clamp(u, allowed.start, allowed.stop),
          static_cast<u32>(8 + random() % 25)};
}

std::string digits_of(i128 sum) { return resized<WideSum>(sum).signed_decimal(); }

TEST_CASE("each formula agrees with a plain sum for seeded x, parameters and sizes") {
  constexpr u64 kMost = 400'000;
  std::mt19937_64 random(34);
  const Engine engine = outer_engines().front();
  for (const Function function : kFunctionsWithFormula) {
    const std::vector<i128> sums = plain_sums(function, kMost);
    for (u32 i = 0; i < (on_cpu() || on_whole_gpu() ? 500U : 12U); ++i) {
      const u64 x =
          static_cast<u64>(kLeastX) + (i < 4 ? i : random() % ((kMost - 4096) >> random() % 6));
      const Parameters parameters = seeded_parameters(function, x, random);
      const mertens::Tuning tuning = small_tuning(random);
      CAPTURE(functions::name_of(function), x, parameters.u, parameters.skew, tuning.widths.shift);
      REQUIRE(sum_up_to(engine, parameters, tuning).signed_decimal() == digits_of(sums[x]));
    }
  }
}

TEST_CASE("each formula gives the published sums, by its narrow paths and by its wide ones") {
  std::mt19937_64 random(35);
  const u128 last = on_whole_gpu() ? 100'000'000'000'000'000
                    : on_cpu()     ? 100'000'000'000
                                   : 100'000'000;
  for (const Engine& engine : outer_engines()) {
    for (const Function function : kFunctionsWithFormula) {
      const std::vector<verify::KnownSum> known = verify::known_sums(function, last);
      for (const auto& [x, digits] : std::span(known).last(2)) {
        Parameters parameters = choose_parameters(function, x, engine);
        parameters.skew = 8 + random() % 25;
        const u32 shift = x == known.back().x ? 0 : 16 + random() % 40;
        CAPTURE(functions::name_of(function), static_cast<u64>(x), parameters.skew, shift);
        CHECK(sum_up_to(engine, parameters, {.widths = {shift}}).signed_decimal() == digits);
      }
    }
  }
}

TEST_CASE("a unit gives the same on this engine as on the CPU, wherever it is cut") {
  std::mt19937_64 random(36);
  const Engine engine = outer_engines().front();
  const Engine cpu = cpu_engine();
  const mertens::Tuning usual;
  for (u32 i = 0; i < 12; ++i) {
    const Plan plan(seeded_parameters(kFunctionsWithFormula.at(i % 4),
                                      100'000'000 + random() % 100'000'000, random));
    const mertens::Tuning small = small_tuning(random);
    const Range unit{kWordPlaces * (random() % 5),
                     std::min<u64>(plan.indices.stop, 40 * kWordPlaces - 1)};
    const Range head = unit.first(kWordPlaces * (1 + random() % 4));
    const Worker<Part> worker = phase_for(plan, small).start(engine, plan.indices);
    Part joined = worker.run({head});
    joined += worker.run({unit.after(head).value()});
    CHECK(serialization::pack(joined) ==
          serialization::pack(phase_for(plan, usual).start(cpu, unit).run({unit})));
  }
}

// Nobody can wait for a whole sum at 1e26, so its terms are checked one kind at a time.
struct MadeUpChunk {
  MadeUpChunk(u64 start, std::mt19937_64& random) : words(127), within_group(127) {
    for (Word& word : words) {
      for (u64& bits : word.classes) {
        const u64 plus = random() & kMaxU32;
        bits = plus | (plus | random()) << 32;
      }
    }
    chunk = {
        {start, start + kMostTablePlaces - 1}, words.data(), within_group.data(), &before_group};
    sum_group(chunk, 0);
    for (u64 n = start, sum = 0; n <= chunk.places.stop; ++n) {
      signs.push_back(std::gcd(n, 30) == 1 ? chunk.sign_of(coprimes_up_to(n) - 1) : 0);
      sums.push_back(static_cast<i64>(sum += signs.back()));
    }
  }

  std::vector<Word> words;
  std::vector<i32> within_group;
  i64 before_group = 0;
  Chunk chunk{};
  std::vector<i32> signs;
  std::vector<i64> sums;
};

TEST_CASE_IF(on_cpu(), "the terms of quotients up to 1e26 equal plain sums of 128 bits") {
  std::mt19937_64 random(37);
  std::vector<i16> table(kMostTablePlaces);
  for (u32 bits = 36; bits <= 86; bits += 2) {
    const u128 y = (u128{random()} << 64 | random() | u128{1} << 127) >> (128 - bits);
    const u64 root = quick_root(2 * y);
    REQUIRE(root == wide_square_root(2 * y));
    const Quotient quotient{static_cast<u64>(y), static_cast<u32>(y >> 64),
                            random() % 2 == 0 ? INT32_MAX : -1, root, root};
    CAPTURE(bits);

    const MadeUpChunk high(round_down(static_cast<u64>(y / root) * (1 + random() % 3), kWordPlaces),
                           random);
    const auto [start, stop] = high.chunk.places;
    Terms plain;
    for (auto n = static_cast<u64>(y / (stop + 1)) + 1; n <= root && y / n >= start; ++n) {
      if (std::gcd(n, 30) == 1)
        plain += {-u128(quotient.weight) * high.sums[y / n - start], -u128(quotient.weight)};
    }
    const Places places(high.chunk.places, {});
    for (const Terms& found :
         {add_with_table(high.chunk, {places, 0, 1}, &quotient, {}, table.data()),
          add_items(SparseTerms{high.chunk, places, &quotient, 1, 3}, 0, 3)})
      CHECK((found.sum == plain.sum && found.weight == plain.weight && plain.weight != 0));

    const MadeUpChunk low(round_down(root >> (1 + random() % (bits / 2)), kWordPlaces), random);
    const Coprimes ns{low.chunk.places.start / 30 * 8,
                      low.chunk.places.start / 30 * 8 + kCoprimesAtOnce};
    u128 sum = 0;
    for (u64 n = low.chunk.places.start + 1; n <= coprime_at(ns.end - 1); ++n) {
      const u128 v = y / n;
      const u128 coprimes = v - v / 2 - v / 3 - v / 5 + v / 6 + v / 10 + v / 15 - v / 30;
      sum -= coprimes * low.signs[n - low.chunk.places.start] * quotient.weight;
    }
    CHECK((add_coprime_terms(low.chunk, ns, {&quotient, 1}, {}).sum == sum));
    CHECK(
        (add_items(CoprimeTerms{low.chunk, ns, &quotient, 1, INT32_MAX}, 0, ns.size()).sum == sum));
  }
}

TEST_CASE_IF(on_cpu(), "a short quotient is exact at every size, on both sides of a multiple") {
  std::mt19937_64 random(38);
  u32 taken = 0;
  for (u32 i = 0; i < 300'000; ++i) {
    const u64 greatest = (i % 3 == 0 ? kMaxU64 : random()) >> (3 + i % 55);
    const ShortDivision division({greatest}, {});
    const u64 n = (greatest >> 29) + (random() >> (33 + random() % 31));
    if (!division.takes(n)) continue;
    ++taken;
    const u64 multiple = round_down(greatest >> random() % 2 * (random() % 20), n);
    for (const u64 y : {greatest, multiple, std::max<u64>(multiple, 1) - 1}) {
      const u32 v = division.divisor(n).of(division.dividend({y}));
      if (v != y / n || add_coprimes_up_to(7, v) != 7 + coprimes_up_to(v)) FAIL(y << " / " << n);
    }
  }
  CHECK(taken > 200'000);
}

TEST_CASE_IF(on_cpu(), "1e22 needs no larger u within 8 GiB, and too little memory is refused") {
  const u128 x = u128{100'000'000'000} * 100'000'000'000;
  for (const Function function : {Function::kMu, Function::kLambda, Function::kPhi}) {
    CHECK(choose_parameters(function, x, cpu::make_engine(2, 8 * kGiB)).u == best_u(function, x));
    CHECK(are_valid({function, kMostX, best_u(function, kMostX)}));
    const u64 needed = named_mebibytes(message_of<MachineError>(
        [&] { choose_parameters(function, x, cpu::make_engine(2, kMiB)); }));
    const Engine tight = cpu::make_engine(2, needed * kMiB);
    const Plan plan(choose_parameters(function, x, tight));
    const mertens::Tuning tuning;
    CHECK_NOTHROW(phase_for(plan, tuning).start(tight, plan.indices));
  }
}

}  // namespace
}  // namespace warpsieve::test
