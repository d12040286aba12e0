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
  results_.zero(stream_.handle());
  SieveLaunch sieve = primes.launch_for(plan);
  tile_capacity_ = 0;
  if (!plan.lists_hits()) return sieve;

  sieve.hits = hits_in({memory_.data() + taken, bytes() - taken}, hit_tile_size(limits_),
                       plan.grid.segments(), &results_.data()->tiles_needed);
  tile_capacity_ = sieve.hits.capacity;
  list_hits(plan.grid, primes.listed_primes(plan), sieve.hits, limits_, stream_.handle());
  return sieve;
}

void StreamSlot::start_count(const ChunkPlan& plan, const PrimeStore& primes) {
  count_survivors(start_listing(plan, primes, 0), &results_.data()->count, stream_.handle());
}

ChunkBits StreamSlot::start_bits(const ChunkPlan& plan, const PrimeStore& primes) {
  if (bytes_for_bits(plan.grid) > bytes()) throw std::logic_error("a chunk outgrew its slot");
  u8* const interleaved = memory_.data() + ChunkBits::kRoomBytes;
  auto* const planes = reinterpret_cast<u32*>(interleaved + interleaved_bytes(plan.grid));
  store_survivors(start_listing(plan, primes, bytes_for_bits(plan.grid)), planes, stream_.handle());
  return {interleave_planes(plan.grid, planes, interleaved, limits_, stream_.handle()),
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
  if (results.tiles_needed > tile_capacity_) return std::nullopt;
  return results.count;
}

}  // namespace warpsieve::gpu
