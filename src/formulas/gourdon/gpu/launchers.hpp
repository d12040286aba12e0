// The kernels of one phase, behind the same calls for the plain count and for weights.
#pragma once

#include "formulas/gourdon/gpu/device_lists.hpp"
#include "formulas/gourdon/kernels/weighted.hpp"
#include "formulas/gourdon/workers.hpp"

namespace warpsieve::gourdon {

/// The memory of a weight's tables, with the running weights of the primes up to `limit`.
inline u64 weight_bytes(const Weight& weight, u64 limit) {
  return weight == Weight{} ? 0 : kMiB + running_bytes(weight, limit);
}

template <class Sum>
class Launcher;

template <>
class Launcher<LeafSum> {
 public:
  /// For each multiprocessor, a unit of the easy leaves has at least so many.
  static constexpr u32 kEasyTasks = 16;

  Launcher(const TermWork& work, const gpu::DeviceLimits& limits, const Tables& /*lists*/,
           gpu::StreamHandle /*stream*/)
      : width_(work.term == Term::kEasy ? std::min(work.tuning.gpu_easy_width, widest_table(limits))
               : work.term == Term::kHard
                   ? std::min(work.tuning.hard_width, gpu::widest_hard_segment(limits))
                   : gpu::kP2TaskWords * kWordWidth) {}

  u32 segment_width() const { return width_; }

  /// Queues the zeroing of a launch's records.
  static gpu::Records start(u8* memory, u32 tasks, u32 stages, gpu::StreamHandle stream) {
    const gpu::Records records{memory, tasks, stages};
    gpu::zero_bytes(memory, records.bytes(), stream);
    return records;
  }

  static void constants(const auto&... all) { gpu::sum_constants(all...); }
  static void ordinary_leaves(const auto&... all) { gpu::sum_ordinary_leaves(all...); }
  static void hard_leaves(const auto&... all) { gpu::sum_hard_leaves(all...); }
  static void p2(const auto&... all) { gpu::sum_p2_counts(all...); }
  static void carry(const auto&... all) { gpu::carry_counts(all...); }
  void easy_leaves(const auto&... all) const { gpu::sum_easy_leaves(width_, all...); }

  /// Waits for a launch, and reads its result.
  static LeafSum download(const gpu::Records& records, gpu::StreamHandle stream) {
    std::vector<gpu::StageRecord> result(1 + records.stages);
    gpu::copy_bytes(result.data(), records.memory, records.result_bytes(), stream);
    LeafSum sum{
        static_cast<i128>(static_cast<u128>(result.front().weight) << 64 | result.front().count)};
    for (const gpu::StageRecord& stage : std::span(result).subspan(1)) {
      sum.counts.push_back(stage.count);
      sum.weights.push_back(stage.weight);
    }
    return sum;
  }

 private:
  // A table of π leaves room for a second block on the multiprocessor, if any does.
  static u32 widest_table(const gpu::DeviceLimits& limits) {
    const u32 bytes = limits.dynamic_shared_bytes() >= 96 * kKiB
                          ? limits.dynamic_shared_bytes() / 2 - 2 * kKiB
                          : limits.dynamic_shared_bytes();
    return round_down(bytes / u32{sizeof(RankWord)} * kRankWordWidth, kWordWidth);
  }

  u32 width_;
};

template <>
class Launcher<WeightedSum> {
 public:
  static constexpr u32 kEasyTasks = 32;

  /// Its tables are complete once the stream is.
  Launcher(const TermWork& work, const gpu::DeviceLimits& limits, const Tables& lists,
           gpu::StreamHandle stream) {
    const Tuning& tuning = work.tuning;
    const WeightPlan& plan = *work.weighted;
    const bool is_hard = work.term == Term::kHard;
    const u64 limit = work.term == Term::kP2 ? 0
                      : is_hard              ? last_crossed_cofactor(work.plan.parameters)
                                             : work.plan.parameters.y;
    const u64 at_running = round_up(plan.bytes().size(), 256U);
    memory_ = gpu::DeviceBuffer<u8>(at_running + running_bytes(plan.weight, limit));
    const u32 easy_width =
        work.term == Term::kP2 ? work.plan.p2_width(tuning.gpu_easy_width) : tuning.gpu_easy_width;
    const SegmentShape shape = with_weighting(plan.weight, [&]<class W>() {
      const u32 easy_bytes = std::min(tuning.gpu_easy_bytes, limits.dynamic_shared_bytes() / 2);
      return is_hard ? SegmentShape::within<W>(gpu::kLaneRows<W> * gpu::kWarpSize,
                                               tuning.hard_width, plan.tables())
                     : SegmentShape::within<W>(easy_bytes / gpu::kPrimeRowBytes<W>, easy_width,
                                               plan.tables());
    });
    weighted_ = {plan.weight, plan.tables_in(queue_upload(memory_.data(), plan.bytes(), stream)),
                 shape, memory_.data() + at_running};
    if (limit == 0) return;
    gpu::make_running_weights(weighted_, lists.primes, limit, prime_count_bound(limit), limits,
                              stream);
  }

  u32 segment_width() const { return weighted_.shape.width; }

  gpu::Records start(u8* memory, u32 tasks, u32 stages, gpu::StreamHandle stream) const {
    const gpu::Records records{memory, tasks, stages,
                               weighted_.tables.classes.size * u32{sizeof(WideSum)},
                               2 * static_cast<u32>(part_bytes(weighted_.weight))};
    gpu::zero_bytes(memory, records.bytes(), stream);
    return records;
  }

  void constants(const auto&... all) const { gpu::sum_constants(weighted_, all...); }
  void ordinary_leaves(const auto&... all) const { gpu::sum_ordinary_leaves(weighted_, all...); }
  void hard_leaves(const auto&... all) const { gpu::sum_hard_leaves(weighted_, all...); }
  void p2(const auto&... all) const { gpu::sum_p2_counts(weighted_, all...); }
  void carry(const auto&... all) const { gpu::carry_counts(weighted_, all...); }
  void easy_leaves(const auto&... all) const { gpu::sum_easy_leaves(weighted_, all...); }

  WeightedSum download(const gpu::Records& records, gpu::StreamHandle stream) const {
    std::vector<WideSum> result(divide_up(records.result_bytes(), sizeof(WideSum)));
    gpu::copy_bytes(result.data(), records.memory, records.result_bytes(), stream);
    const u32 classes = weighted_.tables.classes.size;
    WeightedSum sum{{result.begin(), result.begin() + classes}};
    with_weighting(weighted_.weight, [&]<class W>() {
      std::vector<gpu::ClassRecord<W>> stages(u64{records.stages} * classes);
      std::memcpy(static_cast<void*>(stages.data()), &result[classes],
                  stages.size() * sizeof(stages.front()));
      for (const gpu::ClassRecord<W>& stage : stages) {
        sum.counts.push_back(resized<WideSum>(stage.count));
        sum.weights.push_back(resized<WideSum>(stage.weight));
      }
    });
    return sum;
  }

 private:
  gpu::DeviceBuffer<u8> memory_;
  gpu::Weighted weighted_;
};

}  // namespace warpsieve::gourdon
