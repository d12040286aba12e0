#include "engines/gpu/gpu_engine.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engines/memory_cap.hpp"
#include "math/seed_primes.hpp"

namespace warpsieve::gpu {
namespace {

// Left alone when a job fits itself into the free memory: the driver rounds allocations up, and
// loads kernels on first use.
constexpr u64 kDriverReserve = 64 * kMiB;

}  // namespace

GpuEngine::GpuEngine(const EngineOptions& options, const DeviceLimits& limits, const Tuning& tuning)
    : options_(options),
      limits_(limits),
      tuning_(tuning),
      primes_(limits, tuning),
      planner_({}, options.kernel, limits, tuning, 0) {
  for (u32 lane = 0; lane < kChunksInFlight; ++lane) lanes_.emplace_back(limits);
}

std::string GpuEngine::kernel() const {
  const auto widest =
      std::ranges::max_element(width_by_kernel_, {}, [](const auto& use) { return use.second; });
  const Kernel kernel = widest != width_by_kernel_.end() ? widest->first : planner_.kernels()[0];
  return fmt::format("mod{}", modulus_of(kernel));
}

u64 GpuEngine::device_bytes() const {
  return primes_.bytes() + lanes_.size() * lanes_.front().hit_bytes();
}

u64 GpuEngine::affordable_hit_bytes() const {
  const u64 kept = primes_.bytes_for(planner_);
  const u64 least = kept + std::max(primes_.working_bytes_for(planner_),
                                    lanes_.size() * planner_.least_hit_bytes());
  require_within_cap(least, options_.memory_bytes);
  const u64 wanted = planner_.wanted_hit_bytes();
  if (wanted == 0) return 0;

  const u64 free = free_device_bytes() + device_bytes();
  if (least + kDriverReserve > free) {
    throw MachineError(fmt::format("this range needs {} MiB on the GPU, and only {} MiB are free",
                                   divide_up(least + kDriverReserve, kMiB), free / kMiB));
  }
  const u64 budget = std::min(free - kDriverReserve, options_.memory_bytes.value_or(kMaxU64));
  return std::min(wanted, (budget - kept) / lanes_.size());
}

void GpuEngine::prepare(Range job) {
  width_by_kernel_.clear();
  planner_ = Planner(job, options_.kernel, limits_, tuning_, primes_.limit());
  const u64 hit_bytes = affordable_hit_bytes();
  planner_.limit_hit_bytes(hit_bytes);

  // Whatever shrinks does so before anything grows, so the cap holds at every moment.
  const bool makes_primes = primes_.working_bytes_for(planner_) != 0;
  for (Lane& lane : lanes_) {
    lane.stream().synchronize();  // an abandoned job may still be running
    if (makes_primes || lane.hit_bytes() != hit_bytes) lane.resize_hit_memory(0);
  }
  primes_.prepare(planner_, lanes_.front().stream());
  for (Lane& lane : lanes_) lane.resize_hit_memory(hit_bytes);
}

Range GpuEngine::next_chunk(Range remaining) const {
  if (remaining.start <= kSeedLimit) return clear_of_sieving_primes(remaining);
  return planner_.next_chunk(remaining);
}

Pending<u64> GpuEngine::count(Range chunk) {
  if (chunk.stop <= kSeedLimit) return [chunk] { return seed_primes(chunk).size(); };
  Lane& lane = lanes_[chunks_started_++ % lanes_.size()];
  start_count(lane, chunk);
  return [this, &lane, chunk] { return finish_count(lane, chunk); };
}

void GpuEngine::start_count(Lane& lane, Range chunk) {
  const ChunkPlan plan = planner_.plan(chunk);
  width_by_kernel_[plan.grid.kernel] += chunk.width();
  lane.start_count(plan, primes_, planner_.tests_survivors());
}

u64 GpuEngine::finish_count(Lane& lane, Range chunk) {
  if (const std::optional<u64> count = lane.finish_count()) return *count;
  // This ends: there is always room for a tile from each multiprocessor, and so for one number.
  ++split_chunks_;
  const u64 middle = chunk.start + (chunk.stop - chunk.start) / 2;
  u64 total = 0;
  for (const Range half : {Range{chunk.start, middle}, Range{middle + 1, chunk.stop}}) {
    start_count(lane, half);
    total += finish_count(lane, half);
  }
  return total;
}

}  // namespace warpsieve::gpu
