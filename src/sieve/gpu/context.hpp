#pragma once

#include <map>
#include <memory>
#include <optional>

#include "sieve/gpu/downloader.hpp"
#include "sieve/gpu/stream_slot.hpp"

namespace warpsieve::gpu {

/// The device memory and streams of a sieve. They are kept from job to job, as they are slow to
/// make.
struct Workspace {
  Workspace(const DeviceLimits& limits, const Tuning& tuning);

  u64 bytes() const;
  /// Waits for the slots' work, which an abandoned job may have left running.
  void synchronize() const;
  void free_slots();
  Downloader& downloader();

  u64 staging_bytes;
  PrimeStore primes;
  std::vector<StreamSlot> slots;
  std::optional<Downloader> kept_downloader;
};

/// One GPU, as all algorithms that run on it see it.
class Context {
 public:
  /// For the calling thread's GPU.
  Context(const DeviceLimits& device_limits, const Tuning& sieve_tuning, KernelChoice kernel_choice,
          std::optional<u64> cap, const Context* first = nullptr);

  /// Makes this GPU the calling thread's current one.
  void select() const { use_device(device_); }

  /// The kept workspace, or a new one if that is in use.
  std::shared_ptr<Workspace> workspace();

  /// The device memory held between jobs.
  u64 kept_bytes() const { return kept_->bytes(); }

  void free_kept_memory() { kept_ = std::make_shared<Workspace>(limits, tuning); }

  /// The memory that a job may use, counting the `held` bytes that it already has. Throws
  /// MachineError if that is less than `least`.
  u64 usable_bytes(u64 least, u64 held) const;

  /// As Engine::take_checksum.
  std::optional<u64> take_checksum();

  /// For a search that has taken another way than it may the next time.
  void drop_checksum() { has_checksum_ = false; }

  const DeviceLimits limits;
  const Tuning tuning;
  const KernelChoice kernel;
  const std::optional<u64> memory_cap;
  /// This context itself, unless it is the second route of another.
  const Context* const first_route;
  const bool is_second_route = first_route != this;

  /// For reports: how many numbers each kernel has sieved of the latest range.
  std::map<Kernel, double> width_by_kernel;
  /// Whether the pattern sieve has run since.
  bool has_sieved_pattern = false;
  /// How often a chunk was halved because its hits did not fit.
  u64 split_chunks = 0;
  /// Searches add to it, in any order.
  u64 checksum = 0;

 private:
  u64 splits_before_checksum_ = 0;
  bool has_checksum_ = true;
  int device_ = current_device();
  std::shared_ptr<Workspace> kept_;
};

/// An engine with given limits and tuning, on the calling thread's GPU.
Engine make_engine(const DeviceLimits& limits, const Tuning& tuning = {},
                   KernelChoice kernel = KernelChoice::kAuto, std::optional<u64> memory_cap = {});

}  // namespace warpsieve::gpu
