// The memory and the processor time that the system and its control groups leave this process.
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <vector>

#include "platform/limits.hpp"

namespace warpsieve {
namespace {

namespace fs = std::filesystem;

// The folders of the control groups that may limit this process, of either version.
std::vector<fs::path> control_groups(const std::string& controller, const fs::path& root) {
  const std::string wanted = "," + controller + ",";
  std::vector<fs::path> groups;
  std::ifstream memberships(root / "proc/self/cgroup");
  // Each line is ID:CONTROLLERS:PATH. A group is also bound by the groups above it.
  for (std::string id, controllers, path; std::getline(memberships, id, ':') &&
                                          std::getline(memberships, controllers, ':') &&
                                          std::getline(memberships, path);) {
    if (!controllers.empty() && ("," + controllers + ",").find(wanted) == std::string::npos)
      continue;
    for (fs::path group = fs::path(path).relative_path();; group = group.parent_path()) {
      groups.push_back(root / "sys/fs/cgroup" / controllers / group);
      if (group.empty()) break;
    }
  }
  return groups;
}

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

// Version 2 has "QUOTA PERIOD" in one file, and version 1 has a file for each. No limit reads as
// "max" or -1.
std::optional<u32> quota_of_group(const fs::path& group) {
  i64 quota = 0;
  i64 period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<u32>(std::min<i64>(divide_up(quota, period), kMaxU32));
}

}  // namespace

u64 free_host_bytes(const fs::path& root) {
  const std::optional<u64> kibibytes = value_after("MemAvailable:", root / "proc/meminfo");
  u64 least = kibibytes ? *kibibytes * kKiB : sysconf(_SC_PHYS_PAGES) / 2 * sysconf(_SC_PAGESIZE);
  for (const fs::path& group : control_groups("memory", root)) {
    if (const std::optional<u64> room = room_in_group(group)) least = std::min(least, *room);
  }
  if (rlimit own{}; getrlimit(RLIMIT_AS, &own) == 0 && own.rlim_cur != RLIM_INFINITY) {
    const u64 mapped = value_after("VmSize:", root / "proc/self/status").value_or(0) * kKiB;
    least = std::min<u64>(least, own.rlim_cur - std::min<u64>(own.rlim_cur, mapped));
  }
  return least;
}

std::optional<u32> cpu_quota(const fs::path& root) {
  std::optional<u32> tightest;
  for (const fs::path& group : control_groups("cpu", root)) {
    if (const auto quota = quota_of_group(group))
      tightest = std::min(*quota, tightest.value_or(kMaxU32));
  }
  return tightest;
}

}  // namespace warpsieve
