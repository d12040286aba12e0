#pragma once

#include "schedule/scheduler.hpp"

namespace warpsieve {

u64 count_by_sieving(const Scheduler& scheduler, Range range);

/// π(x) by Gourdon's formula, for x up to 1e27. Its parameter y is this share of the best.
u128 prime_pi(const Scheduler& scheduler, u128 x, double share_of_y = 1);

/// A way to π(x), which may check itself.
struct PiRoute {
  std::string name;  // as part of a phase's id
  std::function<u128(const Scheduler&, u128 x)> pi = [](const Scheduler& scheduler, u128 x) {
    return prime_pi(scheduler, x);
  };
};

/// π(stop) - π(start - 1).
u128 count_by_formula(const Scheduler& scheduler, WideRange range, const PiRoute& route = {});

/// Runs π(x) as a part of a job that has `work_left`, and takes its work off that.
u128 pi_within(const Scheduler& scheduler, u128 x, const PiRoute& route, double& work_left);

/// The work of π(x), in a unit of its own.
double pi_work(u128 x);

}  // namespace warpsieve
