// The processors and the memory that this process may use.
#pragma once

#include <filesystem>
#include <optional>

#include "math/integers.hpp"

namespace warpsieve {

/// The threads that a job gets: `requested`, or else what OMP_NUM_THREADS and a container's CPU
/// quota allow. Never more than the affinity mask has processors.
u32 usable_threads(std::optional<u32> requested = std::nullopt);

/// The tightest CPU quota on this process, in whole processors. `root` stands for "/".
std::optional<u32> cpu_quota(const std::filesystem::path& root = "/");

/// With OMP_PROC_BIND or OMP_PLACES, OpenMP binds a process to its first place as it loads, and new
/// threads inherit that. This lets the calling thread run on all the places.
void unbind_thread();

struct CacheSizes {
  u32 level1;
  u32 level2;
};

/// The data caches of one core, in bytes. Common sizes stand in where the system does not say.
CacheSizes cache_sizes();

/// The most that this process could take: what the system has free, within any limit of its
/// container or its own. Where there is no /proc to ask, half of the memory counts as free. `root`
/// stands for "/".
u64 free_host_bytes(const std::filesystem::path& root = "/");

/// The most of that which a job plans with. The rest is left to the system and to other programs.
inline u64 spare_host_bytes() { return free_host_bytes() / 8 * 7; }

}  // namespace warpsieve
