// Workers that factor every number of a unit, and give the factors to its output in one of the
// formats of math/factorization.hpp.
#pragma once

#include "matches/phases.hpp"
#include "questions/factors/factorization.hpp"

namespace warpsieve::factors {

/// On the host's threads, with sieving primes from the engine.
template <class Format>
Worker<NoResult> start_on_host(const Engine& engine, Range range);

template <class Format>
Worker<NoResult> start_on_gpu(gpu::Context& context, Range range);

/// A worker that takes each unit in segments of the factorizer's size.
template <class Factorizer>
Worker<NoResult> segment_worker(const std::shared_ptr<Factorizer>& factorizer) {
  const auto run = [factorizer](const WorkUnit& unit) {
    for (std::optional<Range> rest = unit.indices; rest;) {
      const Range segment = rest->first(factorizer->segment_size());
      factorizer->write(segment, unit.output);
      if (unit.progress) unit.progress(segment);
      rest = rest->after(segment);
    }
    return NoResult{};
  };
  return {run, static_cast<double>(factorizer->segment_size())};
}

}  // namespace warpsieve::factors
