// Checks someone's list of primes.
#pragma once

#include "verify/compare.hpp"

namespace warpsieve::verify {

struct Finding {
  static constexpr std::size_t kExamplesKept = 10;

  u64 count = 0;
  std::vector<u64> examples;  // the least few

  void add(u64 number) {
    ++count;
    if (examples.size() < kExamplesKept) examples.push_back(number);
  }

  void add(const Finding& later) {
    count += later.count - later.examples.size();
    for (const u64 number : later.examples) add(number);
  }

  void serialize(auto& archive) { archive(count, examples); }
};

struct Audit {
  u64 entries = 0;
  u64 outside = 0;  // the range, and so not checked
  u64 primes = 0;
  Finding not_prime;
  Finding missing;
  Finding repeated;

  void serialize(auto& archive) { archive(entries, outside, primes, not_prime, missing, repeated); }
  bool is_clean() const { return not_prime.count + missing.count + repeated.count == 0; }
};

/// Replaces each entry that is among the sorted `primes` with -1. In `listed`, which starts as
/// zeros, sets bit i if prime i is among the entries.
void match_on_gpu(gpu::Context& context, std::span<const u64> primes, std::span<u64> entries,
                  std::span<u32> listed);

/// From the least entry to the greatest. Throws RequestError if there is none, or if sieving that
/// would be a long job that nothing in the list suggests.
Range range_of_list(std::span<const u64> entries);

Audit audit_list(const Scheduler& scheduler, Range range, std::vector<u64> entries);

}  // namespace warpsieve::verify
