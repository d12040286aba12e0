#include "api/cpp/options.hpp"
#include "api/prime_walk.hpp"

namespace warpsieve {

std::shared_ptr<detail::PrimeWalk> PrimeRange::open() const {
  SolverOptions options = solver_options(options_);
  if (options.engine == EngineChoice::kAuto) options.engine = EngineChoice::kCpu;
  return std::make_shared<detail::PrimeWalk>(request_for(start_, stop_, selection_),
                                             std::move(options), descends_);
}

Sieve::Batch PrimeRange::Iterator::next_batch(detail::PrimeWalk& walk) { return walk.next_batch(); }

}  // namespace warpsieve
