#include "questions/tally/sum.hpp"

#include "matches/sieve_phase.hpp"

namespace warpsieve {

u128 sum_primes(const Scheduler& scheduler, Range range) {
  return scheduler.run(sieve_phase({"sum", range}, [](const SieveUnit& unit) {
    u128 sum = 0;
    for (const u64 prime : kPrimesWithoutBits) sum += unit.own.contains(prime) ? prime : 0;
    fold_primes(unit.sieve, unit.stretch, SumOffsets{}, [&](const FoldResult& piece) {
      sum += u128{piece.summary.primes} * PrimeBits{piece.range}.origin() + piece.summary.total;
    });
    return sum;
  }));
}

}  // namespace warpsieve
