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
std::set<u64> expected_hits(const gpu::SegmentGrid& grid, std::span<const u64> primes) {
  constexpr u64 kProductTo47 = 614'889'782'588'491'410;
  std::set<u64> hits;
  for (const u64 prime : primes) {
    for (u64 cofactor = grid.base() / prime + 1; cofactor <= grid.range.stop / prime; ++cofactor) {
      if (std::gcd(cofactor, kProductTo47) == 1) hits.insert(cofactor * prime);
    }
  }
  return hits;
}

std::set<u64> numbers_in(const gpu::Hits& hits, const gpu::SegmentGrid& grid) {
  const u32 modulus = modulus_of(grid.kernel);
  std::vector<u32> residues;
  for (u32 residue = 0; residue < modulus; ++residue) {
    if (std::gcd(residue, modulus) == 1) residues.push_back(residue);
  }
  const std::vector<u32> sizes = download(hits.sizes, hits.lists);
  std::set<u64> numbers;
  for (u32 segment = 0; segment < grid.segments(); ++segment) {
    const u32 list = hits.sharing.list_of(segment);
    REQUIRE(sizes[list] <= hits.capacity);
    const u64 first = grid.base() + segment / residues.size() * grid.length * modulus +
                      residues[segment % residues.size()];
    for (const gpu::HitQuad& quad : download(hits.quads_of(list), sizes[list])) {
      for (const u32 tagged : quad.positions) {
        const u32 position = tagged - hits.sharing.tag_of(segment);
        if (position < gpu::kLongestSegment) numbers.insert(first + u64{position} * modulus);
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

  gpu::DeviceLimits limits = gpu::current_device_limits();
  limits.multiprocessor_speed = 0.002 / limits.multiprocessors;  // so that it takes three launches
  gpu::ListSharing sharing;
  for (const auto& [kernel, width] :
       {std::pair{gpu::Kernel::kMod2310Bits, gpu::kMaxNarrowWidth - 20000},
        std::pair{gpu::Kernel::kMod2310Bits, gpu::kMaxNarrowWidth},
        std::pair{gpu::Kernel::kMod2310Bits, u64{17'000'000'000}},
        std::pair{gpu::Kernel::kMod6Bytes, u64{300'000'000}}}) {
    const gpu::SegmentGrid grid =
        gpu::plan_grid(kernel, {kMaxU64 - width, kMaxU64}, {1, 1024, 227 * kKiB});
    if (grid.segments() > gpu::most_listed_segments(limits)) continue;
    sharing.shift = kernel == gpu::Kernel::kMod6Bytes ? 0 : (sharing.shift + 2) % 3;
    const DeviceBuffer<u8> memory(
        gpu::Hits::bytes_for(100, grid.segments(), 3 * limits.multiprocessors));
    const gpu::Hits hits = gpu::Hits::within(memory.span(), grid.segments(), nullptr, sharing);
    gpu::list_hits(grid, {{device_gaps.data(), device_bases.data()}, 0, kPrimes}, hits, limits,
                   nullptr);

    const std::set<u64> expected = expected_hits(grid, std::span(primes).subspan(1));
    CHECK(expected.size() > 500);
    CHECK((numbers_in(hits, grid) == expected));
  }
}

}  // namespace
}  // namespace warpsieve::test
