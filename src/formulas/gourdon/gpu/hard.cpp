// Launches take two streams in turn, so that one's last tasks run beside the next one's first.
#include "formulas/gourdon/kernels/hard.hpp"

#include <cmath>
#include <deque>

#include "formulas/gourdon/gpu/device_lists.hpp"
#include "formulas/gourdon/gpu/terms.hpp"
#include "formulas/gourdon/list_sizes.hpp"
#include "math/seed_primes.hpp"

namespace warpsieve::gourdon {
namespace {

constexpr u64 kLeastTasksPerLaunch = 64;
constexpr u64 kMostSegmentsPerTask = 64;

// What is left of a unit is always cut into at least so many tasks for each warp.
constexpr double kLastWaves = 2.5;

// The least weight of a slice's leaves, as a multiple of its sieving.
constexpr double kLeavesPerSieving = 2;

u64 bytes_per_task(u64 stages) { return sizeof(gpu::HardTask) + stages * sizeof(gpu::StageRecord); }

// How a job's memory is divided.
struct Room {
  u32 lists;
  u64 tasks_per_launch;
};

Room divide_room(const TermWork& work, gpu::Context& context) {
  const Parameters& parameters = work.plan.parameters;
  const Tuning& tuning = work.tuning;
  const u64 least = least_hard_launch_bytes(parameters);
  const u64 usable = usable_gpu_bytes(context, list_bytes(parameters, 1) + least);

  const u32 multiprocessors = context.limits.multiprocessors;
  const double launch_weight =
      std::min(tuning.launch_weight * multiprocessors, work.profile.total());
  const u64 task_bytes = 2 * bytes_per_task(work.plan.last_stage + 1);
  const u64 wanted =
      static_cast<u64>(launch_weight / tuning.most_hard_task +
                       std::min<double>(6 * gpu::kHardTasksPerMultiprocessor * multiprocessors,
                                        2 * launch_weight / tuning.least_hard_task));
  const u64 affordable =
      std::min(usable / 10, usable - list_bytes(parameters, 1) - least) / task_bytes;
  Room room{tuning.composite_lists.value_or(kMostCompositeLists),
            std::min(wanted, affordable) + kLeastTasksPerLaunch};
  const auto bytes = [&] {
    return list_bytes(parameters, room.lists) + least +
           (room.tasks_per_launch - kLeastTasksPerLaunch) * task_bytes;
  };
  while (room.lists > 1 && bytes() > usable) --room.lists;
  if (bytes() + context.kept_bytes() > usable) context.free_kept_memory();
  return room;
}

struct TaskShape {
  u64 width;
  u32 slices;
};

class HardTerm {
 public:
  HardTerm(const TermWork& work, gpu::Context& context)
      : work_(work),
        limits_(context.limits),
        room_(divide_room(work, context)),
        floors_(choose_floors(work.plan, room_.lists)),
        workspace_(context.workspace()),
        lists_(work.plan, floors_, limits_, stream(0)) {
    const Plan& plan = work.plan;
    const std::vector<HardPrime> primes = plan.hard_primes(floors_);
    ArrayLayout layout;
    const u64 at_primes = layout.add<HardPrime>(primes.size());
    const u64 at_coprimes = layout.add<RankWord>(CoprimeTable::kWords);
    // The launches take the sieve's slots, which spares the later phases their allocation.
    const u64 launch_bytes = (room_.tasks_per_launch + 2) * bytes_per_task(plan.last_stage + 1);
    workspace_->synchronize();
    for (gpu::StreamSlot& slot : workspace_->slots)
      slot.resize(std::max(slot.bytes(), launch_bytes));
    memory_ = gpu::DeviceBuffer<u8>(layout.bytes());
    tables_ = {plan.parameters,
               lists_.tables(),
               {queue_upload(memory_.data() + at_coprimes, make_coprime_ranks(), stream(0))},
               queue_upload(memory_.data() + at_primes, primes, stream(0)),
               work.tuning.most_narrow_divisor,
               std::min(work.tuning.hard_width, gpu::kWidestHardSegment),
               work.tuning.most_sparse_leaves};
  }

