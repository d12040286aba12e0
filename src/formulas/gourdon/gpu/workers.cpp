// The GPU's workers for the easy leaves, the hard leaves and P2.
#include "formulas/gourdon/workers.hpp"

#include <cmath>
#include <deque>

#include "formulas/gourdon/gpu/device_lists.hpp"
#include "formulas/gourdon/gpu/launchers.hpp"
#include "math/seed_primes.hpp"
#include "sieve/gpu/gpu_sieve.hpp"

namespace warpsieve::gourdon {
namespace {

constexpr double kLaunchSeconds = 0.02;  // of the plain count

// A weighted launch is longer than a plain one, except on a small GPU, which may drive a display.
// A second route has narrower segments, divides in 128 bits, and takes no batch all at once.
Tuning tuning_for(const TermWork& work, const gpu::Context& context) {
  Tuning tuning = work.tuning;
  const double speed = context.limits.multiprocessor_speed;
  const double shortened = speed * std::clamp(3 * context.limits.speed(),
                                              1 / std::sqrt(relative_cost(work.weight())), 1.0);
  tuning.launch_weight *= shortened;
  tuning.most_easy_task *= speed;
  tuning.most_hard_task *= shortened;
  tuning.least_easy_task *= speed;
  tuning.least_hard_task = std::min(tuning.least_hard_task, tuning.most_hard_task);
  if (!context.is_second_route) return tuning;
  for (u32* const width : {&tuning.gpu_easy_width, &tuning.hard_width})
    *width = static_cast<u32>(round_up(*width / 4 * 3, kWordWidth));
  tuning.most_narrow_divisor = 0;
  tuning.most_sparse_leaves = 0;
  return tuning;
}

// A worker that keeps `term`, and calls its sum() for each unit.
template <class Sum, class Leaves>
Worker<Sum> worker_for(const TermWork& work, gpu::Context& context) {
  context.select();
  const auto tuning = std::make_shared<const Tuning>(tuning_for(work, context));
  const TermWork own{work.term,    work.plan,     work.profile, *tuning,
                     work.workers, work.weighted, work.shared};
  return {[tuning, term = std::make_shared<Leaves>(own, context), &context](const WorkUnit& unit) {
            context.select();
            return term->sum(unit);
          },
          tuning->launch_weight * context.limits.multiprocessors,
          {},
          kLaunchSeconds * std::sqrt(relative_cost(work.weight()))};
}

// Queues `use` for each chunk of a stretch.
void use_bits(gpu::GpuSieve& sieve, const Stretch& stretch, const gpu::GpuSieve::UseBits& use,
              const Limit& limit = {}) {
  for_each_chunk(sieve, stretch, Need::kBits, limit,
                 [&](Range chunk) { return sieve.with_bits(chunk, use); });
}

// So many tasks and their records fit a chunk's room. Each makes a table, so a small GPU takes
// fewer.
u64 most_chunk_tasks(const Weight& weight, const gpu::DeviceLimits& limits) {
  const auto timely = static_cast<u64>(4000 * limits.strength() / relative_cost(weight));
  return std::min<u64>(
      gpu::ChunkBits::kRoomBytes / (sizeof(gpu::EasyTask) + 2 * part_bytes(weight)) - 8,
      std::max<u64>(timely, 32));
}

// The memory that the easy leaves hold beside the sieve's.
u64 easy_gpu_bytes(const Parameters& parameters, const Weight& weight) {
  return list_bytes(parameters, 0) + weight_bytes(weight, parameters.y) +
         prime_count_bound(integer_root(parameters.x, 3)) * sizeof(EasyPrime);
}

template <class Sum>
class EasyTerm {
 public:
  EasyTerm(const TermWork& work, gpu::Context& context)
      : work_(work),
        limits_(context.limits),
        most_tasks_(most_chunk_tasks(work.weight(), limits_)),
        sieve_(context, {0, work.plan.easy_indices.stop}, Need::kBits,
               easy_gpu_bytes(work.plan.parameters, work.weight())),
        lists_(work.lists<DeviceLists>(context.first_route, {}, limits_, sieve_.stream())),
        launcher_(work, limits_, lists_->tables(), sieve_.stream()),
        width_(launcher_.segment_width()),
        easy_primes_(prime_count_bound(work.plan.cube_root)),
        tables_{work.plan.parameters, work.plan.cube_root, lists_->tables().primes,
                easy_primes_.data(), work.tuning.most_narrow_divisor} {
    gpu::make_easy_primes(tables_, limits_, sieve_.stream());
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
      if (const u64 high = std::min(range.stop + 1, tables_.parameters.y); range.start < high)
        launcher_.constants(tables_, range.start, high, records, limits_, chunk.stream);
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
        tasks.push_back({interval, static_cast<u32>(primes.start), static_cast<u32>(primes.stop),
                         slice, slices});
    }
    return tasks;
  }

