#include "questions/list/device_list.hpp"

#include "matches/sieve_phase.hpp"
#include "matches/tuplets.hpp"

namespace warpsieve {

void fill_device_list(const Scheduler& scheduler, Range range, DeviceList& list) {
  // The CPU takes part only in spot checks, which compare the primes themselves.
  const auto list_on_host = [](const SieveUnit& unit) {
    u64 count = 0;
    select_tuplets(unit.sieve, unit.stretch, 1, [&](std::span<const u64> primes) {
      unit.output(files::bytes_of(primes));
      count += primes.size();
    });
    return count;
  };
  const auto start = [&](const Engine& engine, Range indices) {
    return engine.gpu ? start_device_list_worker(*engine.gpu, indices, list)
                      : sieve_worker(engine, indices, Need::kBits, {}, list_on_host);
  };
  scheduler.run(Phase<u64>{sieve_spec({"to_device", range}), start});
}

}  // namespace warpsieve
