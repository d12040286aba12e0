#include "verify/compare.hpp"

#include "verify/judges.hpp"
#include "verify/known_values.hpp"

namespace warpsieve::verify {

void Comparison::record(Range range, u64 counted, u64 expected) {
  ++checks;
  if (counted == expected) return;
  ++failed_checks;
  if (mismatches.size() < kMismatchesKept) mismatches.push_back({range, counted, expected});
}

std::unique_ptr<Engine> make_judge_for(const Engine& engine, u32 threads) {
  if (engine.name() == "reference") return make_gmp_engine(threads);
  return make_reference_engine(threads, std::nullopt);
}

Comparison compare_chunks(Engine& engine, Engine& judge, Range range,
                          const ProgressCallback& progress) {
  Comparison comparison;
  for_each_chunk(
      engine, range, [&](Range chunk) { return engine.count(chunk); },
      [&](Range chunk, u64 counted) {
        if (comparison.checks == 0) judge.prepare(range);  // once, not for every chunk
        comparison.primes += counted;
        comparison.record(chunk, counted, count_primes(judge, chunk, progress));
      });
  return comparison;
}

Comparison compare_known(Engine& engine, u64 stop, const ProgressCallback& progress) {
  Comparison comparison;
  u64 next = 0;
  for (const KnownValue& known : known_values(stop)) {
    if (next <= known.x) comparison.primes += count_primes(engine, {next, known.x}, progress);
    next = known.x + 1;
    comparison.record({0, known.x}, comparison.primes, known.primes);
  }
  return comparison;
}

}  // namespace warpsieve::verify
