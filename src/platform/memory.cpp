#include "platform/memory.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <optional>

#include "platform/cgroups.hpp"

namespace warpsieve {
namespace {

namespace fs = std::filesystem;

std::optional<u64> value_in(const fs::path& file) {
  u64 value = 0;
  return std::ifstream(file) >> value ? std::optional(value) : std::nullopt;
}

std::optional<u64> value_after(const std::string& key, const fs::path& file) {
  std::ifstream report(file);
  for (std::string word; report >> word;) {
    if (u64 value = 0; word == key && report >> value) return value;
  }
  return std::nullopt;
}

// A group's limit, less what it uses. File cache counts as used, but the kernel can reclaim it.
std::optional<u64> room_in_group(const fs::path& group) {
  const bool is_version_2 = fs::exists(group / "memory.max");
  const std::optional<u64> limit =
      value_in(group / (is_version_2 ? "memory.max" : "memory.limit_in_bytes"));
  if (!limit) return std::nullopt;
  u64 used =
      value_in(group / (is_version_2 ? "memory.current" : "memory.usage_in_bytes")).value_or(0);
  for (const std::string cache : {"inactive_file", "active_file"}) {
    const std::string key = is_version_2 ? cache : "total_" + cache;
    used -= std::min(used, value_after(key, group / "memory.stat").value_or(0));
  }
  return *limit - std::min(*limit, used);
}

}  // namespace

u64 free_host_bytes(const std::filesystem::path& root) {
  u64 least = std::numeric_limits<i64>::max();
  if (const auto kibibytes = value_after("MemAvailable:", root / "proc/meminfo"))
    least = *kibibytes * kKiB;
  for (const std::filesystem::path& group : control_groups("memory", root)) {
    if (const std::optional<u64> room = room_in_group(group)) least = std::min(least, *room);
  }
  if (rlimit own{}; getrlimit(RLIMIT_AS, &own) == 0 && own.rlim_cur != RLIM_INFINITY) {
    const u64 mapped = value_after("VmSize:", root / "proc/self/status").value_or(0) * kKiB;
    least = std::min<u64>(least, own.rlim_cur - std::min<u64>(own.rlim_cur, mapped));
  }
  return least;
}

}  // namespace warpsieve
