// Many random jobs, each checked against the CPU. Run it while the GPU is shared.
#include <fmt/format.h>
#include <malloc.h>
#include <unistd.h>

#include <fstream>
#include <future>
#include <random>

#include "bench/gpu/benchmarks.hpp"
#include "bench/gpu/random_jobs.hpp"
#include "kernels/runtime/device.hpp"
#include "platform/limits.hpp"

namespace warpsieve::bench {
namespace {

constexpr u32 kRegions = 24;
constexpr u32 kRegionBits = 32;
constexpr u32 kPointBits = 16;
constexpr u32 kThreads = 10;
constexpr u32 kJobsPerEngine = 100;
constexpr u32 kRounds = 20;

// A stretch in which the CPU has counted the primes up to many random points.
class Region {
 public:
  Region(Solver& cpu, u128 start, std::mt19937_64& random) : edges_{{start, 0}} {
    const WideRange range(start, start + (u64{1} << kRegionBits) - 1);
    std::vector<u128> points{range.stop};
    while (points.size() < 1U << kPointBits)
      points.push_back(start + (random() >> (64 - kRegionBits)));
    std::ranges::sort(points);
    cpu.tally({.range = range, .at = points, .method = Method::kSieve}, {}, [&](const Row& row) {
      edges_.push_back({row.x + 1, row.total(0).low});
    });
  }

  // A range and its count. All magnitudes of width are as likely.
  std::pair<WideRange, u128> random_part(std::mt19937_64& random) const {
    const u64 steps = 1 + (random() >> (64 - kPointBits + random() % kPointBits));
    const u64 first = random() % (edges_.size() - steps);
    const Edge low = edges_.at(first);
    const Edge high = edges_.at(first + steps);
    return {{low.number, high.number - 1}, high.primes_below - low.primes_below};
  }

 private:
  struct Edge {
    u128 number;
    u128 primes_below;
  };
  std::vector<Edge> edges_;
};

// From 0 to 2^64, evenly by magnitude. In those beyond, a wide part repays a complete sieve.
std::vector<Region> make_regions() {
  std::mt19937_64 random(1);
  Solver cpu({.engine = EngineChoice::kCpu});
  std::vector<Region> regions;
  for (const u128 start : {u128{0}, u128{kMaxU64 << kRegionBits}, u128{kMaxU64 - kMaxU32 / 2},
                           u128{3} << 64, u128{1} << 67})
    regions.emplace_back(cpu, start, random);
  for (u32 index = 1; regions.size() < kRegions; ++index)
    regions.emplace_back(cpu, random() >> index * 3 / 2, random);
  return regions;
}

u32 count_wrong(const std::vector<Region>& regions, u32 seed) {
  std::mt19937_64 random(seed);
  const KernelChoice kernel = seed % 5 == 0 ? KernelChoice::kMod6 : KernelChoice::kAuto;
  Solver gpu({.engine = EngineChoice::kGpu, .kernel = kernel, .threads = 1});
  Solver cpu({.engine = EngineChoice::kCpu, .threads = 1});
  u32 wrong = 0;
  const auto check = [&](bool is_right, const std::string& description) {
    if (is_right) return;
    fmt::print(stderr, "wrong: {}\n", description);
    ++wrong;
  };
  for (u32 index = 0; index < kJobsPerEngine; ++index) {
    // The regions let counts be far wider than the CPU could check one by one.
    const auto [part, count] = regions[random() % regions.size()].random_part(random);
    if (index % 4 == 0 && (kernel == KernelChoice::kAuto || part.narrow())) {
      check(gpu.count({.range = part, .method = Method::kSieve}) == count,
            fmt::format("count {} {}", part.start, part.stop));
    } else {
      const RandomJob job = random_job(random, kernel);
      check(job.checksum(gpu) == job.checksum(cpu), job.description);
    }
  }
  return wrong;
}

// The allocator first returns what it can of the freed memory, which would look like a leak.
u64 resident_mib() {
  malloc_trim(0);
  u64 pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * sysconf(_SC_PAGESIZE) / kMiB;
}

}  // namespace

void run_soak() {
  const std::vector<Region> regions = make_regions();
  fmt::print("| jobs so far | wrong | host MiB | free device MiB |\n|--:|--:|--:|--:|\n");
  u32 wrong = 0;
  for (u32 round = 1; round <= kRounds; ++round) {
    std::array<std::future<u32>, kThreads> threads;
    for (u32 thread = 0; thread < kThreads; ++thread)
      threads[thread] = std::async(std::launch::async, count_wrong, std::cref(regions),
                                   round * kThreads + thread);
    for (std::future<u32>& thread : threads) wrong += thread.get();
    if (round % 4 != 0) continue;
    fmt::print("| {} | {} | {} | {} |\n", round * kThreads * kJobsPerEngine, wrong, resident_mib(),
               gpu::free_device_bytes() / kMiB);
  }
  if (wrong != 0) throw std::runtime_error("some answers were wrong");
}

}  // namespace warpsieve::bench
