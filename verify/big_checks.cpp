#include "verify/big_checks.hpp"

#include <set>

#include "platform/threads.hpp"
#include "schedule/phase.hpp"

namespace warpsieve::verify {
namespace {

Comparison compare_big_primes(const Engine& engine, const big::Walk& walk, Range offsets) {
  std::set<u64> listed;
  const auto keep = [&](std::span<const u64> more) { listed.insert(more.begin(), more.end()); };
  big::find_primes(engine, walk, offsets, kMaxU64, keep, {});

  Comparison found{.primes = listed.size(), .engine = engine.name, .against = "GMP"};
  const auto differ = [&](u64 offset, const char* fault) {
    found.fail([&] { return Mismatch{walk.at(offset).get_str(), fault}; });
  };
  // GMP's own search shares no code with ours.
  for (Big prime = walk.at(offsets.start) - 1;; Heartbeat::beat_if_due()) {
    mpz_nextprime(prime.get_mpz_t(), prime.get_mpz_t());
    if (prime > walk.at(offsets.stop)) break;
    ++found.oracle_primes;
    const u64 offset = Big(prime - walk.origin).get_ui();
    if (listed.erase(offset) == 0) differ(offset, "is prime, but was not listed");
  }
  for (const u64 offset : listed) differ(offset, "was listed, but is not prime");
  found.checks = found.oracle_primes + listed.size();
  return found;
}

}  // namespace

Comparison check_big_window(const Scheduler& scheduler, const big::Walk& walk, Range offsets) {
  const auto start = [&](const Engine& engine, Range /*indices*/) {
    const auto run = [&](const WorkUnit& unit) {
      Comparison all;
      const auto cut = [](Range rest) { return rest.first(u64{1} << 20); };
      for_each_piece(unit.indices, cut, [&](Range piece) {
        all.add(compare_big_primes(engine, walk, piece));
        if (unit.progress) unit.progress(piece);
      });
      return all;
    };
    return Worker<Comparison>{run, 16 * walk.spacing(), "a shallow sieve, beside GMP's search"};
  };
  return scheduler.run(Phase<Comparison>{
      {.id = "verify " + walk.name(), .indices = offsets}, start, std::mem_fn(&Comparison::add)});
}

}  // namespace warpsieve::verify
