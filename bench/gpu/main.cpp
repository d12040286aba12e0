#include <fmt/format.h>

#include <exception>
#include <map>
#include <string_view>

#include "bench/gpu/benchmarks.hpp"
#include "kernels/runtime/device.hpp"

int main(int argc, char** argv) try {
  using namespace warpsieve::bench;
  // "context" does nothing more: it is the least that any CUDA program pays.
  const std::map<std::string_view, void (*)()> benchmarks{
      {"context", [] {}},
      {"tiers", run_tiers},
      {"sweep", run_sweep},
      {"limits", run_limits},
      {"scatter", run_scatter},
      {"search", run_search},
      {"sort", run_sort},
      {"marking", run_marking},
      {"divergence", run_divergence},
      {"soak", run_soak},
      {"pi-forecast", run_pi_forecast},
      {"mertens-forecast", run_mertens_forecast}};
  if (argc != 2 || !benchmarks.contains(argv[1])) {
    for (const auto& [name, run] : benchmarks) fmt::print(stderr, "usage: gpu_bench {}\n", name);
    return 2;
  }
  warpsieve::gpu::open_device(0);
  benchmarks.at(argv[1])();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "gpu_bench: %s\n", error.what());
  return 1;
}
