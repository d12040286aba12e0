#pragma once

#include "schedule/scheduler.hpp"

namespace warpsieve {

u64 count_by_sieving(const Scheduler& scheduler, Range range);

}  // namespace warpsieve
