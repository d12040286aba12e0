#include "algorithms/counting/count.hpp"

#include "algorithms/sieve_phase.hpp"

namespace warpsieve {

u64 count_by_sieving(const Scheduler& scheduler, Range range) {
  return scheduler.run(sieve_phase({"count", range, Need::kCount}, [](const SieveUnit& unit) {
    return count_primes(unit.sieve, unit.stretch);
  }));
}

}  // namespace warpsieve
