#include "platform/memory.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <fstream>

#include "platform/cgroups.hpp"

namespace warpsieve {

u64 free_host_bytes(const std::filesystem::path& root) {
  u64 least = std::numeric_limits<i64>::max();
  std::ifstream report(root / "proc/meminfo");
  for (std::string word; report >> word;) {
    if (u64 kibibytes = 0; word == "MemAvailable:" && report >> kibibytes) least = kibibytes * kKiB;
  }
  for (const std::filesystem::path& group : control_groups("memory", root)) {
    for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
      if (u64 limit = 0; std::ifstream(group / name) >> limit) least = std::min(least, limit);
    }
  }
  if (rlimit own{}; getrlimit(RLIMIT_AS, &own) == 0) least = std::min<u64>(least, own.rlim_cur);
  return least;
}

}  // namespace warpsieve
