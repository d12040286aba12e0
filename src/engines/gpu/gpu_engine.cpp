#include "engines/gpu/gpu_engine.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engines/gpu/factoring.hpp"
#include "engines/gpu/list_work.hpp"
#include "engines/memory_cap.hpp"
#include "engines/seed_bits.hpp"
#include "system/processor.hpp"

namespace warpsieve::gpu {
namespace {

// Left alone when a job fits itself into the free memory: the driver rounds allocations up, and
// loads kernels on first use.
constexpr u64 kDriverReserve = 64 * kMiB;

// What a job may use, if that is at least `least`. It already holds `held`.
u64 usable_bytes(u64 least, u64 held, std::optional<u64> cap) {
  require_within_cap(least, cap);
  const u64 free = free_device_bytes() + held;
  if (least + kDriverReserve > free) {
    throw MachineError(fmt::format("this range needs {} MiB on the GPU, and only {} MiB are free",
                                   divide_up(least + kDriverReserve, kMiB), free / kMiB));
  }
  return std::min(free - kDriverReserve, cap.value_or(kMaxU64));
}

}  // namespace

GpuEngine::GpuEngine(const EngineOptions& options, const DeviceLimits& limits, const Tuning& tuning)
    : Engine(usable_threads(options.threads)),
      options_(options),
      limits_(limits),
      tuning_(tuning),
      primes_(limits, tuning),
      planner_({}, Need::kCount, options.kernel, limits, tuning, 0) {
  for (u32 lane = 0; lane < kChunksInFlight; ++lane) lanes_.emplace_back(limits);
}

std::string GpuEngine::kernel() const {
  const auto widest =
      std::ranges::max_element(width_by_kernel_, {}, [](const auto& use) { return use.second; });
  const Kernel kernel = widest != width_by_kernel_.end() ? widest->first : planner_.kernels()[0];
  return fmt::format("mod{}", modulus_of(kernel));
}

u64 GpuEngine::device_bytes() const {
  return primes_.bytes() + lanes_.size() * lanes_.front().bytes() +
         (courier_ ? Courier::device_bytes_for(tuning_.parcel_bytes) : 0);
}

u64 GpuEngine::affordable_lane_bytes(u64 other_bytes) const {
  const u64 kept = primes_.bytes_for(planner_.prime_needs()) + other_bytes;
  const u64 least = kept + std::max(primes_.working_bytes_for(planner_.prime_needs()),
                                    lanes_.size() * planner_.least_lane_bytes());
  require_within_cap(least, options_.memory_bytes);
  const u64 wanted = planner_.wanted_lane_bytes();
  if (wanted == 0) return 0;  // and the driver need not be asked
  const u64 usable = usable_bytes(least, device_bytes(), options_.memory_bytes);
  return std::min(wanted, (usable - kept) / lanes_.size());
}

void GpuEngine::free_lanes() {
  for (Lane& lane : lanes_) {
    lane.stream().synchronize();
    lane.resize(0);
  }
}

Courier& GpuEngine::courier() {
  if (!courier_) courier_.emplace(tuning_.parcel_bytes);
  return *courier_;
}

void GpuEngine::prepare(Range job, Need need) {
  width_by_kernel_.clear();
  if (need == Need::kCount) courier_.reset();
  planner_ = Planner(job, need, options_.kernel, limits_, tuning_, primes_.limit());
  const u64 lane_bytes = affordable_lane_bytes(
      need == Need::kBits ? Courier::device_bytes_for(tuning_.parcel_bytes) : 0);
  planner_.limit_lane_bytes(lane_bytes);

  // Whatever shrinks does so before anything grows, so the cap holds at every moment.
  for (const Lane& lane : lanes_) lane.stream().synchronize();  // an abandoned job may still run
  const PrimeNeeds needs = planner_.prime_needs();
  if (primes_.working_bytes_for(needs) != 0 || lanes_.front().bytes() != lane_bytes) free_lanes();
  primes_.prepare(needs, lanes_.front().stream());
  for (Lane& lane : lanes_) lane.resize(lane_bytes);
}

Range GpuEngine::next_chunk(Range remaining) const {
  if (remaining.start <= kSeedLimit) return clear_of_sieving_primes(remaining);
  return planner_.next_chunk(remaining);
}

Pending<void> GpuEngine::run(Range chunk, const Start& start) {
  return run_on(lanes_[chunks_started_++ % lanes_.size()], chunk, start);
}

Pending<void> GpuEngine::run_on(Lane& lane, Range chunk, const Start& start) {
  const ChunkPlan plan = planner_.plan(chunk);
  width_by_kernel_[plan.grid.kernel] += chunk.width();
  const auto collect = start(lane, plan);
  return [this, &lane, chunk, start, collect] {
    if (const std::optional<u64> count = lane.finish()) return collect(*count);
    // This ends: there is always room for a tile from each multiprocessor, and so for one word.
    ++split_chunks_;
    const Range half = first_words(chunk, divide_up(words_covering(chunk), 2U));
    run_on(lane, half, start)();
    run_on(lane, chunk.after(half).value(), start)();
  };
}

Pending<u64> GpuEngine::count(Range chunk) {
  if (chunk.stop <= kSeedLimit) return [chunk] { return seed_primes(chunk).size(); };
  const auto total = std::make_shared<u64>(0);
  const Pending<void> finish = run(chunk, [this, total](Lane& lane, const ChunkPlan& plan) {
    lane.start_count(plan, primes_);
    return [total](u64 count) { *total += count; };
  });
  return [finish, total] {
    finish();
    return *total;
  };
}

Pending<void> GpuEngine::bits(Range chunk, BitSink sink) {
  if (chunk.stop <= kSeedLimit) return [chunk, sink] { give_seed_bits(chunk, sink); };
  return run(chunk, [this, sink](Lane& lane, const ChunkPlan& plan) {
    return [this, sink, bits = lane.start_bits(plan, primes_)](u64 /*count*/) {
      deliver_bits(bits, courier(), sink);
    };
  });
}

Pending<void> GpuEngine::fold(Range chunk, const Fold& fold, TallySink sink) {
  if (chunk.stop <= kSeedLimit) return Engine::fold(chunk, fold, std::move(sink));
  return run(chunk, [this, fold, sink](Lane& lane, const ChunkPlan& plan) {
    const LaneBits bits = lane.start_bits(plan, primes_);
    queue_fold(bits, fold, limits_);
    return [bits, fold, sink](u64 /*count*/) { deliver_fold(bits, fold, sink); };
  });
}

Pending<void> GpuEngine::pick(Range chunk, const Pick& pick, PickSink sink) {
  if (chunk.stop <= kSeedLimit) return Engine::pick(chunk, pick, std::move(sink));
  return run(chunk, [this, pick, sink](Lane& lane, const ChunkPlan& plan) {
    const LaneBits bits = lane.start_bits(plan, primes_);
    queue_pick(bits, pick, limits_);
    return [this, bits, pick, sink](u64 /*count*/) { deliver_pick(bits, pick, courier(), sink); };
  });
}

Pending<void> GpuEngine::append_primes(Range chunk, DeviceList& list) {
  if (chunk.stop <= kSeedLimit) {
    return [chunk, &list] {
      const std::vector<u64> primes(seed_primes(chunk).begin(), seed_primes(chunk).end());
      copy_bytes(list.grow(primes.size()), primes.data(), primes.size() * sizeof(u64), list.stream);
    };
  }
  return run(chunk, [this, &list](Lane& lane, const ChunkPlan& plan) {
    const LaneBits bits = lane.start_bits(plan, primes_);
    queue_pick(bits, PickTuplets{}, limits_);
    return [bits, &list](u64 /*count*/) { append_pick(bits, PickTuplets{}, list); };
  });
}

void GpuEngine::test(std::span<const u64> numbers, std::span<u8> answers) {
  const Stream stream;
  ListWork{limits_, stream.handle(), tuning_.parcel_bytes / sizeof(u64)}.test(numbers, answers);
}

void GpuEngine::match(std::span<const u64> primes, std::span<u64> entries, std::span<u32> listed) {
  const Stream stream;
  ListWork{limits_, stream.handle(), tuning_.parcel_bytes / sizeof(u64)}.match(primes, entries,
                                                                               listed);
}

void GpuEngine::factor(Range job, const TextSink& sink, const ProgressCallback& done) {
  constexpr u64 kLeastSegment = 16 * kKiB;
  const PrimeNeeds needs{square_root(job.stop), {}};
  const u64 kept = primes_.bytes_for(needs) + Courier::device_bytes_for(tuning_.parcel_bytes);
  const u64 least =
      kept + std::max(primes_.working_bytes_for(needs), kLeastSegment * Factoring::kBytesPerNumber);
  const u64 room = usable_bytes(least, device_bytes(), options_.memory_bytes) - kept;
  const u64 size = std::min({room / Factoring::kBytesPerNumber, tuning_.factored_segment,
                             std::max(job.stop - job.start, kLeastSegment)});
  free_lanes();
  primes_.prepare(needs, lanes_.front().stream());

  Factoring factoring(static_cast<u32>(size), limits_);
  for (std::optional<Range> rest = job; rest;) {
    const Range segment = rest->first(size);
    factoring.write(segment, primes_, courier(), sink);
    if (done) done(segment);
    rest = rest->after(segment);
  }
}

}  // namespace warpsieve::gpu
