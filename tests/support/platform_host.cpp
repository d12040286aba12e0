#include "sieve/cpu/cpu_engine.hpp"
#include "support/platform.hpp"
#include "support/small_caches.hpp"

namespace warpsieve::test {

std::optional<std::string> reason_to_skip() { return std::nullopt; }
bool on_real_gpu() { return false; }
Processor processor_under_test() { return Processor::kCpu; }

std::vector<NamedEngine> engines_under_test() {
  std::vector<NamedEngine> engines;
  for (const cpu::VectorPath& path : cpu::available_paths()) {
    engines.push_back(
        {std::string(path.name),
         std::make_unique<cpu::CpuEngine>(2, std::nullopt, path, cpu::tuning_for_this_machine())});
  }
  engines.push_back(
      {"small caches", std::make_unique<cpu::CpuEngine>(
                           3, std::nullopt, cpu::available_paths().front(), small_caches())});
  return engines;
}

}  // namespace warpsieve::test