  LeafSum sum(const WorkUnit& unit) {
    struct Launch {
      gpu::Records records;
      gpu::StreamHandle stream;
      Range indices;
    };
    std::deque<Launch> launches;
    LeafSum total;
    const auto finish_oldest = [&] {
      total.append(download(launches.front().records, launches.front().stream));
      if (unit.progress) unit.progress(launches.front().indices);
      launches.pop_front();
    };

    const u64 end = unit.indices.stop + 1;
    for (u64 low = unit.indices.start, slot = 0; low < end; slot = 1 - slot) {
      const std::vector<gpu::HardTask> tasks = plan_launch(low, end);
      if (launches.size() == workspace_->slots.size()) finish_oldest();
      if (launches.empty()) workspace_->synchronize();  // the tables may still be in the making
      const u64 high = tasks.back().high;
      const gpu::Records records{workspace_->slots[slot].memory(), static_cast<u32>(tasks.size()),
                                 work_.plan.last_stage + 1};
      gpu::zero_bytes(records.memory, records.bytes(), stream(slot));
      const gpu::HardTask* const on_device =
          queue_upload(records.memory + records.bytes(), tasks, stream(slot));
      gpu::sum_ordinary_leaves(tables_, low, high, records, limits_, stream(slot));
      gpu::sum_hard_leaves(tables_, on_device, records, stream(slot));
      gpu::carry_counts(records, limits_, stream(slot));
      launches.push_back({records, stream(slot), {low, high - 1}});
      low = high;
    }
    while (!launches.empty()) finish_oldest();
    return total;
  }

 private:
  gpu::StreamHandle stream(u64 slot) const { return workspace_->slots[slot].stream().handle(); }

  // The tasks of one launch, which starts at `low` and ends by `end`.
  std::vector<gpu::HardTask> plan_launch(u64 low, u64 end) const {
    const u64 launch_end =
        work_.profile.reach(low, work_.tuning.launch_weight * limits_.multiprocessors, end);
    std::vector<gpu::HardTask> tasks;
    tasks.reserve(room_.tasks_per_launch);
    while (low < launch_end) {
      const TaskShape shape = shape_at(low, end);
      // The work changes slowly, so one shape serves many tasks.
      const u64 shape_end = std::min(launch_end, low + std::min(low, end - low) / 32 + 1);
      const u32 primes = work_.plan.primes_within(low, shape_end + shape.width);
      for (; low < shape_end; low = std::min(low + shape.width, end)) {
        if (tasks.size() + shape.slices > room_.tasks_per_launch) return tasks;
        for (u32 slice = 0; slice < shape.slices; ++slice)
          tasks.push_back({low, std::min(low + shape.width, end), primes, slice, shape.slices});
      }
    }
    return tasks;
  }

  TaskShape shape_at(u64 low, u64 end) const {
    const Tuning& tuning = work_.tuning;
    const u64 width = tables_.segment_width;
    const u64 high = std::min(low + width, end);
    const double segment = work_.profile.weight(low, high);

    // Tasks shrink towards the end, so that all warps finish together.
    const double fair = work_.profile.weight(low, end) /
                        (kLastWaves * gpu::kHardTasksPerMultiprocessor * limits_.multiprocessors);
    const double wanted = std::clamp(fair, tuning.least_hard_task, tuning.most_hard_task);
    if (segment < wanted)
      return {std::min(static_cast<u64>(wanted / segment), kMostSegmentsPerTask) * width, 1};

    // Every slice repeats the sieving, so it must have enough leaves to repay that.
    const u32 primes = work_.plan.primes_within(low, high);
    const double sieving =
        hard_sieve_weight(primes, work_.plan.last_stage) * static_cast<double>(high - low);
    const double slices =
        std::round((segment - sieving) / std::max(wanted, std::min(kLeavesPerSieving * sieving,
                                                                   4 * tuning.most_hard_task)));
    return {width, static_cast<u32>(std::clamp<double>(
                       slices, 1, std::min<u64>(room_.tasks_per_launch, primes + 1)))};
  }

  TermWork work_;
  gpu::DeviceLimits limits_;
  Room room_;
  ListFloors floors_;
  std::shared_ptr<gpu::Workspace> workspace_;
  DeviceLists lists_;
  gpu::DeviceBuffer<u8> memory_;
  gpu::HardTables tables_;
};

}  // namespace

u64 least_hard_launch_bytes(const Parameters& parameters) {
  const u64 primes = prime_count_bound(integer_root(parameters.x, 4)) + 32;
  const auto top = static_cast<u64>(parameters.x / parameters.z);
  const u64 stages =
      std::min(primes, prime_count_bound(std::max(integer_root(top, 3), top / parameters.z)) + 40);
  return 2 * (kLeastTasksPerLaunch + 2) * bytes_per_task(stages) + primes * sizeof(HardPrime) +
         8 * kKiB;
}

Worker<LeafSum> start_hard_on_gpu(const TermWork& work, gpu::Context& context) {
  return worker_for<HardTerm>(work, context);
}

}  // namespace warpsieve::gourdon
