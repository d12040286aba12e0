#include "questions/tally/count.hpp"

#include "formulas/gourdon/gourdon.hpp"
#include "formulas/gourdon/parameters.hpp"
#include "matches/sieve_phase.hpp"

namespace warpsieve {

u64 count_by_sieving(const Scheduler& scheduler, Range range) {
  return scheduler.run(sieve_phase({"count", range, Need::kCount}, [](const SieveUnit& unit) {
    return count_primes(unit.sieve, unit.stretch);
  }));
}

u128 prime_pi(const Scheduler& scheduler, u128 x, double share_of_y) {
  if (x < 2) return 0;
  if (x < gourdon::kLeastX) return count_by_sieving(scheduler, {0, static_cast<u64>(x)});
  const auto [y, z] = scheduler.agree<std::array<u64, 2>>(
      fmt::format("y and z of pi({}), at {} of the best", x, share_of_y), [&] {
        const gourdon::Parameters best =
            gourdon::choose_parameters(x, scheduler.engine(), share_of_y);
        return std::array{best.y, best.z};
      });
  if (!gourdon::are_valid({x, y, z})) throw DataError("the checkpoint makes no sense");
  return gourdon::prime_pi(scheduler, {x, y, z});
}

double pi_work(u128 x) { return gourdon::cpu_seconds(x, 1); }

u128 pi_within(const Scheduler& scheduler, u128 x, const PiRoute& route, double& work_left) {
  u128 count = 0;
  const double work = pi_work(x);
  scheduler.within_share(work / std::max(work_left, work), [&] { count = route.pi(scheduler, x); });
  work_left -= work;
  return count;
}

u128 count_by_formula(const Scheduler& scheduler, WideRange range, const PiRoute& route) {
  if (range.start <= 2) return route.pi(scheduler, range.stop);
  double work_left = pi_work(range.start) + pi_work(range.stop);
  // The higher end needs the most memory, so any refusal comes first.
  const u128 up_to_stop = pi_within(scheduler, range.stop, route, work_left);
  return up_to_stop - route.pi(scheduler, range.start - 1);
}

}  // namespace warpsieve
