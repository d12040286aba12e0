#pragma once

#include "sieve/chunks.hpp"
#include "sieve/gpu/context.hpp"

namespace warpsieve::gpu {

/// The GPU's sieve for one range. Chunks take the workspace's stream slots in turn.
class GpuSieve final : public PreparedSieve {
 public:
  /// `reserved_bytes` are left for what the caller is about to allocate. `most_bytes` limits those
  /// and the sieve's own together, unless the sieve cannot work in so few.
  GpuSieve(Context& context, Range range, Need need, u64 reserved_bytes = 0,
           u64 most_bytes = kMaxU64);

  /// For the caller's own work between chunks.
  StreamHandle stream() const { return workspace_->slots.front().stream().handle(); }

  Range next_chunk(Range remaining) const override;
  Pending<u64> count(Range chunk) override;
  Pending<void> bits(Range chunk, BitSink sink) override;

  /// Queues work on a chunk's bits, and returns what to call once the stream has finished it.
  using UseBits = std::function<std::function<void()>(const ChunkBits& bits)>;

  /// For work that reads the bits on the device. If the chunk's hits overflow, what `use` returned
  /// is never called, and `use` is called again for each half. Work that needs no order may get
  /// the planes instead, which saves interleaving them.
  Pending<void> with_bits(Range chunk, const UseBits& use, bool needs_order = true);

  Downloader& downloader() { return workspace_->downloader(); }

 private:
  // Queues a chunk's work on a slot, and returns what takes its result once the slot is done.
  using Collect = std::function<void(u64 count)>;
  using Start = std::function<Collect(StreamSlot& slot, const ChunkPlan& plan)>;

  Pending<void> run(Range chunk, const Start& start);
  Pending<void> run_on(StreamSlot& slot, Range chunk, const Start& start);

  // The bytes of each slot. Allocating is slow, so larger slots are kept unless they are in the
  // way.
  struct SlotRoom {
    u64 needed = 0;
    u64 harmless = 0;
    u32 slots = kChunksInFlight;
  };
  SlotRoom slot_room(u64 other_bytes, u64 most_bytes) const;

  Context& context_;
  std::shared_ptr<Workspace> workspace_;
  Planner planner_;
  u32 slots_in_use_ = kChunksInFlight;
  u64 chunks_started_ = 0;
};

}  // namespace warpsieve::gpu
