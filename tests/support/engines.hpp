// Engines and resources for the scheduler.
#pragma once

#include "platform/limits.hpp"
#include "schedule/scheduler.hpp"
#include "sieve/cpu/cpu_engine.hpp"
#include "support/wrapped_engine.hpp"

namespace warpsieve::test {

/// Engines with small chunks of these widths, and so with small units.
inline std::vector<Engine> engines_with_chunks(std::initializer_list<u64> widths) {
  std::vector<Engine> engines;
  for (const u64 width : widths) engines.push_back(wrapped_engine(width));
  return engines;
}

inline Engine cpu_engine() { return cpu::make_engine(usable_threads()); }

inline Resources on(const Engine& engine) { return {{&engine}}; }

inline Resources on(const std::vector<Engine>& engines) {
  Resources resources;
  for (const Engine& engine : engines) resources.engines.push_back(&engine);
  return resources;
}

struct Interrupted {};

/// A job then throws Interrupted once more than this share of it is done.
inline Resources interrupted_after(double share, Resources resources) {
  resources.progress = [share](Progress progress) {
    if (progress.done > share) throw Interrupted();
  };
  return resources;
}

/// Each worker's first unit is then checked on the CPU, and so is each that finds the CPU free.
inline Resources checked_at_once(Resources resources, u32 threads = 2) {
  resources.spot_checks = {[threads](u64 cap) { return cpu::make_engine(threads, cap); }, 0, 0};
  return resources;
}

/// Every other unit of a GPU is then repeated once, and takes the second route.
inline Resources checked_on_gpu(Resources resources) {
  resources.spot_checks = {.first_after_seconds = 0, .margin = 0, .gpus = 1, .most_repeats = 1};
  return resources;
}

}  // namespace warpsieve::test