  TermWork work_;
  gpu::DeviceLimits limits_;
  u64 most_tasks_;
  gpu::GpuSieve sieve_;
  std::shared_ptr<const DeviceLists> lists_;
  Launcher<Sum> launcher_;
  u32 width_;
  gpu::DeviceBuffer<EasyPrime> easy_primes_;
  gpu::EasyTables tables_;
};

constexpr u64 kLeastTasksPerLaunch = 64;
constexpr u64 kSpareTasks = 3;  // for the records of the whole launch, and its sums
constexpr u64 kMostSegmentsPerTask = 64;
constexpr u64 kOrdinaryWidth = 1U << 30;  // of one launch

// What is left of a unit is always cut into at least so many tasks for each warp.
constexpr double kLastWaves = 2.5;

// The least weight of a slice's leaves, as a multiple of its sieving.
constexpr double kLeavesPerSieving = 2;

u64 bytes_per_task(const Weight& weight, u64 stages) {
  return sizeof(gpu::HardTask) + stages * 2 * part_bytes(weight);
}

// The least room that the hard leaves need beside their lists.
u64 least_hard_bytes(const Parameters& parameters, const Weight& weight) {
  const u64 primes = prime_count_bound(integer_root(parameters.x, 4)) + 32;
  return 2 * (kLeastTasksPerLaunch + kSpareTasks) *
             bytes_per_task(weight, most_stages(parameters)) +
         primes * sizeof(HardPrime) + weight_bytes(weight, last_crossed_cofactor(parameters)) +
         8 * kKiB;
}

// How a job's memory is divided.
struct Room {
  u32 lists;
  u64 tasks_per_launch;
};

Room divide_room(const TermWork& work, gpu::Context& context) {
  const Parameters& parameters = work.plan.parameters;
  const Tuning& tuning = work.tuning;
  const u64 least = least_hard_bytes(parameters, work.weight());
  const u64 usable = usable_gpu_bytes(context, list_bytes(parameters, 1) + least);

  const u32 multiprocessors = context.limits.multiprocessors;
  const double launch_weight =
      std::min(tuning.launch_weight * multiprocessors, work.profile.total());
  const u64 task_bytes = 2 * bytes_per_task(work.weight(), work.plan.last_stage + 1);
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

// Launches take two streams in turn, so that one's last tasks run beside the next one's first.
template <class Sum>
class HardTerm {
 public:
  HardTerm(const TermWork& work, gpu::Context& context)
      : work_(work),
        limits_(context.limits),
        room_(divide_room(work, context)),
        floors_(choose_floors(work.plan, room_.lists)),
        workspace_(context.workspace()),
        lists_(work.lists<DeviceLists>(context.first_route, floors_, limits_, stream(0))),
        launcher_(work, limits_, lists_->tables(), stream(0)) {
    const Plan& plan = work.plan;
    const std::vector<HardPrime> primes = plan.hard_primes(floors_);
    ArrayLayout layout;
    const u64 at_primes = layout.add<HardPrime>(primes.size());
    const u64 at_coprimes = layout.add<RankWord>(CoprimeTable::kWords);
    // The launches take the sieve's slots, which spares the later phases their allocation.
    const u64 launch_bytes =
        (room_.tasks_per_launch + kSpareTasks) * bytes_per_task(work.weight(), plan.last_stage + 1);
    workspace_->synchronize();
    for (gpu::StreamSlot& slot : workspace_->slots)
      slot.resize(std::max(slot.bytes(), launch_bytes));
    memory_ = gpu::DeviceBuffer<u8>(layout.bytes());
    tables_ = {plan.parameters,
               lists_->tables(),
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
      const std::vector<gpu::HardTask> tasks = plan_launch(low, end);
      if (launches.size() == workspace_->slots.size()) finish_oldest();
      if (launches.empty()) workspace_->synchronize();  // the tables may still be in the making
      const u64 high = tasks.back().high;
      const gpu::Records records = launcher_.start(workspace_->slots[slot].memory(), tasks.size(),
                                                   work_.plan.last_stage + 1, stream(slot));
      const gpu::HardTask* const on_device =
          queue_upload(records.memory + records.bytes(), tasks, stream(slot));
      const u64 last_n = std::min(high, tables_.parameters.z);
      for (u64 n = low; n < last_n; n += kOrdinaryWidth) {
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
  std::shared_ptr<const DeviceLists> lists_;
  Launcher<Sum> launcher_;
  gpu::DeviceBuffer<u8> memory_;
  gpu::HardTables tables_;
};

constexpr u64 kLeastWindow = u64{100'000} * kWordWidth;

// Under a cap, the window leaves most of the memory to the sieve.
u64 window_for(const TermWork& work, const gpu::Context& context) {
  const u64 spare =
      context.memory_cap.value_or(kMaxU64) -
      std::min(context.memory_cap.value_or(0), gpu_bytes(work.plan.parameters, work.weight(), 1));
  return std::min<u128>(work.tuning.p2_window, kLeastWindow + u128{spare} / 4 * kByteWidth);
}

// The memory that P2 holds beside the sieve's.
u64 p2_gpu_bytes(const Parameters& parameters, u64 window) {
  return (std::min(std::max(window, kLeastWindow), integer_root(parameters.x, 2)) / kWordWidth +
          4) *
         sizeof(u64);
}

// One sieve serves both sides. It fills a window with the bits of the primes p, and then sieves the
// places x/p of that window.
template <class Sum>
class P2Term {
 public:
  P2Term(const TermWork& work, gpu::Context& context)
      : work_(work),
        plan_(work.plan),
        limits_(context.limits),
        width_(window_for(work, context)),
        sieve_(context, {0, plan_.p2_indices.stop}, Need::kBits,
               p2_gpu_bytes(plan_.parameters, width_) + weight_bytes(work.weight(), 0)),
        launcher_(work, limits_, {}, sieve_.stream()),
        window_(p2_gpu_bytes(plan_.parameters, width_) / sizeof(u64)) {
    if (work.weighted != nullptr) gpu::synchronize(sieve_.stream());
  }

  Sum sum(const WorkUnit& unit) {
    Sum total;
    for (u64 low = unit.indices.start; low <= unit.indices.stop;) {
      const u64 high = std::min(plan_.p2_reach(low, width_), unit.indices.stop + 1);
      const PrimeBits primes = fill_window(low, high);
      const u32 segment_words = launcher_.segment_width() / kWordWidth;
      const auto use = [&](const gpu::ChunkBits& chunk) {
        const gpu::Records records = launcher_.start(
            chunk.room, divide_up(chunk.bits.size(), segment_words), 1, chunk.stream);
        launcher_.p2(plan_.parameters.x, chunk.bits, primes, records, limits_, chunk.stream);
        launcher_.carry(records, limits_, chunk.stream);
        return [&, records, stream = chunk.stream] {
          work_.append(total, launcher_.download(records, stream));
        };
      };
      use_bits(sieve_, {{low, high - 1}, unit.progress}, use, [&](Range rest) {
        const double weight = work_.tuning.launch_weight * limits_.multiprocessors;
        rest.stop = work_.profile.reach(rest.start, weight, rest.stop + 1) - 1;
        return first_words(rest, segment_words * most_chunk_tasks(work_.weight(), limits_));
      });
      low = high;
    }
    return total;
  }

 private:
  PrimeBits fill_window(u64 low, u64 high) {
    const std::optional<Range> primes = plan_.p2_primes_within({plan_.parameters.x, low, high});
    if (!primes) return {};
    const PrimeBits window{*primes, window_.data()};
    use_bits(sieve_, {*primes}, [&](const gpu::ChunkBits& chunk) {
      gpu::queue_copy(window_.data() + (chunk.bits.origin() - window.origin()) / kWordWidth,
                      chunk.bits.words, chunk.bits.size() * sizeof(u64), chunk.stream);
      return [] {};
    });
    return window;
  }

  TermWork work_;
  const Plan& plan_;
  gpu::DeviceLimits limits_;
  u64 width_;
  gpu::GpuSieve sieve_;
  Launcher<Sum> launcher_;
  gpu::DeviceBuffer<u64> window_;
};

}  // namespace

template <class Sum>
Worker<Sum> start_on_gpu(const TermWork& work, gpu::Context& context) {
  if (work.term == Term::kEasy) return worker_for<Sum, EasyTerm<Sum>>(work, context);
  if (work.term == Term::kHard) return worker_for<Sum, HardTerm<Sum>>(work, context);
  return worker_for<Sum, P2Term<Sum>>(work, context);
}
template Worker<LeafSum> start_on_gpu(const TermWork& work, gpu::Context& context);
template Worker<WeightedSum> start_on_gpu(const TermWork& work, gpu::Context& context);

u64 gpu_bytes(const Parameters& parameters, const Weight& weight, u32 composite_lists) {
  // The sieve's least slots and its primes. Beyond this place it also lists hits.
  constexpr u64 kLastPlaceWithoutHits = 2'000'000'000'000;
  const auto top = static_cast<u64>(parameters.x / parameters.y);
  const u64 sieve =
      (top > kLastPlaceWithoutHits ? 96 : 32) * kMiB + 24 * prime_count_bound(square_root(top));
  return std::max({list_bytes(parameters, composite_lists) + least_hard_bytes(parameters, weight),
                   sieve + easy_gpu_bytes(parameters, weight),
                   sieve + p2_gpu_bytes(parameters, 0) + weight_bytes(weight, 0)});
}

u64 usable_gpu_bytes(const gpu::Context& context, u64 least) {
  context.select();
  return context.usable_bytes(least, context.kept_bytes());
}

}  // namespace warpsieve::gourdon
