#include "kernels/sieve/list_hits.hpp"

#include <numeric>
#include <set>

#include "kernels/runtime/memory.hpp"
#include "sieve/gpu/planner.hpp"
#include "support/catch.hpp"
#include "support/device_arrays.hpp"
#include "support/oracle.hpp"
#include "verify/reference_sieve.hpp"

namespace warpsieve::test {
namespace {

using gpu::DeviceBuffer;

// The multiples of the primes, from the grid's base on, that have no factor up to 47.
std::multiset<u64> expected_hits(const gpu::SegmentGrid& grid, std::span<const u64> primes) {
  constexpr u64 kProductTo47 = 614'889'782'588'491'410;
  std::multiset<u64> hits;
  for (const u64 prime : primes) {
    for (u64 cofactor = grid.base() / prime + 1; cofactor <= grid.range.stop / prime; ++cofactor) {
      if (std::gcd(cofactor, kProductTo47) == 1) hits.insert(cofactor * prime);
    }
  }
  return hits;
}

std::multiset<u64> numbers_in(const gpu::Hits& hits, const gpu::SegmentGrid& grid) {
  const u32 modulus = modulus_of(grid.kernel);
  std::vector<u32> residues;
  for (u32 residue = 0; residue < modulus; ++residue) {
    if (std::gcd(residue, modulus) == 1) residues.push_back(residue);
  }
  const u32 tiles = download(hits.tiles_needed, 1)[0];
  REQUIRE(tiles <= hits.capacity);
  std::multiset<u64> numbers;
  for (u64 tile = 0; tile < tiles; ++tile) {
    const auto ends = download(hits.tiles.run_ends + tile * grid.segments(), grid.segments());
    const auto keys = download(hits.tiles.keys + tile * hits.tiles.tile_size, ends.back());
    for (u32 segment = 0, index = 0; segment < grid.segments(); ++segment) {
      for (; index < ends[segment]; ++index) {
        const u64 position =
            segment / residues.size() * grid.length + keys[index] - (segment << gpu::kPositionBits);
        numbers.insert(grid.base() + position * modulus + residues[segment % residues.size()]);
      }
    }
  }
  return numbers;
}

TEST_CASE("primes near 2^32 list exactly their hits near 2^64") {
  constexpr u32 kPrimes = 512 * gpu::kPrimeBatch;
  std::vector<u64> primes =
      verify::ReferenceSieve(kMaxU32, 1).primes({kMaxU32 - 2'000'000, kMaxU32});
  primes.erase(primes.begin(), primes.end() - kPrimes - 1);
  std::vector<u8> half_gaps;
  std::vector<u32> bases;
  for (u32 i = 0; i < kPrimes; ++i) {
    if (i % gpu::kWarpSize == 0) bases.push_back(primes[i]);
    half_gaps.push_back((primes[i + 1] - primes[i]) / 2);
  }
  const DeviceBuffer<u8> device_gaps = upload(half_gaps);
  const DeviceBuffer<u32> device_bases = upload(bases);

  const gpu::DeviceLimits limits = gpu::current_device_limits();
  for (const auto& [kernel, width] :
       {std::pair{gpu::Kernel::kMod2310Bits, gpu::kMaxNarrowWidth - 20000},
        std::pair{gpu::Kernel::kMod2310Bits, gpu::kMaxNarrowWidth},
        std::pair{gpu::Kernel::kMod2310Bits, u64{17'000'000'000}},
        std::pair{gpu::Kernel::kMod6Bytes, u64{300'000'000}}}) {
    if (width >= gpu::kMaxNarrowWidth && !gpu::can_list_wide_grids(limits)) continue;
    const gpu::SegmentGrid grid =
        gpu::plan_grid(kernel, {kMaxU64 - width, kMaxU64}, {1, 1024, 227 * kKiB});
    const u32 capacity = limits.multiprocessors + 20;
    const u32 tile_size = gpu::hit_tile_size(limits);
    const DeviceBuffer<u32> keys(u64{capacity} * tile_size);
    const DeviceBuffer<u16> ends(u64{capacity} * grid.segments());
    DeviceBuffer<u32> needed(1);
    needed.zero(nullptr);
    const gpu::Hits hits{{keys.data(), ends.data(), tile_size, grid.segments(), gpu::kPositionBits},
                         capacity,
                         needed.data()};
    gpu::list_hits(grid, {{device_gaps.data(), device_bases.data()}, 0, kPrimes}, hits, limits,
                   nullptr);

    const std::multiset<u64> expected = expected_hits(grid, std::span(primes).subspan(1));
    CHECK(expected.size() > 500);
    CHECK((numbers_in(hits, grid) == expected));
  }
}

}  // namespace
}  // namespace warpsieve::test
