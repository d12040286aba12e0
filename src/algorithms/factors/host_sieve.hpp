#pragma once

#include "sieve/chunks.hpp"

namespace warpsieve::factors {

/// Factors a range on the host's threads, with sieving primes from the engine.
void sieve_on_host(Engine& engine, Range range, const TextSink& sink, const ProgressCallback& done);

}  // namespace warpsieve::factors
