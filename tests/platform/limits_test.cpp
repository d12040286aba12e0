#include <unistd.h>

#include <map>

#include "platform/limits.hpp"
#include "support/catch.hpp"
#include "support/folder.hpp"

namespace warpsieve::test {
namespace {

using Files = std::map<std::string, std::string>;

// What `ask` says of a machine that has these files.
template <class Ask>
auto ask_with(const Files& files, Ask ask) {
  const Folder root;
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories(std::filesystem::path(root / name).parent_path());
    root.write(name, text);
  }
  return ask(root / "");
}

u32 quota_with(const Files& files) { return ask_with(files, cpu_quota).value_or(0); }

TEST_CASE("the free memory is the system's, within a container's limit") {
  Files files{{"proc/meminfo", "MemTotal: 900 kB\nMemAvailable: 500 kB\n"},
              {"proc/self/cgroup", "0::/job\n"},
              {"sys/fs/cgroup/job/memory.max", "max\n"}};
  CHECK(ask_with(files, free_host_bytes) == 500 * kKiB);
  files["sys/fs/cgroup/memory.max"] = "4096\n";
  CHECK(ask_with(files, free_host_bytes) == 4096);
  // What the group uses is not free, unless it is cache.
  files["sys/fs/cgroup/memory.current"] = "3000\n";
  files["sys/fs/cgroup/memory.stat"] = "anon 2000\ninactive_file 600\nactive_file 400\n";
  CHECK(ask_with(files, free_host_bytes) == 2096);
}

TEST_CASE("without /proc, half of the memory counts as free") {
  const u64 all = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  CHECK(all / 2 - ask_with({}, free_host_bytes) < kMiB);
}

TEST_CASE("a container's CPU quota is read from either version of cgroups") {
  CHECK(quota_with({}) == 0);
  CHECK(quota_with({{"proc/self/cgroup", "0::/\n"}, {"sys/fs/cgroup/cpu.max", "max 100000\n"}}) ==
        0);
  CHECK(quota_with(
            {{"proc/self/cgroup", "0::/\n"}, {"sys/fs/cgroup/cpu.max", "250000 100000\n"}}) == 3);
  CHECK(quota_with({{"proc/self/cgroup", "0::/outer/inner\n"},
                    {"sys/fs/cgroup/outer/cpu.max", "200000 100000\n"},
                    {"sys/fs/cgroup/outer/inner/cpu.max", "800000 100000\n"}}) == 2);
  CHECK(quota_with({{"proc/self/cgroup", "5:cpuset:/a\n4:cpu,cpuacct:/docker/a\n"},
                    {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n"},
                    {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"}}) == 1);
}

}  // namespace
}  // namespace warpsieve::test
