// A job whose later work depends on its earlier results goes in ever wider stages.
#pragma once

#include <functional>

#include "schedule/scheduler.hpp"

namespace warpsieve {

/// Checkpoints name the stages by their ranges, so a job's staging must never change.
struct Staging {
  u128 first_width;
  u128 growth;
};

/// Calls `run` for each stage in order, within its share of the progress.
inline void for_each_stage(const Scheduler& scheduler, WideRange range, Staging staging,
                           const std::function<void(WideRange)>& run) {
  for (u128 start = range.start, width = staging.first_width;;) {
    const WideRange stage(start, (range.stop - start) / 2 < width ? range.stop : start + width - 1);
    scheduler.within_share(stage.width() / WideRange(start, range.stop).width(),
                           [&] { run(stage); });
    if (stage.stop == range.stop) return;
    start = stage.stop + 1;
    width = width < kMaxU128 / staging.growth ? width * staging.growth : kMaxU128;
  }
}

}  // namespace warpsieve
