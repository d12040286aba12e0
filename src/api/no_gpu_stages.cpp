// The stages that take a stream, in a build without CUDA. A program links, and is told why.
#include "math/integers.hpp"
#include "warpsieve/stages.hpp"

namespace warpsieve {
namespace {

[[noreturn]] void refuse() { throw MachineError("warpsieve was built without CUDA"); }

}  // namespace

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
