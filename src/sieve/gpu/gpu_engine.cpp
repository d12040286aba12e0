#include "sieve/gpu/gpu_engine.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "platform/processor.hpp"
#include "sieve/gpu/factoring.hpp"
#include "sieve/gpu/list_work.hpp"
#include "sieve/memory_cap.hpp"
#include "sieve/seed_bits.hpp"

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
  for (u32 slot = 0; slot < kChunksInFlight; ++slot) slots_.emplace_back(limits);
}

std::string GpuEngine::kernel() const {
  const auto widest =
      std::ranges::max_element(width_by_kernel_, {}, [](const auto& use) { return use.second; });
  const Kernel kernel = widest != width_by_kernel_.end() ? widest->first : planner_.kernels()[0];
  return fmt::format("mod{}", modulus_of(kernel));
}

u64 GpuEngine::device_bytes() const {
  return primes_.bytes() + slots_.size() * slots_.front().bytes() +
         (downloader_ ? Downloader::device_bytes_for(tuning_.staging_bytes) : 0);
}

u64 GpuEngine::affordable_slot_bytes(u64 other_bytes) const {
  const u64 kept = primes_.bytes_for(planner_.prime_needs()) + other_bytes;
  const u64 least = kept + std::max(primes_.working_bytes_for(planner_.prime_needs()),
                                    slots_.size() * planner_.least_slot_bytes());
  require_within_cap(least, options_.memory_bytes);
  const u64 wanted = planner_.wanted_slot_bytes();
  if (wanted == 0) return 0;  // and the driver need not be asked
  const u64 usable = usable_bytes(least, device_bytes(), options_.memory_bytes);
  return std::min(wanted, (usable - kept) / slots_.size());
}

void GpuEngine::free_slots() {
  for (StreamSlot& slot : slots_) {
    slot.stream().synchronize();
    slot.resize(0);
  }
}

Downloader& GpuEngine::downloader() {
  if (!downloader_) downloader_.emplace(tuning_.staging_bytes);
  return *downloader_;
}

void GpuEngine::prepare(Range job, Need need) {
  width_by_kernel_.clear();
  if (need == Need::kCount) downloader_.reset();
  planner_ = Planner(job, need, options_.kernel, limits_, tuning_, primes_.limit());
  const u64 slot_bytes = affordable_slot_bytes(
      need == Need::kBits ? Downloader::device_bytes_for(tuning_.staging_bytes) : 0);
  planner_.limit_slot_bytes(slot_bytes);

  // Whatever shrinks does so before anything grows, so the cap holds at every moment.
  for (const StreamSlot& slot : slots_)
    slot.stream().synchronize();  // an abandoned job may still run
  const PrimeNeeds needs = planner_.prime_needs();
  if (primes_.working_bytes_for(needs) != 0 || slots_.front().bytes() != slot_bytes) free_slots();
  primes_.prepare(needs, slots_.front().stream());
  for (StreamSlot& slot : slots_) slot.resize(slot_bytes);
}

Range GpuEngine::next_chunk(Range remaining) const {
  if (remaining.start <= kSeedLimit) return clear_of_sieving_primes(remaining);
  return planner_.next_chunk(remaining);
}

Pending<void> GpuEngine::run(Range chunk, const Start& start) {
  return run_on(slots_[chunks_started_++ % slots_.size()], chunk, start);
}

Pending<void> GpuEngine::run_on(StreamSlot& slot, Range chunk, const Start& start) {
  const ChunkPlan plan = planner_.plan(chunk);
  width_by_kernel_[plan.grid.kernel] += chunk.width();
  const auto collect = start(slot, plan);
  return [this, &slot, chunk, start, collect] {
    if (const std::optional<u64> count = slot.finish()) return collect(*count);
    // This ends: there is always room for a tile from each multiprocessor, and so for one word.
    ++split_chunks_;
    const Range half = first_words(chunk, divide_up(words_covering(chunk), 2U));
    run_on(slot, half, start)();
    run_on(slot, chunk.after(half).value(), start)();
  };
}

