#include "matches/sieve_phase.hpp"
#include "math/seed_primes.hpp"
#include "questions/list/device_list.hpp"
#include "sieve/gpu/gpu_sieve.hpp"

namespace warpsieve {
namespace {

// Returns the place for this many more primes.
u64* grow(DeviceList& list, u64 count) {
  if (count > list.room.size - list.size) {
    throw RequestError(fmt::format("the array holds {} primes, and the range has at least {}",
                                   list.room.size, list.size + count));
  }
  list.size += count;
  return list.room.data + (list.size - count);
}

Pending<void> start_chunk(gpu::GpuSieve& sieve, const gpu::DeviceLimits& limits, Range chunk,
                          DeviceList& list) {
  if (chunk.stop <= kSeedLimit) {
    return [chunk, &list] {
      const std::vector<u64> primes(seed_primes(chunk).begin(), seed_primes(chunk).end());
      gpu::copy_bytes(grow(list, primes.size()), primes.data(), primes.size() * sizeof(u64),
                      list.stream);
    };
  }
  return sieve.with_bits(chunk, [&](const gpu::ChunkBits& bits) {
    queue_selection(bits, TupletSelector{}, limits);
    return [bits, &list] {
      const u32 count = selected_count(bits);
      require_some_primes(bits.bits.range, count);
      write_selection(bits, TupletSelector{}, grow(list, count), list.stream);
    };
  });
}

// A spot check reads what was really written.
void read_back(const DeviceList& list, u64 first, const files::ByteSink& output) {
  std::vector<u64> piece;
  for (; first < list.size; first += piece.size()) {
    piece.resize(std::min(kMiB, list.size - first));
    gpu::copy_bytes(piece.data(), list.room.data + first, piece.size() * sizeof(u64), list.stream);
    output(files::bytes_of(piece));
  }
}

}  // namespace

Worker<u64> start_device_list_worker(gpu::Context& context, Range range, DeviceList& list) {
  const auto sieve = std::make_shared<gpu::GpuSieve>(context, range, Need::kBits);
  const auto run = [sieve, &context, &list](const WorkUnit& unit) {
    const u64 first = list.size;
    for_each_chunk(*sieve, {unit.indices, unit.progress}, {},
                   [&](Range chunk) { return start_chunk(*sieve, context.limits, chunk, list); });
    if (unit.output) read_back(list, first, unit.output);
    return list.size - first;
  };
  return {run, usual_chunk_width(*sieve, range)};
}

}  // namespace warpsieve
