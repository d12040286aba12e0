// Many random jobs, each checked against the CPU. Run it while the GPU is shared.
#include <fmt/format.h>
#include <unistd.h>

#include <fstream>
#include <future>
#include <random>

#include "bench/gpu/benchmarks.hpp"
#include "bench/gpu/random_jobs.hpp"
#include "kernels/runtime/device.hpp"
#include "platform/limits.hpp"
#include "sieve/chunks.hpp"
#include "sieve/cpu/cpu_engine.hpp"
#include "sieve/cpu/vector_path.hpp"

namespace warpsieve::bench {
namespace {

constexpr u32 kRegions = 24;
constexpr u32 kRegionBits = 32;
constexpr u32 kThreads = 10;
constexpr u32 kJobsPerEngine = 100;
constexpr u32 kRounds = 20;

// A stretch whose primes the CPU has found.
class Region {
 public:
  Region(const Engine& cpu, Range range) : range_(range) {
    read_bits(cpu, {range}, [&](const PrimeBits& bits) {
      words_.insert(words_.end(), bits.words, bits.words + bits.size());
    });
  }

  // All magnitudes of width are as likely.
  Range random_part(std::mt19937_64& random) const {
    const u64 width = 1 + (random() >> (64 - kRegionBits + random() % 24));
    return Range{range_.start + random() % (range_.stop - range_.start + 2 - width), kMaxU64}.first(
        width);
  }

  u64 count(Range part) const {
    const PrimeBits bits = PrimeBits{range_, words_.data()}.within(part);
    u64 total = count_primes_without_bits(part);
    for (const u64 word : std::span(bits.words, bits.size())) total += count_ones(word);
    return total - count_ones(bits.words[0] & bits_below(part.start % kWordWidth)) -
           count_ones(bits.words[bits.size() - 1] & ~bits_below(part.stop % kWordWidth + 1));
  }

 private:
  Range range_;
  std::vector<u64> words_;
};

// From 0 to the very top, evenly by magnitude.
std::vector<Region> make_regions() {
  std::mt19937_64 random(1);
  const Engine cpu = cpu::make_engine(usable_threads());
  std::vector<Region> regions;
  const u64 last_start = kMaxU64 << kRegionBits;
  for (u32 index = 0; index < kRegions; ++index) {
    const u64 start = index == 0 ? 0 : index == 1 ? last_start : random() >> (index - 1) * 4 / 3;
    regions.emplace_back(cpu, Range{start, kMaxU64}.first(u64{1} << kRegionBits));
  }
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
    if (index % 4 == 0) {
      // The regions let counts be far wider than the CPU could check one by one.
      const Region& region = regions[random() % regions.size()];
      const Range part = region.random_part(random);
      check(gpu.count({.range = part, .method = Method::kSieve}) == region.count(part),
            fmt::format("count {} {}", part.start, part.stop));
    } else {
      const RandomJob job = random_job(random, kernel);
      check(job.checksum(gpu) == job.checksum(cpu), job.description);
    }
  }
  return wrong;
}

u64 resident_mib() {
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
