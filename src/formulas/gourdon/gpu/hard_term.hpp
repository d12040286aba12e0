#pragma once

#include <cmath>
#include <deque>

#include "formulas/gourdon/gpu/launchers.hpp"
#include "math/seed_primes.hpp"
#include "sieve/gpu/context.hpp"

namespace warpsieve::gourdon::on_gpu {

inline constexpr u64 kLeastTasksPerLaunch = 64;
inline constexpr u64 kSpareTasks = 4;  // for the records of the whole launch, and its sums
inline constexpr u64 kMostSegmentsPerTask = 64;
inline constexpr u64 kOrdinaryWidth = 1U << 30;  // of one launch

/// What is left of a unit is always cut into at least so many tasks for each warp.
inline constexpr double kLastWaves = 1.5;

/// The least weight of a slice's leaves, as a multiple of its sieving.
inline constexpr double kLeavesPerSieving = 2;

inline u64 bytes_per_task(const Weight& weight, u64 stages) {
  return sizeof(gpu::HardTask) + (weight == Weight{} ? (stages + 1) * sizeof(gpu::ShortRecord)
                                                     : stages * 2 * part_bytes(weight));
}

/// The least room that the hard leaves need beside their lists.
inline u64 least_hard_bytes(const Parameters& parameters, const Weight& weight) {
  const u64 primes = prime_count_bound(integer_root(parameters.x, 4)) + 32;
  return 2 * (kLeastTasksPerLaunch + kSpareTasks) *
             bytes_per_task(weight, most_stages(parameters)) +
         primes * sizeof(HardPrime) + weight_bytes(weight) + 8 * kKiB;
}

/// How a job's memory is divided.
struct Room {
  u32 lists;
  u64 launch_bytes;
  u64 most_tasks;  // of a launch that has the room
};

inline Room divide_room(const TermWork& work, gpu::Context& context) {
  const Parameters& parameters = work.plan.parameters;
  const Tuning& tuning = work.tuning;
  const auto taken = [&](u32 lists) { return gpu_needs(parameters, work.weight(), lists).hard; };
  const u64 usable = usable_gpu_bytes(context, taken(1));
  const u64 for_tasks =
      std::min(gpu_task_bytes(parameters, work.weight(), context), usable / kMostShareOfTasks);
  u32 lists = tuning.composite_lists.value_or(kMostCompositeLists);
  while (lists > 1 && taken(lists) > usable - for_tasks) --lists;

  const u32 multiprocessors = context.limits.multiprocessors;
  const double launch_weight =
      std::min(tuning.launch_weight * multiprocessors, work.profile.total());
  const u64 task_bytes = bytes_per_task(work.weight(), work.plan.last_stage + 1);
  const u64 wanted =
      static_cast<u64>(launch_weight / tuning.most_hard_task +
                       std::min<double>(6 * gpu::kHardTasksPerMultiprocessor * multiprocessors,
                                        2 * launch_weight / tuning.least_hard_task));
  const u64 spare = std::min(usable - taken(lists), for_tasks + usable / 10);
  const u64 more = std::min(wanted * task_bytes, spare / 2);
  if (taken(lists) + 2 * more + context.kept_bytes() > usable) context.free_kept_memory();
  return {lists, (kLeastTasksPerLaunch + kSpareTasks) * task_bytes + more,
          wanted + kLeastTasksPerLaunch};
}

struct TaskShape {
  u64 width;
  u32 slices;
};

/// Launches take two streams in turn, so that one's last tasks run beside the next one's first.
template <class Sum>
class HardTerm {
 public:
  HardTerm(const TermWork& work, gpu::Context& context)
      : work_(work),
        limits_(context.limits),
        room_(divide_room(work, context)),
        floors_(choose_floors(work.plan, room_.lists)),
        workspace_(context.workspace()),
        lists_(work.lists<DeviceLists>(context.first_route, work.plan.slab, floors_, limits_,
                                       stream(0))),
        launcher_(work, limits_, stream(0)) {
    const Plan& plan = work.plan;
    const Slab cofactors{0, plan.last_cofactor};
    cofactors_ = launcher_.primes_of(
        plan.slab.after == 0 ? lists_
                             : work.lists<DeviceLists>(&context, cofactors, {}, limits_, stream(0)),
        cofactors.last, limits_, stream(0));
    const std::vector<HardPrime> primes = plan.hard_primes(floors_);
    ArrayLayout layout;
    const u64 at_primes = layout.add<HardPrime>(primes.size());
    const u64 at_coprimes = layout.add<RankWord>(CoprimeTable::kWords);
    // The launches take the sieve's slots, which spares the later phases their allocation.
    workspace_->synchronize();
    for (gpu::StreamSlot& slot : workspace_->slots)
      slot.resize(std::max(slot.bytes(), room_.launch_bytes));
    memory_ = gpu::DeviceBuffer<u8>(layout.bytes());
    tables_ = {plan.parameters,
               lists_->tables(),
               cofactors_.list,
               {queue_upload(memory_.data() + at_coprimes, make_coprime_ranks(), stream(0))},
               queue_upload(memory_.data() + at_primes, primes, stream(0)),
               work.tuning.most_narrow_divisor,
               launcher_.segment_width(),
               work.tuning.most_sparse_leaves};
  }

