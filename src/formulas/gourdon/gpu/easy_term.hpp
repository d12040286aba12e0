#pragma once

#include "formulas/gourdon/gpu/chunks.hpp"
#include "formulas/gourdon/gpu/easy_primes.hpp"
#include "math/seed_primes.hpp"

namespace warpsieve::gourdon::on_gpu {

template <class Sum>
class EasyTerm {
 public:
  EasyTerm(const TermWork& work, gpu::Context& context)
      : work_(work),
        limits_(context.limits),
        most_tasks_(most_chunk_tasks(work.weight(), limits_)),
        sieve_(context, {0, work.plan.easy_indices.stop}, Need::kBits,
               easy_list_bytes(work.plan.parameters, work.weight()) + weight_bytes(work.weight())),
        launcher_(work, limits_, sieve_.stream()),
        runs_(make_primes(work, context, launcher_, work.run_slab(), sieve_.stream())),
        primes_(work.plan.slab.after == 0 ? runs_
                                          : make_primes(work, context, launcher_,
                                                        work.cube_root_slab(), sieve_.stream())),
        width_(launcher_.segment_width()),
        easy_primes_(prime_count_bound(work.plan.cube_root)),
        tables_{work.plan.parameters,
                work.plan.cube_root,
                {primes_.list, runs_.list, runs_.list},
                easy_primes_.data(),
                work.tuning.most_narrow_divisor} {
    for_each_prime_launch(work, limits_, 0, work.plan.cube_root, [&](u64 low, u64 high) {
      gpu::make_easy_primes(tables_, low, high, limits_, sieve_.stream());
    });
    gpu::synchronize(sieve_.stream());
  }

  Sum sum(const WorkUnit& unit) {
    const Tuning& tuning = work_.tuning;
    const WorkProfile& profile = work_.profile;
    const double task_weight =
        std::clamp(profile.weight(unit.indices) / (launcher_.kEasyTasks * limits_.multiprocessors),
                   tuning.least_easy_task, tuning.most_easy_task);
    // Half of a launch's tasks may be further slices.
    const double launch_weight =
        std::min(tuning.launch_weight * limits_.multiprocessors, task_weight * most_tasks_ / 4);
    const auto limit = [&](Range rest) {
      const u64 end = std::min(rest.stop + 1, rest.start + width_ * (most_tasks_ / 2));
      return Range{rest.start, profile.reach(rest.start, launch_weight, end) - 1};
    };

    Sum total;
    const auto use = [&](const gpu::ChunkBits& chunk) {
      const Range range = chunk.bits.range;
      const std::vector<gpu::EasyTask> tasks = plan_tasks(range.start, range.stop + 1, task_weight);
      const gpu::Records records = launcher_.start(chunk.room, tasks.size(), 1, chunk.stream);
      const u64 last_prime = runs_.list.slab.after == 0 ? runs_.list.slab.last : 0;
      for_each_prime_launch(work_, limits_, range.start, std::min(range.stop + 1, last_prime),
                            [&](u64 low, u64 high) {
                              launcher_.constants(tables_, low, high, records, limits_,
                                                  chunk.stream);
                            });
      launcher_.easy_leaves(tables_, chunk.bits,
                            queue_upload(chunk.room + records.bytes(), tasks, chunk.stream),
                            records, limits_, chunk.stream);
      launcher_.carry(records, limits_, chunk.stream);
      return [&, records, stream = chunk.stream] {
        work_.append(total, launcher_.download(records, stream));
      };
    };
    use_bits(sieve_, {unit.indices, unit.progress}, use, limit);
    return total;
  }

 private:
  std::vector<gpu::EasyTask> plan_tasks(u64 low, u64 high, double task_weight) const {
    const Plan& plan = work_.plan;
    std::vector<gpu::EasyTask> tasks;
    for (Interval interval(plan.parameters.x, low, low); interval.high < high;) {
      interval = interval.next(plan.parameters.x, std::min(high, interval.high + width_));
      const Range primes = plan.easy_primes_within(interval);
      const auto slices =
          static_cast<u32>(std::min<double>(
              work_.profile.weight(interval.low, interval.high) / task_weight, most_tasks_ / 4.0)) +
          1;
      for (u32 slice = 0; slice < slices; ++slice)
        tasks.push_back({interval, primes.start, primes.stop, slice, slices});
    }
    return tasks;
  }

  TermWork work_;
  gpu::DeviceLimits limits_;
  u64 most_tasks_;
  gpu::GpuSieve sieve_;
  Launcher<Sum> launcher_;
  DevicePrimes runs_;
  DevicePrimes primes_;
  u32 width_;
  gpu::DeviceBuffer<EasyPrime> easy_primes_;
  gpu::EasyTables tables_;
};

}  // namespace warpsieve::gourdon::on_gpu
