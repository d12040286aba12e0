// What the host's processor offers this process.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "math/integers.hpp"

namespace warpsieve {

/// The threads that a job gets: `requested`, or else what OMP_NUM_THREADS and a container's CPU
/// quota allow. Never more than the affinity mask has processors.
u32 usable_threads(std::optional<u32> requested = std::nullopt);

/// The tightest CPU quota on this process, in whole processors. `root` stands for "/".
std::optional<u32> cpu_quota(const std::filesystem::path& root = "/");

/// With OMP_PROC_BIND or OMP_PLACES, every process binds its threads to the same first cores, and
/// OpenMP reads them only as it loads. So a program that shares its machine with its other ranks
/// calls this, which starts it again without them, on all the cores that they allowed.
void restart_if_threads_are_bound(const std::vector<std::string>& arguments);

struct CacheSizes {
  u32 level1;
  u32 level2;
};

/// The data caches of one core, in bytes. Common sizes stand in where the system does not say.
CacheSizes cache_sizes();

}  // namespace warpsieve