Pending<u64> GpuEngine::count(Range chunk) {
  if (chunk.stop <= kSeedLimit) return [chunk] { return seed_primes(chunk).size(); };
  const auto total = std::make_shared<u64>(0);
  const Pending<void> finish = run(chunk, [this, total](StreamSlot& slot, const ChunkPlan& plan) {
    slot.start_count(plan, primes_);
    return [total](u64 count) { *total += count; };
  });
  return [finish, total] {
    finish();
    return *total;
  };
}

Pending<void> GpuEngine::bits(Range chunk, BitSink sink) {
  if (chunk.stop <= kSeedLimit) return [chunk, sink] { give_seed_bits(chunk, sink); };
  return run(chunk, [this, sink](StreamSlot& slot, const ChunkPlan& plan) {
    return [this, sink, bits = slot.start_bits(plan, primes_)](u64 /*count*/) {
      download_bits(bits, downloader(), sink);
    };
  });
}

Pending<void> GpuEngine::fold(Range chunk, const Fold& fold, FoldSink sink) {
  if (chunk.stop <= kSeedLimit) return Engine::fold(chunk, fold, std::move(sink));
  return run(chunk, [this, fold, sink](StreamSlot& slot, const ChunkPlan& plan) {
    const ChunkBits bits = slot.start_bits(plan, primes_);
    queue_fold(bits, fold, limits_);
    return [bits, fold, sink](u64 /*count*/) { download_fold(bits, fold, sink); };
  });
}

Pending<void> GpuEngine::select(Range chunk, const Selector& selector, SelectionSink sink) {
  if (chunk.stop <= kSeedLimit) return Engine::select(chunk, selector, std::move(sink));
  return run(chunk, [this, selector, sink](StreamSlot& slot, const ChunkPlan& plan) {
    const ChunkBits bits = slot.start_bits(plan, primes_);
    queue_selection(bits, selector, limits_);
    return [this, bits, selector, sink](u64 /*count*/) {
      download_selection(bits, selector, downloader(), sink);
    };
  });
}

Pending<void> GpuEngine::append_primes(Range chunk, DeviceList& list) {
  if (chunk.stop <= kSeedLimit) {
    return [chunk, &list] {
      const std::vector<u64> primes(seed_primes(chunk).begin(), seed_primes(chunk).end());
      copy_bytes(list.grow(primes.size()), primes.data(), primes.size() * sizeof(u64), list.stream);
    };
  }
  return run(chunk, [this, &list](StreamSlot& slot, const ChunkPlan& plan) {
    const ChunkBits bits = slot.start_bits(plan, primes_);
    queue_selection(bits, TupletSelector{}, limits_);
    return [bits, &list](u64 /*count*/) { append_selection(bits, TupletSelector{}, list); };
  });
}

void GpuEngine::test(std::span<const u64> numbers, std::span<u8> answers) {
  const Stream stream;
  ListWork{limits_, stream.handle(), tuning_.staging_bytes / sizeof(u64)}.test(numbers, answers);
}

void GpuEngine::match(std::span<const u64> primes, std::span<u64> entries, std::span<u32> listed) {
  const Stream stream;
  ListWork{limits_, stream.handle(), tuning_.staging_bytes / sizeof(u64)}.match(primes, entries,
                                                                                listed);
}

void GpuEngine::factor(Range job, const TextSink& sink, const ProgressCallback& done) {
  constexpr u64 kLeastSegment = 16 * kKiB;
  const PrimeNeeds needs{square_root(job.stop), {}};
  const u64 kept = primes_.bytes_for(needs) + Downloader::device_bytes_for(tuning_.staging_bytes);
  const u64 least =
      kept + std::max(primes_.working_bytes_for(needs), kLeastSegment * Factoring::kBytesPerNumber);
  const u64 room = usable_bytes(least, device_bytes(), options_.memory_bytes) - kept;
  const u64 size = std::min({room / Factoring::kBytesPerNumber, tuning_.factored_segment,
                             std::max(job.stop - job.start, kLeastSegment)});
  free_slots();
  primes_.prepare(needs, slots_.front().stream());

  Factoring factoring(static_cast<u32>(size), limits_);
  for (std::optional<Range> rest = job; rest;) {
    const Range segment = rest->first(size);
    factoring.write(segment, primes_, downloader(), sink);
    if (done) done(segment);
    rest = rest->after(segment);
  }
}

}  // namespace warpsieve::gpu