  Sum sum(const WorkUnit& unit) {
    struct Launch {
      gpu::Records records;
      gpu::StreamHandle stream;
      Range indices;
    };
    std::deque<Launch> launches;
    Sum total;
    const auto finish_oldest = [&] {
      work_.append(total, launcher_.download(launches.front().records, launches.front().stream));
      if (unit.progress) unit.progress(launches.front().indices);
      launches.pop_front();
    };

    const u64 end = unit.indices.stop + 1;
    for (u64 low = unit.indices.start, slot = 0; low < end; slot = 1 - slot) {
      const u32 stages =
          std::min(work_.plan.last_stage, round_up(work_.plan.primes_above(low), gpu::kWarpSize)) +
          1;
      const std::vector<gpu::HardTask> tasks = plan_launch(low, end, stages);
      if (launches.size() == workspace_->slots.size()) finish_oldest();
      if (launches.empty()) workspace_->synchronize();  // the tables may still be in the making
      const u64 high = tasks.back().high;
      const gpu::Records records =
          launcher_.start(workspace_->slots[slot].memory(), tasks.size(), stages, stream(slot));
      const gpu::HardTask* const on_device =
          queue_upload(records.memory + records.bytes(), tasks, stream(slot));
      const u64 last_n = work_.plan.slab.clamp(high);
      for (u64 n = work_.plan.slab.clamp(low); n < last_n; n += kOrdinaryWidth) {
        launcher_.ordinary_leaves(tables_, n, std::min(n + kOrdinaryWidth, last_n), records,
                                  limits_, stream(slot));
      }
      launcher_.hard_leaves(tables_, on_device, records, stream(slot));
      launcher_.carry(records, limits_, stream(slot));
      launches.push_back({records, stream(slot), {low, high - 1}});
      low = high;
    }
    while (!launches.empty()) finish_oldest();
    return total;
  }

 private:
  gpu::StreamHandle stream(u64 slot) const { return workspace_->slots[slot].stream().handle(); }

  // The tasks of one launch, which starts at `low` and ends by `end`.
  std::vector<gpu::HardTask> plan_launch(u64 low, u64 end, u32 stages) const {
    const u64 most_tasks =
        std::min(room_.most_tasks,
                 room_.launch_bytes / bytes_per_task(work_.weight(), stages) - kSpareTasks);
    const u64 launch_end =
        work_.profile.reach(low, work_.tuning.launch_weight * limits_.multiprocessors, end);
    std::vector<gpu::HardTask> tasks;
    tasks.reserve(most_tasks);
    while (low < launch_end) {
      // The work changes slowly, so one shape serves many tasks.
      const u64 shape_end = std::min(launch_end, low + std::min(low, end - low) / 32 + 1);
      const TaskShape shape =
          shape_at(low, shape_end, launch_end, task_weight(low, end), most_tasks);
      const u32 primes = work_.plan.primes_within(low, shape_end + shape.width);
      while (low < shape_end) {
        if (tasks.size() + shape.slices > most_tasks) return tasks;
        // One segment can outweigh a slow card's launch, so the last is cut short.
        const u64 high = std::min(low + shape.width, launch_end);
        for (u32 slice = 0; slice < shape.slices; ++slice)
          tasks.push_back({low, high, primes, slice, shape.slices});
        low = high;
      }
    }
    return tasks;
  }

  // Tasks shrink towards a unit's end, so that all warps finish together.
  double task_weight(u64 low, u64 end) const {
    const double fair = work_.profile.weight(low, end) /
                        (kLastWaves * gpu::kHardTasksPerMultiprocessor * limits_.multiprocessors);
    return std::clamp(fair, work_.tuning.least_hard_task, work_.tuning.most_hard_task);
  }

  TaskShape shape_at(u64 low, u64 shape_end, u64 end, double wanted, u64 most_tasks) const {
    const Tuning& tuning = work_.tuning;
    const u64 width = tables_.segment_width;
    const u64 high = std::min(low + width, end);
    // The leaves of a narrow slab set in at once.
    const u64 beyond = std::min(shape_end + width, end);
    const double segment = std::max(work_.profile.weight(low, high),
                                    work_.profile.weight(beyond - (high - low), beyond));
    if (segment < wanted)
      return {std::min({static_cast<u64>(wanted / segment), kMostSegmentsPerTask,
                        (beyond - low - 1) / width + 1}) *
                  width,
              1};

    // Every slice repeats the sieving, so it must have enough leaves to repay that.
    const u32 primes = work_.plan.primes_within(low, beyond);
    const u32 with_leaves = primes - std::min(primes, work_.plan.primes_without_leaves(beyond));
    const double sieving =
        hard_sieve_weight(primes, work_.plan.last_stage) * static_cast<double>(high - low);
    const double slices =
        std::round((segment - sieving) / std::max(wanted, std::min(kLeavesPerSieving * sieving,
                                                                   4 * tuning.most_hard_task)));
    return {width, static_cast<u32>(
                       std::clamp<double>(slices, 1, std::min<u64>(most_tasks, with_leaves + 1)))};
  }

  TermWork work_;
  gpu::DeviceLimits limits_;
  Room room_;
  ListFloors floors_;
  std::shared_ptr<gpu::Workspace> workspace_;
  std::shared_ptr<const DeviceLists> lists_;
  Launcher<Sum> launcher_;
  DevicePrimes cofactors_;
  gpu::DeviceBuffer<u8> memory_;
  gpu::HardTables tables_;
};

}  // namespace warpsieve::gourdon::on_gpu
