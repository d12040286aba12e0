// Workers that factor every number of a unit, and give the factors to its output in one of the
// formats of factorization.hpp.
#pragma once

#include "matches/phases.hpp"
#include "questions/factors/factorization.hpp"

namespace warpsieve::factors {

/// The least prime factor of an odd number above 1, by Pollard's rho method.
u64 least_prime_factor(u64 number);

/// Appends the prime factors of any number in ascending order. 0 and 1 have none.
void append_prime_factors(u64 number, std::vector<u64>& factors);

/// Lists sieving primes within a unit. It needs no scheduler, which would silence the heartbeat.
inline void list_sieving_primes(const Engine& engine, Range range, const NumberSink& sink) {
  plan_matches(engine, Window::of({}, range), {.lists = true}).start()->list({range}, {sink});
}

template <class Format>
Worker<NoResult> start_on_gpu(gpu::Context& context, Range range);

/// A worker that takes each unit in segments of the factorizer's size.
template <class Factorizer>
Worker<NoResult> segment_worker(const std::shared_ptr<Factorizer>& factorizer) {
  const auto run = [factorizer](const WorkUnit& unit) {
    const auto cut = [&](Range rest) { return rest.first(factorizer->segment_size()); };
    for_each_piece(unit.indices, cut, [&](Range segment) {
      factorizer->write(segment, unit.output);
      if (unit.progress) unit.progress(segment);
    });
    return NoResult{};
  };
  return {run, static_cast<double>(factorizer->segment_size())};
}

}  // namespace warpsieve::factors
