#include "support/oracle.hpp"

#include <map>

#include "platform/limits.hpp"
#include "schedule/scheduler.hpp"
#include "support/catch.hpp"
#include "verify/compare.hpp"
#include "verify/oracles.hpp"

namespace warpsieve::test {

namespace {

const Engine& oracle_for(Range range) {
  static const auto reference = verify::make_reference_engine(usable_threads(), std::nullopt);
  static const auto gmp = verify::make_gmp_engine(usable_threads());
  return range.width() * 200 < square_root(range.stop) ? gmp : reference;
}

void check_agrees(const verify::Comparison& comparison, Range range) {
  CAPTURE(range.start, range.stop);
  CHECK(comparison.checks > 0);
  for (const verify::Mismatch& mismatch : comparison.mismatches)
    FAIL_CHECK(mismatch.subject << ": " << mismatch.fault);
}

}  // namespace

u64 expected_count(Range range) {
  static std::map<std::pair<u64, u64>, u64> answers;
  const auto [answer, is_new] = answers.try_emplace({range.start, range.stop});
  if (is_new) answer->second = count_primes(oracle_for(range), range);
  return answer->second;
}

void check_bits(const Engine& engine, Range range) {
  verify::Comparison comparison = verify::compare_bits(engine, oracle_for(range), {range});
  comparison.record("the count", comparison.primes, comparison.oracle_primes);
  check_agrees(comparison, range);
}

void check_answers(const Engine& engine, Range range, bool with_factors) {
  verify::Comparison comparison;
  verify::compare_answers(engine, oracle_for(range), range, {}, comparison);
  if (with_factors && engine.name != "table") verify::compare_factors(engine, range, comparison);
  check_agrees(comparison, range);
}

void check_count(const Engine& engine, Range range) {
  CAPTURE(range.start, range.stop);
  CHECK(count_primes(engine, range) == expected_count(range));
}

void check_around(const Engine& engine, u64 edge, u64 width) {
  for (const u64 end : {edge - 1, edge, edge == kMaxU64 ? edge - 2 : edge + 1}) {
    check_count(engine, {end - std::min(end, width), end});
    check_count(engine, Range{end, kMaxU64}.first(width));
  }
}

Range random_range(std::mt19937_64& random, u32 start_bits, u32 width_bits) {
  const auto below = [&](u32 bits) {
    const u64 shift = 63 - random() % bits;
    return (random() | u64{1} << 63) >> shift;
  };
  const u64 start = below(start_bits);
  return Range{start, kMaxU64}.first(below(width_bits));
}

}  // namespace warpsieve::test
