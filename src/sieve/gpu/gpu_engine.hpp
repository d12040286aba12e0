#pragma once

#include <map>
#include <optional>
#include <vector>

#include "sieve/engine.hpp"
#include "sieve/gpu/stream_slot.hpp"

namespace warpsieve::gpu {

/// Sieves on the device that was current when it was made, within the given limits.
class GpuEngine final : public Engine {
 public:
  GpuEngine(const EngineOptions& options, const DeviceLimits& limits, const Tuning& tuning = {});

  std::string name() const override { return "gpu"; }
  std::string kernel() const override;
  bool works_ahead() const override { return true; }
  void attach() override { use_device(device_); }
  void prepare(Range job, Need need) override;
  Range next_chunk(Range remaining) const override;
  Pending<u64> count(Range chunk) override;
  Pending<void> bits(Range chunk, BitSink sink) override;
  Pending<void> fold(Range chunk, const Fold& fold, FoldSink sink) override;
  Pending<void> select(Range chunk, const Selector& selector, SelectionSink sink) override;
  void test(std::span<const u64> numbers, std::span<u8> answers) override;
  void match(std::span<const u64> primes, std::span<u64> entries, std::span<u32> listed) override;
  bool factors() const override { return true; }
  void factor(Range job, const TextSink& sink, const ProgressCallback& done) override;

  Pending<void> append_primes(Range chunk, DeviceList& list);

  /// The device memory held between jobs.
  u64 device_bytes() const;

  /// How often a chunk was halved because its hits did not fit.
  u64 split_chunks() const { return split_chunks_; }

 private:
  // Queues a chunk's work on a slot, and returns what takes its result once the slot is done.
  using Collect = std::function<void(u64 count)>;
  using Start = std::function<Collect(StreamSlot& slot, const ChunkPlan& plan)>;

  Pending<void> run(Range chunk, const Start& start);
  Pending<void> run_on(StreamSlot& slot, Range chunk, const Start& start);
  u64 affordable_slot_bytes(u64 other_bytes) const;
  void free_slots();
  Downloader& downloader();

  int device_ = current_device();
  EngineOptions options_;
  DeviceLimits limits_;
  Tuning tuning_;
  PrimeStore primes_;
  Planner planner_;
  std::vector<StreamSlot> slots_;
  std::optional<Downloader> downloader_;
  u64 chunks_started_ = 0;
  u64 split_chunks_ = 0;
  std::map<Kernel, double> width_by_kernel_;
};

}  // namespace warpsieve::gpu
