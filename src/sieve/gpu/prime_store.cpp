#include "sieve/gpu/prime_store.hpp"

#include <algorithm>
#include <vector>

#include "math/seed_primes.hpp"
#include "sieve/wrong_result.hpp"

namespace warpsieve::gpu {
namespace {

std::span<const u32> listed_seeds() { return seed_primes({kLargestPatternPrime + 1, kSeedLimit}); }

// The planes, and two words for each row.
u64 working_words(const SegmentGrid& grid) {
  return grid.plane_words() + u64{2} * SievedPlanes{grid}.rows() + 1;
}

}  // namespace

u64 PrimeStore::bytes() const {
  return half_gaps_.bytes() + group_bases_.bytes() + visited_in_bytes_.bytes();
}

u64 PrimeStore::bytes_for(const PrimeNeeds& needs) const {
  const u64 room = room_for_primes(std::max({limit_, needs.limit, u64{kSeedLimit}}));
  const u64 visited =
      needs.visited_in_bytes == 0
          ? 0
          : std::max<u64>(visited_in_bytes_.size(), room_for_primes(needs.visited_in_bytes));
  return room + room / kWarpSize * sizeof(u32) + visited * sizeof(SievingPrime);
}

u64 PrimeStore::working_bytes_for(const PrimeNeeds& needs) const {
  if (needs.limit <= std::max<u64>(limit_, kSeedLimit)) return 0;
  return working_words(grid_between(kSeedLimit, needs.limit)) * sizeof(u32) +
         room_for_primes(kSeedLimit) * sizeof(SievingPrime);
}

void PrimeStore::prepare(const PrimeNeeds& needs, const Stream& stream) {
  if (needs.visited_in_bytes == 0) visited_in_bytes_ = {};
  if (const u64 limit = std::max<u64>(needs.limit, kSeedLimit); limit > limit_) {
    start_with_seeds(limit, stream);
    if (limit > kSeedLimit) extend_to(limit, stream);
  }
  if (const u32 count = count_up_to(needs.visited_in_bytes); visited_in_bytes_.size() < count) {
    visited_in_bytes_ = {};
    visited_in_bytes_ = prepare_for(Kernel::kMod6Bytes, count, stream);
  }
  stream.synchronize();
}

void PrimeStore::start_with_seeds(u64 limit, const Stream& stream) {
  *this = PrimeStore(limits_, tuning_);  // frees the old list before the new one is allocated
  half_gaps_ = DeviceBuffer<u8>(room_for_primes(limit));
  group_bases_ = DeviceBuffer<u32>(half_gaps_.size() / kWarpSize);

  const std::span<const u32> seeds = listed_seeds();
  std::vector<u8> half_gaps(room_for_primes(kSeedLimit));
  std::vector<u32> group_bases;
  u32 previous = kLargestPatternPrime;
  for (std::size_t index = 0; index < half_gaps.size(); ++index) {
    const u32 prime = seeds[std::min(index, seeds.size() - 1)];
    if (index % kWarpSize == 0) group_bases.push_back(previous);
    half_gaps[index] = static_cast<u8>((prime - previous) / 2);
    previous = prime;
  }
  half_gaps_.upload(half_gaps, stream.handle());
  group_bases_.upload(group_bases, stream.handle());
  size_ = static_cast<u32>(half_gaps.size());
  end_ = {static_cast<u32>(seeds.size()), seeds.back()};
  limit_ = kSeedLimit;
}

void PrimeStore::extend_to(u64 limit, const Stream& stream) {
  const ChunkPlan plan{grid_between(limit_, limit), square_root(limit), square_root(limit)};
  const DeviceBuffer<SievingPrime> seeds = prepare_for(plan.grid.kernel, size_, stream);
  DeviceBuffer<u32> work(working_words(plan.grid));
  SievedPlanes sieved{plan.grid, work.data(), work.data() + plan.grid.plane_words()};
  sieved.row_last_primes = sieved.row_counts + sieved.rows() + 1;

  work.zero(stream.handle());
  store_survivors(launch_for(plan, seeds.data()), work.data(), nullptr, stream.handle());
  append_primes(sieved, packed(), end_, limits_, stream.handle());
  const u32 appended = work.read(plan.grid.plane_words() + sieved.rows(), stream.handle());
  const u32 size = round_up(end_.size + appended, kPrimeBatch);
  // A list with zeros would make the marking loops run for ever.
  if (appended == 0 || size > half_gaps_.size() || half_gaps_.read(end_.size, stream.handle()) == 0)
    throw WrongResult("the GPU lost its sieving primes");
  size_ = size;
  limit_ = limit;
}

DeviceBuffer<SievingPrime> PrimeStore::prepare_for(Kernel kernel, u32 count,
                                                   const Stream& stream) const {
  DeviceBuffer<SievingPrime> primes(count);
  make_sieving_primes(packed(), count, modulus_of(kernel), primes.data(), stream.handle());
  return primes;
}

SegmentGrid PrimeStore::grid_between(u64 held, u64 limit) const {
  // The range must hold at least one prime.
  return plan_grid(Kernel::kMod30Bits, {held + 1, std::max<u64>(limit, kFirstPrimeBeyondSeeds)},
                   limits_);
}

u32 PrimeStore::count_up_to(u64 limit) const { return std::min(room_for_primes(limit), size_); }

SieveLaunch PrimeStore::launch_for(const ChunkPlan& plan, const SievingPrime* primes) const {
  const Kernel kernel = plan.grid.kernel;
  Tiers tiers = plan_tiers(
      kernel, plan.grid.length, count_up_to(plan.visited_limit),
      [&](u32 limit) { return count_up_to(limit); }, limits_, tuning_, plan.lists_hits());
  tiers.begin =
      static_cast<u32>(seed_primes({0, largest_pattern_prime(positions_per_byte(kernel))}).size() -
                       seed_primes({0, kLargestPatternPrime}).size());
  return {.grid = plan.grid,
          .primes = primes,
          .tiers = tiers,
          .tests_survivors = plan.tests_survivors,
          // Between listings, single segments fill the other slot's gaps better.
          .blocks = plan.lists_hits() ? plan.grid.segments()
                                      : std::min(plan.grid.segments(), limits_.multiprocessors),
          .threads = limits_.threads_per_block};
}

SieveLaunch PrimeStore::start_launch(const ChunkPlan& plan, void* room, StreamHandle stream) const {
  SieveLaunch sieve = launch_for(plan, visited_in_bytes_.data());
  if (has_layer_primes(plan.grid.kernel)) {
    auto* const primes = static_cast<LayerPrime*>(room);
    make_layer_primes(packed(), sieve.tiers.end, plan.grid, primes, stream);
    sieve.layer_primes = primes;
  }
  return sieve;
}

LargePrimes PrimeStore::listed_primes(const ChunkPlan& plan) const {
  return {packed(), count_up_to(plan.visited_limit), count_up_to(plan.sieving_limit)};
}

}  // namespace warpsieve::gpu
