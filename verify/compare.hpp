// Checks an engine's counts against something that shares no code with it.
#pragma once

#include <memory>
#include <vector>

#include "driver/driver.hpp"

namespace warpsieve::verify {

struct Mismatch {
  Range range;
  u64 counted;
  u64 expected;
};

struct Comparison {
  static constexpr std::size_t kMismatchesKept = 10;

  u64 checks = 0;
  u64 failed_checks = 0;
  u64 primes = 0;                    // as the engine counted them
  std::vector<Mismatch> mismatches;  // the first few

  void record(Range range, u64 counted, u64 expected);
  bool agrees() const { return failed_checks == 0; }
};

/// The reference, or GMP if `engine` is the reference itself.
std::unique_ptr<Engine> make_judge_for(const Engine& engine, u32 threads);

/// Compares the counts of each of the engine's own chunks.
Comparison compare_chunks(Engine& engine, Engine& judge, Range range,
                          const ProgressCallback& progress = {});

/// Compares with each published π(x) up to `stop`.
Comparison compare_known(Engine& engine, u64 stop, const ProgressCallback& progress = {});

}  // namespace warpsieve::verify
