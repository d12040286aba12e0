// What the command line cannot show of the GPU sieve.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "bench/gpu/benchmarks.hpp"
#include "platform/stopwatch.hpp"
#include "sieve/chunks.hpp"
#include "sieve/gpu/context.hpp"
#include "verify/reference_sieve.hpp"

namespace warpsieve::bench {
namespace {

template <class Work>
double median_milliseconds(Work work) {
  std::array<double, 3> times{};
  for (double& time : times) {
    const Stopwatch stopwatch;
    work();
    time = 1000 * stopwatch.seconds();
  }
  std::ranges::sort(times);
  return times[1];
}

u64 power_of_ten(u32 exponent) { return exponent == 0 ? 1 : 10 * power_of_ten(exponent - 1); }

// The tiers of one launch, switched on one after another.
class TierTimer {
 public:
  explicit TierTimer(Range chunk_within)
      : planner_(chunk_within, Need::kCount, KernelChoice::kAuto, limits_, {}, 0),
        store_(limits_, {}) {
    store_.prepare(planner_.prime_needs(), stream_);
    plan_ = planner_.plan(planner_.next_chunk(chunk_within));
  }

  void print() {
    const gpu::DeviceBuffer<u8> layer_primes(gpu::bytes_for_layer_primes(plan_));
    const gpu::SieveLaunch whole =
        store_.start_launch(plan_, layer_primes.data(), stream_.handle());
    const std::vector<u64> primes =
        verify::ReferenceSieve(kMaxU32, 1).primes({32, 2 * u64{plan_.visited_limit}});
    double time_before = 0;
    u32 begin = whole.tiers.begin;
    for (const auto& [name, end] : {std::pair{"patterns and counting", whole.tiers.begin},
                                    {"dense", whole.tiers.dense_end},
                                    {"medium", whole.tiers.medium_end},
                                    {"sparse", whole.tiers.end}}) {
      double marks = 0;
      for (u32 index = begin; index < end; ++index) {
        marks += static_cast<double>(whole.grid.segments()) * whole.grid.length / primes[index];
      }
      const double time = time_up_to(whole, end);
      const double scale = 1e12 / whole.grid.range.width();
      fmt::print("| {} | {} | {:.1f} | {:.0f} | {:.0f} |\n", name, primes[end - 1],
                 (time - time_before) * scale, marks * scale / 1e9,
                 marks / 1e6 / (time - time_before));
      time_before = time;
      begin = end;
    }
    const Engine mod6 = gpu::make_engine(limits_, {}, KernelChoice::kMod6);
    if (survivors_ != count_primes(mod6, whole.grid.range))
      throw std::runtime_error("the counts differ");
  }

 private:
  double time_up_to(gpu::SieveLaunch sieve, u32 end) {
    for (u32* tier_end :
         {&sieve.tiers.dense_end, &sieve.tiers.medium_end, &sieve.tiers.sparse_end}) {
      *tier_end = std::min(*tier_end, end);
    }
    gpu::DeviceBuffer<u64> total(1);
    return median_milliseconds([&] {
      total.zero(stream_.handle());
      gpu::count_survivors(sieve, total.data(), stream_.handle());
      survivors_ = total.read(0, stream_.handle());
    });
  }

  gpu::DeviceLimits limits_ = gpu::current_device_limits();
  gpu::Stream stream_;
  gpu::Planner planner_;
  gpu::PrimeStore store_;
  gpu::ChunkPlan plan_;
  u64 survivors_ = 0;
};

}  // namespace

void run_tiers() {
  fmt::print(
      "| tier | primes up to | ms for 1e12 numbers | 1e9 marks | 1e9 marks a second |\n"
      "|---|--:|--:|--:|--:|\n");
  TierTimer({5 * power_of_ten(11), power_of_ten(12)}).print();
}

void run_sweep() {
  fmt::print("| start \\ width |");
  for (u32 width = 3; width <= 12; ++width) fmt::print(" 1e{} |", width);
  fmt::print("\n|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n");
  const gpu::DeviceLimits limits = gpu::current_device_limits();
  const Engine mod6 = gpu::make_engine(limits, {}, KernelChoice::kMod6);
  for (u32 start = 10; start <= 20; ++start) {
    fmt::print("| {} |", start == 20 ? "up to 2^64" : fmt::format("1e{}", start));
    for (u32 width = 3; width <= 12; ++width) {
      const u64 first = start == 20 ? 0 - power_of_ten(width) : power_of_ten(start);
      const Range range = Range{first, kMaxU64}.first(power_of_ten(width));
      const u64 expected = count_primes(mod6, range);
      fmt::print(" {:.3g} |", median_milliseconds([&] {
                   const Engine engine = gpu::make_engine(limits);
                   if (count_primes(engine, range) != expected)
                     throw std::runtime_error("the counts differ");
                 }));
    }
    fmt::print("\n");
  }
}

void run_limits() {
  fmt::print("| job | kernel | longest chunk, ms | device memory, MiB |\n|---|---|--:|--:|\n");
  for (const auto& [name, job] :
       {std::pair{"1e13", Range{0, power_of_ten(13)}},
        {"1e15 -d 1e11", Range{power_of_ten(15), kMaxU64}.first(power_of_ten(11))},
        {"2^64-1e11 2^64-1", Range{0 - power_of_ten(11), kMaxU64}}}) {
    std::vector<u64> counts;
    for (const KernelChoice kernel : {KernelChoice::kAuto, KernelChoice::kMod6}) {
      const Engine engine = gpu::make_engine(gpu::current_device_limits(), {}, kernel);
      const auto sieve = engine.source->prepare(job, Need::kCount);
      double longest = 0;
      u64& count = counts.emplace_back();
      for (std::optional<Range> rest = job; rest;) {
        const Range chunk = sieve->next_chunk(*rest);
        const Stopwatch stopwatch;
        count += sieve->count(chunk)();
        longest = std::max(longest, 1000 * stopwatch.seconds());
        rest = rest->after(chunk);
      }
      fmt::print("| `count {}` | {} | {:.1f} | {} |\n", name, engine.source->kernel(), longest,
                 divide_up(engine.gpu->kept_bytes(), kMiB));
    }
    if (counts[0] != counts[1]) throw std::runtime_error("the counts differ");
  }
}

}  // namespace warpsieve::bench
