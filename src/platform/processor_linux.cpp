#include "platform/limits.hpp"

#include <omp.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

namespace warpsieve {
namespace {

u32 system_size(int name, u32 otherwise) {
  const auto size = sysconf(name);
  return size > 0 ? static_cast<u32>(size) : otherwise;
}

}  // namespace

u32 usable_threads(std::optional<u32> requested) {
  const auto processors = static_cast<u32>(omp_get_num_procs());
  if (requested) return std::min(*requested, processors);
  if (omp_get_active_level() >= omp_get_max_active_levels()) return 1;  // in a caller's region
  return std::min(
      {processors, static_cast<u32>(omp_get_max_threads()), cpu_quota().value_or(kMaxU32)});
}

void unbind_thread() {
  if (omp_get_proc_bind() == omp_proc_bind_false) return;
  cpu_set_t allowed{};
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> processors(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, processors.data());
    for (const int processor : processors) CPU_SET(processor, &allowed);
  }
  sched_setaffinity(0, sizeof(allowed), &allowed);
}

CacheSizes cache_sizes() {
  // Asking can take longer than a small job.
  static const CacheSizes sizes{system_size(_SC_LEVEL1_DCACHE_SIZE, 32 * kKiB),
                                system_size(_SC_LEVEL2_CACHE_SIZE, 512 * kKiB)};
  return sizes;
}

}  // namespace warpsieve
