// The search for least primes among the bits of a stretch, on either processor.
#pragma once

#include <functional>

#include "sieve/chunks.hpp"

namespace warpsieve::goldbach {

struct Findings;

struct FindingsSink {
  /// The record among the numbers before the next piece, or none if all least primes are wanted.
  std::function<std::optional<u64>()> record;
  std::function<void(Range piece, const Findings&)> take;
};

struct Searcher {
  std::shared_ptr<PreparedSieve> sieve;
  std::function<void(const Stretch&, const FindingsSink&)> run;
};

/// The engine must outlive the result.
Searcher start_on_host(const Engine& engine, Range range);
Searcher start_on_gpu(const Engine& engine, Range range);

}  // namespace warpsieve::goldbach
