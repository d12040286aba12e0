#pragma once

#include <filesystem>

#include "math/integers.hpp"

namespace warpsieve {

/// The most that this process could take: what the system has free, within any limit of its
/// container or its own. `root` stands for "/".
u64 free_host_bytes(const std::filesystem::path& root = "/");

}  // namespace warpsieve
