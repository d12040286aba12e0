#include "formulas/gourdon/kernels/easy.hpp"

#include "formulas/gourdon/gpu/device_lists.hpp"
#include "formulas/gourdon/gpu/terms.hpp"
#include "formulas/gourdon/list_sizes.hpp"
#include "math/seed_primes.hpp"

namespace warpsieve::gourdon {
namespace {

// A chunk's room holds its tasks and their records. Half of them may be further slices.
constexpr u64 kMostTasks =
    gpu::ChunkBits::kRoomBytes / (sizeof(gpu::EasyTask) + sizeof(gpu::StageRecord)) - 8;

// The words of the π table that leave room for a second block on the multiprocessor, if any do.
u32 widest_segment(const gpu::DeviceLimits& limits) {
  const u32 bytes = limits.dynamic_shared_bytes() >= 96 * kKiB
                        ? limits.dynamic_shared_bytes() / 2 - 2 * kKiB
                        : limits.dynamic_shared_bytes();
  return round_down(bytes / u32{sizeof(RankWord)} * kRankWordWidth, kWordWidth);
}

class EasyTerm {
 public:
  EasyTerm(const TermWork& work, gpu::Context& context)
      : work_(work),
        limits_(context.limits),
        width_(std::min(work.tuning.gpu_easy_width, widest_segment(limits_))),
        sieve_(context, {0, work.plan.easy_indices.stop}, Need::kBits,
               easy_gpu_bytes(work.plan.parameters)),
        lists_(work.plan, {}, limits_, sieve_.stream()),
        easy_primes_(prime_count_bound(work.plan.cube_root)),
        tables_{work.plan.parameters, work.plan.cube_root, lists_.tables().primes,
                easy_primes_.data(), work.tuning.most_narrow_divisor} {
    gpu::make_easy_primes(tables_, limits_, sieve_.stream());
    gpu::synchronize(sieve_.stream());
  }

  LeafSum sum(const WorkUnit& unit) {
    const Tuning& tuning = work_.tuning;
    const WorkProfile& profile = work_.profile;
    const double task_weight =
        std::clamp(profile.weight(unit.indices) / (16 * limits_.multiprocessors),
                   tuning.least_easy_task, tuning.most_easy_task);
    const double launch_weight =
        std::min(tuning.launch_weight * limits_.multiprocessors, task_weight * kMostTasks / 4);
    const auto limit = [&](Range rest) {
      const u64 end = std::min(rest.stop + 1, rest.start + width_ * (kMostTasks / 2));
      return Range{rest.start, profile.reach(rest.start, launch_weight, end) - 1};
    };

    LeafSum total;
    const auto use = [&](const gpu::ChunkBits& chunk) {
      const Range range = chunk.bits.range;
      const std::vector<gpu::EasyTask> tasks = plan_tasks(range.start, range.stop + 1, task_weight);
      const gpu::Records records{chunk.room, static_cast<u32>(tasks.size())};
      gpu::zero_bytes(records.memory, records.bytes(), chunk.stream);
      gpu::sum_constants(tables_, range.start, range.stop + 1, records, limits_, chunk.stream);
      gpu::sum_easy_leaves(tables_, chunk.bits,
                           queue_upload(chunk.room + records.bytes(), tasks, chunk.stream), width_,
                           records, limits_, chunk.stream);
      gpu::carry_counts(records, limits_, chunk.stream);
      return [&total, records, stream = chunk.stream] { total.append(download(records, stream)); };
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
              work_.profile.weight(interval.low, interval.high) / task_weight, kMostTasks / 4.0)) +
          1;
      for (u32 slice = 0; slice < slices; ++slice)
        tasks.push_back({interval, static_cast<u32>(primes.start), static_cast<u32>(primes.stop),
                         slice, slices});
    }
    return tasks;
  }

  TermWork work_;
  gpu::DeviceLimits limits_;
  u32 width_;
  gpu::GpuSieve sieve_;
  DeviceLists lists_;
  gpu::DeviceBuffer<EasyPrime> easy_primes_;
  gpu::EasyTables tables_;
};

}  // namespace

u64 easy_gpu_bytes(const Parameters& parameters) {
  return list_bytes(parameters, 0) +
         prime_count_bound(integer_root(parameters.x, 3)) * sizeof(EasyPrime);
}

Worker<LeafSum> start_easy_on_gpu(const TermWork& work, gpu::Context& context) {
  return worker_for<EasyTerm>(work, context);
}

}  // namespace warpsieve::gourdon
