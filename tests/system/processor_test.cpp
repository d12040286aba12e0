#include "system/processor.hpp"

#include <unistd.h>

#include <fstream>
#include <map>

#include "support/catch.hpp"

namespace warpsieve::test {
namespace {

namespace fs = std::filesystem;

// The quota on a machine that has these files, or 0 for none.
u32 quota_with(const std::map<std::string, std::string>& files) {
  const fs::path root =
      fs::temp_directory_path() / ("warpsieve-cgroup-" + std::to_string(getpid()));
  for (const auto& [name, text] : files) {
    fs::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  }
  const u32 quota = cpu_quota(root).value_or(0);
  fs::remove_all(root);
  return quota;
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
