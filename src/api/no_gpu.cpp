// Every way to a GPU, for a build without CUDA. A program links, and is told why it has none.
#include <unistd.h>

#include "formulas/gourdon/workers.hpp"
#include "formulas/mertens/processor.hpp"
#include "matches/bit_matches.hpp"
#include "matches/filtered_matches.hpp"
#include "matches/sieve/wheel_sieve.hpp"
#include "questions/factors/factorizer.hpp"
#include "questions/functions/values.hpp"
#include "questions/gaps/suspects.hpp"
#include "questions/list/list.hpp"
#include "sieve/gpu_access.hpp"
#include "verify/audit.hpp"
#include "warpsieve/stages.hpp"

namespace warpsieve {
namespace {

[[noreturn]] void refuse() {
  const std::string cause = "warpsieve was built without CUDA";
  if (access("/dev/nvidiactl", F_OK) != 0) throw gpu::NoGpu(cause);
  throw MachineError(cause + "\nInstall the CUDA toolkit, and configure and build it again.");
}

}  // namespace

int count_gpus() { refuse(); }
std::vector<gpu::DeviceDescription> describe_gpus() { refuse(); }
int current_gpu() { refuse(); }
void open_gpu(int) { refuse(); }
double measure_gpu() { refuse(); }
Engine make_gpu_engine(u32, std::optional<u64>, KernelChoice, double) { refuse(); }

// The algorithms' own kernels.

std::unique_ptr<Matches> start_on_gpu(const Engine&, const Window&, const Usage&) { refuse(); }
std::unique_ptr<Matches> start_filter_on_gpu(const Filtering&, std::unique_ptr<Matches>&&,
                                             const Usage&) {
  refuse();
}
u64 append_on_device(const Window&, const MatchUnit&, DeviceList&) { refuse(); }

template <class Format>
Worker<NoResult> factors::start_on_gpu(gpu::Context&, Range) {
  refuse();
}
template Worker<NoResult> factors::start_on_gpu<factors::NumberFormat>(gpu::Context&, Range);
template Worker<NoResult> factors::start_on_gpu<factors::TextFormat>(gpu::Context&, Range);

template <class Sum>
Worker<Sum> gourdon::start_on_gpu(const gourdon::TermWork&, gpu::Context&) {
  refuse();
}
template Worker<gourdon::LeafSum> gourdon::start_on_gpu(const TermWork&, gpu::Context&);
template Worker<gourdon::WeightedSum> gourdon::start_on_gpu(const TermWork&, gpu::Context&);
gourdon::MemoryNeeds gourdon::gpu_needs(const Parameters&, const Weight&, u32) { refuse(); }
u64 gourdon::gpu_task_bytes(const Parameters&, const Weight&, const gpu::Context&) { refuse(); }
u64 gourdon::usable_gpu_bytes(const gpu::Context&, u64) { refuse(); }

std::unique_ptr<functions::Values> functions::start_on_gpu(gpu::Context&, const ValueJob&) {
  refuse();
}
void functions::zero_on_gpu(void*, u64, CudaStream) { refuse(); }
std::unique_ptr<mertens::Processor> mertens::start_on_gpu(gpu::Context&, const Setup&) { refuse(); }
u64 mertens::room_on_gpu(const gpu::Context&) { refuse(); }

patterns::Machine patterns::gpu_machine(const Engine&) { refuse(); }
std::unique_ptr<patterns::Batches> patterns::start_on_gpu(const Engine&, const SieveTables&,
                                                          const Plan&, std::span<const u8>) {
  refuse();
}

gaps::SuspectSearch gaps::start_on_gpu(const Engine&, WideRange, const SearchPlan&) { refuse(); }

void verify::match_on_gpu(gpu::Context&, std::span<const u64>, std::span<u64>, std::span<u32>) {
  refuse();
}

// The public stages that take a stream.

std::size_t scatter_scratch_bytes(std::size_t, u64) { refuse(); }
void scatter_bits(DeviceSpan<const u32>, DeviceSpan<u32>, u64, u64*, Scratch, CudaStream) {
  refuse();
}
void group_by_band(DeviceSpan<const u32>, Banding, DeviceSpan<u32>, DeviceSpan<u16>, CudaStream) {
  refuse();
}
std::size_t search_scratch_bytes(std::size_t, KeyOrder, std::size_t) { refuse(); }
void lower_bounds(DeviceSpan<const u64>, KeyOrder, DeviceSpan<const u64>, DeviceSpan<u32>, Scratch,
                  CudaStream) {
  refuse();
}
void find_members(DeviceSpan<const u64>, KeyOrder, DeviceSpan<const u64>, DeviceSpan<u8>, Scratch,
                  CudaStream) {
  refuse();
}
void replace_found(DeviceSpan<const u64>, KeyOrder, DeviceSpan<u64>, Scratch, CudaStream) {
  refuse();
}
void sort_columns(DeviceSpan<u32>, std::size_t, std::size_t, CudaStream) { refuse(); }

}  // namespace warpsieve
