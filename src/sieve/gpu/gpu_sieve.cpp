#include "sieve/gpu/gpu_sieve.hpp"

#include <algorithm>

#include "sieve/memory_cap.hpp"
#include "sieve/seed_bits.hpp"

namespace warpsieve::gpu {

GpuSieve::GpuSieve(Context& context, Range range, Need need, u64 reserved_bytes, u64 most_bytes)
    : context_(context),
      workspace_(context.workspace()),
      planner_(range, need, context.kernel, context.limits, context.tuning,
               workspace_->primes.limit()) {
  context.width_by_kernel.clear();
  context.has_sieved_pattern = false;
  if (need == Need::kCount) workspace_->kept_downloader.reset();
  const SlotRoom room = slot_room(
      reserved_bytes +
          (need == Need::kBits ? Downloader::device_bytes_for(workspace_->staging_bytes) : 0),
      most_bytes);
  planner_.limit_slot_bytes(room.needed);

  // Buffers are shrunk before any is grown, so the memory cap holds at every moment.
  workspace_->synchronize();
  slots_in_use_ = room.slots;
  const std::span<StreamSlot> used = std::span(workspace_->slots).first(room.slots);
  const auto suits = [&](const StreamSlot& slot) {
    if (&slot > &used.back()) return slot.bytes() == 0;
    return slot.bytes() >= room.needed && slot.bytes() <= room.harmless;
  };
  if (!std::ranges::all_of(workspace_->slots, suits)) workspace_->free_slots();
  workspace_->primes.prepare(planner_.prime_needs(), used.front().stream());
  for (StreamSlot& slot : used) slot.resize(std::max(slot.bytes(), room.needed));
}

GpuSieve::SlotRoom GpuSieve::slot_room(u64 other_bytes, u64 most_bytes) const {
  const PrimeStore& primes = workspace_->primes;
  const u64 kept = primes.bytes_for(planner_.prime_needs()) + other_bytes +
                   kChunksInFlight * StreamSlot::fixed_bytes();
  const u64 working = primes.working_bytes_for(planner_.prime_needs());
  const u64 least = kept + std::max(working, kChunksInFlight * planner_.least_slot_bytes());
  require_within_cap(least, context_.memory_cap);
  const u64 wanted = planner_.wanted_slot_bytes();
  // Asking the driver what is free takes longer than a small count does.
  constexpr u64 kSmallSlotBytes = 16 * kMiB;
  if (!context_.memory_cap && other_bytes == 0 && wanted <= kSmallSlotBytes)
    return {wanted, kSmallSlotBytes};

  const u64 usable = context_.usable_bytes(least, workspace_->bytes());
  const u64 spare = std::clamp(most_bytes, least, usable) - kept;
  const bool is_short = spare < kChunksInFlight * wanted;
  const u32 slots = is_short && planner_.prefers_one_slot(spare) ? 1 : kChunksInFlight;
  return {std::min(wanted, spare / slots), (spare - working) / slots, slots};
}

Range GpuSieve::next_chunk(Range remaining) const {
  if (remaining.start <= kSeedLimit) return clear_of_sieving_primes(remaining);
  return planner_.next_chunk(remaining);
}

Pending<void> GpuSieve::run(Range chunk, const Start& start) {
  if (slots_in_use_ == 1) {
    // The slot is free once the chunk before this one has been awaited.
    return [this, chunk, start] {
      context_.select();
      run_on(workspace_->slots.front(), chunk, start)();
    };
  }
  context_.select();
  return run_on(workspace_->slots[chunks_started_++ % kChunksInFlight], chunk, start);
}

Pending<void> GpuSieve::run_on(StreamSlot& slot, Range chunk, const Start& start) {
  const ChunkPlan plan = planner_.plan(chunk);
  context_.width_by_kernel[plan.grid.kernel] += chunk.width();
  const auto collect = start(slot, plan);
  return [this, &slot, chunk, start, collect] {
    if (const std::optional<u64> count = slot.finish()) return collect(*count);
    if (words_covering(chunk) == 1)
      throw std::logic_error("a slot has no room for one word's hits");
    ++context_.split_chunks;
    const Range half = first_words(chunk, divide_up(words_covering(chunk), 2U));
    run_on(slot, half, start)();
    run_on(slot, chunk.after(half).value(), start)();
  };
}

Pending<u64> GpuSieve::count(Range chunk) {
  if (chunk.stop <= kSeedLimit) return [chunk] { return seed_primes(chunk).size(); };
  const auto total = std::make_shared<u64>(0);
  const Pending<void> finish = run(chunk, [this, total](StreamSlot& slot, const ChunkPlan& plan) {
    slot.start_count(plan, workspace_->primes);
    return [total](u64 count) { *total += count; };
  });
  return [finish, total] {
    finish();
    return *total;
  };
}

Pending<void> GpuSieve::with_bits(Range chunk, const UseBits& use, bool needs_order) {
  if (chunk.stop <= kSeedLimit) {
    context_.select();
    StreamSlot& slot = workspace_->slots[chunks_started_++ % kChunksInFlight];
    return [&slot, collect = use(slot.upload_seed_bits(chunk))] {
      slot.stream().synchronize();
      collect();
    };
  }
  return run(chunk, [this, use, needs_order](StreamSlot& slot, const ChunkPlan& plan) {
    const ChunkBits bits = slot.start_bits(plan, workspace_->primes, needs_order);
    return [this, collect = use(bits)](u64 checksum) {
      context_.checksum += checksum;
      collect();
    };
  });
}

Pending<void> GpuSieve::bits(Range chunk, BitSink sink) {
  if (chunk.stop <= kSeedLimit) return [chunk, sink] { give_seed_bits(chunk, sink); };
  return with_bits(chunk, [this, sink](const ChunkBits& own) {
    return [this, sink, bits = own.bits] { download_bits(bits, downloader(), sink); };
  });
}

}  // namespace warpsieve::gpu
