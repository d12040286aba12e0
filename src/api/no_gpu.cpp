#include "sieve/gpu_access.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve {
namespace {

[[noreturn]] void refuse() { throw MachineError("warpsieve was built without CUDA"); }

}  // namespace

int count_gpus() { refuse(); }
std::vector<gpu::DeviceDescription> describe_gpus() { refuse(); }
int current_gpu() { refuse(); }
void create_gpu_context(int /*device*/) { refuse(); }
std::unique_ptr<Engine> make_gpu_engine(int /*device*/, const EngineOptions& /*options*/) {
  refuse();
}
Pending<void> append_primes_on_device(Engine& /*engine*/, Range /*chunk*/, DeviceList& /*list*/) {
  refuse();
}

}  // namespace warpsieve
