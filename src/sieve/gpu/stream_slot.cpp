#include "sieve/gpu/stream_slot.hpp"

#include <stdexcept>

#include "kernels/bits/interleave.hpp"
#include "sieve/seed_bits.hpp"

namespace warpsieve::gpu {

void StreamSlot::resize(u64 bytes) {
  if (bytes == memory_.bytes()) return;
  memory_ = {};
  memory_ = DeviceBuffer<u8>(bytes);
}

SieveLaunch StreamSlot::start_listing(const ChunkPlan& plan, const PrimeStore& primes, u64 taken) {
  const u64 before_hits = taken + bytes_for_layer_primes(plan);
  const u64 least_for_hits = plan.lists_hits() ? Hits::bytes_for(0, plan.lists(), 0) : 0;
  if (before_hits + least_for_hits > bytes()) throw std::logic_error("a chunk outgrew its slot");
  results_.zero(stream_.handle());
  SieveLaunch sieve = primes.start_launch(plan, memory_.data() + taken, stream_.handle());
  if (!plan.lists_hits()) return sieve;

  sieve.hits =
      Hits::within({memory_.data() + before_hits, bytes() - before_hits}, plan.grid.segments(),
                   &results_.data()->hits_have_overflowed, plan.sharing);
  list_hits(plan.grid, primes.listed_primes(plan), sieve.hits, limits_, stream_.handle());
  return sieve;
}

void StreamSlot::start_count(const ChunkPlan& plan, const PrimeStore& primes) {
  count_survivors(start_listing(plan, primes, 0), &results_.data()->count, stream_.handle());
}

ChunkBits StreamSlot::start_bits(const ChunkPlan& plan, const PrimeStore& primes,
                                 bool needs_order) {
  const SieveLaunch sieve = start_listing(plan, primes, bytes_for_bits(plan.grid));
  auto* const planes =
      reinterpret_cast<u32*>(memory_.data() + ChunkBits::kRoomBytes + interleaved_bytes(plan.grid));
  store_survivors(sieve, planes, &results_.data()->count, stream_.handle());
  if (!needs_order)
    return {{plan.grid.range}, memory_.data(), stream_.handle(), &plan.grid, planes};
  return {interleave_planes(plan.grid, planes, memory_.data() + ChunkBits::kRoomBytes, limits_,
                            stream_.handle()),
          memory_.data(), stream_.handle()};
}

ChunkBits StreamSlot::upload_seed_bits(Range chunk) {
  auto* const words = reinterpret_cast<u64*>(memory_.data() + ChunkBits::kRoomBytes);
  give_seed_bits(chunk, [&](const PrimeBits& bits) {
    queue_copy(words, bits.words, bits.size() * sizeof(u64), stream_.handle());
  });
  return {{chunk, words}, memory_.data(), stream_.handle()};
}

std::optional<u64> StreamSlot::finish() {
  const Results results = results_.read(0, stream_.handle());
  if (results.hits_have_overflowed != 0) return std::nullopt;
  return results.count;
}

}  // namespace warpsieve::gpu
