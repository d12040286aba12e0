// The kernels of one phase, behind the same calls for the plain count and for weights.
#pragma once

#include "formulas/gourdon/gpu/device_lists.hpp"
#include "formulas/gourdon/kernels/weighted.hpp"
#include "formulas/gourdon/workers.hpp"

namespace warpsieve::gourdon {

/// The memory of a weight's tables.
inline u64 weight_bytes(const Weight& weight) { return weight == Weight{} ? 0 : kMiB; }

template <class Sum>
class Launcher;

template <>
class Launcher<LeafSum> {
 public:
  /// For each multiprocessor, a unit of the easy leaves has at least so many.
  static constexpr u32 kEasyTasks = 16;

  Launcher(const TermWork& work, const gpu::DeviceLimits& limits, gpu::StreamHandle /*stream*/)
      : is_hard_(work.term == Term::kHard),
        most_narrow_divisor_(work.tuning.most_narrow_divisor),
        width_(work.term == Term::kEasy ? std::min(work.tuning.gpu_easy_width, widest_table(limits))
               : work.term == Term::kHard
                   ? std::min(work.tuning.hard_width, gpu::widest_hard_segment(limits))
                   : gpu::kP2TaskWords * kWordWidth) {}

  u32 segment_width() const { return width_; }

  /// The primes of some lists up to a limit. They are complete once the stream is.
  static DevicePrimes primes_of(std::shared_ptr<const DeviceLists> lists, u64 limit,
                                const gpu::DeviceLimits& /*limits*/, gpu::StreamHandle /*stream*/) {
    PrimeList list{lists->tables().primes};
    list.slab.last = limit;
    return {list, std::move(lists)};
  }

  /// Waits for a list, and gives the sum of f over it.
  static std::vector<u64> total_of(const PrimeList& list, gpu::StreamHandle stream) {
    RankWord last{};
    gpu::copy_bytes(&last, list.ranks + rank_words_for(list.slab.width()) - 1, sizeof(last),
                    stream);
    return {last.before + count_ones(last.bits)};
  }

  /// Queues the zeroing of a launch's records.
  gpu::Records start(u8* memory, u32 tasks, u32 stages, gpu::StreamHandle stream) const {
    gpu::Records records{memory, tasks, stages};
    if (is_hard_) records.task_stage_bytes = sizeof(gpu::ShortRecord);
    gpu::zero_bytes(memory, records.bytes(), stream);
    return records;
  }

  static void constants(const auto&... all) { gpu::sum_constants(all...); }
  static void ordinary_leaves(const auto&... all) { gpu::sum_ordinary_leaves(all...); }
  static void hard_leaves(const auto&... all) { gpu::sum_hard_leaves(all...); }
  void p2(u128 x, const auto&... all) const { gpu::sum_p2_counts(x, most_narrow_divisor_, all...); }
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

  bool is_hard_;
  u64 most_narrow_divisor_;
  u32 width_;
};

template <>
class Launcher<WeightedSum> {
 public:
  static constexpr u32 kEasyTasks = 32;

  /// Its tables are complete once the stream is.
  Launcher(const TermWork& work, const gpu::DeviceLimits& limits, gpu::StreamHandle stream) {
    const Tuning& tuning = work.tuning;
    const WeightPlan& plan = *work.weighted;
    const bool is_hard = work.term == Term::kHard;
    memory_ = gpu::DeviceBuffer<u8>(plan.bytes().size());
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
                 shape};
  }

  DevicePrimes primes_of(std::shared_ptr<const DeviceLists> lists, u64 limit,
                         const gpu::DeviceLimits& limits, gpu::StreamHandle stream) const {
    DevicePrimes own = Launcher<LeafSum>::primes_of(std::move(lists), limit, limits, stream);
    const u64 width = own.list.slab.width();
    own.running = std::make_shared<gpu::DeviceBuffer<u8>>(running_bytes(weighted_.weight, width));
    own.list.running = own.running->data();
    gpu::make_running_weights(weighted_, own.list, most_primes_in(width), limits, stream);
    return own;
  }

  std::vector<WideSum> total_of(const PrimeList& list, gpu::StreamHandle stream) const {
    const u64 size = Launcher<LeafSum>::total_of(list, stream).front();
    std::vector<WideSum> total;
    with_weighting(weighted_.weight, [&]<class W>() {
      using Running = typename W::Running;
      std::vector<Running> row(weighted_.tables.classes.size);
      gpu::copy_bytes(row.data(), static_cast<Running*>(list.running) + size * row.size(),
                      row.size() * sizeof(Running), stream);
      for (const Running sum : row) total.push_back({sum});
    });
    return total;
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
      std::copy_n(reinterpret_cast<const u8*>(result.data() + classes),
                  stages.size() * sizeof(gpu::ClassRecord<W>),
                  reinterpret_cast<u8*>(stages.data()));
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
