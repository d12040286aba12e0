#include "sieve/gpu/context.hpp"

#include <fmt/format.h>

#include <utility>

#include "platform/limits.hpp"
#include "sieve/memory_cap.hpp"

namespace warpsieve::gpu {

Workspace::Workspace(const DeviceLimits& limits, const Tuning& tuning)
    : staging_bytes(tuning.staging_bytes), primes(limits, tuning) {
  for (u32 slot = 0; slot < PreparedSieve::kChunksInFlight; ++slot) slots.emplace_back(limits);
}

u64 Workspace::bytes() const {
  u64 total = primes.bytes() + (kept_downloader ? Downloader::device_bytes_for(staging_bytes) : 0);
  for (const StreamSlot& slot : slots) total += slot.bytes();
  return total;
}

void Workspace::synchronize() const {
  for (const StreamSlot& slot : slots) slot.stream().synchronize();
}

void Workspace::free_slots() {
  synchronize();
  for (StreamSlot& slot : slots) slot.resize(0);
}

Downloader& Workspace::downloader() {
  if (!kept_downloader) kept_downloader.emplace(staging_bytes);
  return *kept_downloader;
}

Context::Context(const DeviceLimits& device_limits, const Tuning& sieve_tuning,
                 KernelChoice kernel_choice, std::optional<u64> cap, const Context* first)
    : limits(device_limits),
      tuning(sieve_tuning),
      kernel(kernel_choice),
      memory_cap(cap),
      first_route(first != nullptr ? first : this),
      kept_(std::make_shared<Workspace>(limits, tuning)) {}

std::shared_ptr<Workspace> Context::workspace() {
  select();
  return kept_.use_count() == 1 ? kept_ : std::make_shared<Workspace>(limits, tuning);
}

std::optional<u64> Context::take_checksum() {
  const u64 sum = std::exchange(checksum, 0);
  const bool has_split = std::exchange(splits_before_checksum_, split_chunks) != split_chunks;
  if (!std::exchange(has_checksum_, true) || has_split) return std::nullopt;
  return sum;
}

u64 Context::usable_bytes(u64 least, u64 held) const {
  // The driver rounds allocations up, and loads kernels on first use.
  constexpr u64 kDriverReserve = 64 * kMiB;
  require_within_cap(least, memory_cap);
  // Where the GPU shares the host's memory, the driver counts reclaimable file cache as taken.
  const u64 free = (shares_host_memory() ? spare_host_bytes() : free_device_bytes()) + held;
  if (least + kDriverReserve > free) {
    throw MachineError(fmt::format("this range needs {} MiB on the GPU, and only {} MiB are free",
                                   divide_up(least + kDriverReserve, kMiB), free / kMiB));
  }
  return std::min(free - kDriverReserve, memory_cap.value_or(kMaxU64));
}

}  // namespace warpsieve::gpu
