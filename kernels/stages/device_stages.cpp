// The public face of the stages: each checks its arguments, and fits itself to the current device.
#include "warpsieve/stages.hpp"

#include <fmt/format.h>

#include "kernels/scatter/scatter.hpp"
#include "kernels/search/search.hpp"
#include "kernels/sort/sort.hpp"
#include "kernels/stages/shapes.hpp"

namespace warpsieve {
namespace {

using gpu::current_device_limits;

void check_aligned(const char* name, const void* memory) {
  if (reinterpret_cast<std::uintptr_t>(memory) % 16 == 0) return;
  throw RequestError(fmt::format("{} must be aligned to 16 bytes", name));
}

template <class Answer>
void search(const gpu::Search& job, Answer answer, u64 answer_count, Scratch scratch,
            CudaStream stream) {
  stages::check_search(job.keys.size, job.queries.size, answer_count);
  const gpu::DeviceLimits limits = current_device_limits();
  const u64 needed = gpu::search_scratch_bytes(job.keys.size, job.order, job.queries.size, limits);
  if (scratch.size < needed) {
    throw RequestError(
        fmt::format("this search needs {} bytes of scratch, but has {}", needed, scratch.size));
  }
  check_aligned("the scratch", scratch.data);
  gpu::search(job, answer, scratch.data, limits, stream);
}

}  // namespace

std::size_t scatter_scratch_bytes(std::size_t index_count, u64 bit_count) {
  stages::check_bitset(kMaxU64, bit_count);
  return gpu::scatter_scratch_bytes(index_count, bit_count, current_device_limits());
}

void scatter_bits(DeviceSpan<const u32> indices, DeviceSpan<u32> words, u64 bit_count,
                  u64* out_of_range, Scratch scratch, CudaStream stream) {
  stages::check_bitset(words.size, bit_count);
  if (out_of_range == nullptr) throw RequestError("out_of_range must point to device memory");
  check_aligned("the scratch", scratch.data);
  gpu::scatter_bits(indices, {words.data, bit_count, out_of_range}, scratch,
                    current_device_limits(), stream);
}

void group_by_band(DeviceSpan<const u32> keys, Banding banding, DeviceSpan<u32> grouped,
                   DeviceSpan<u16> run_ends, CudaStream stream) {
  stages::check_grouping(keys.size, banding, grouped.size, run_ends.size);
  check_aligned("the array of grouped keys", grouped.data);
  const gpu::DeviceLimits limits = current_device_limits();
  const u32 largest = gpu::largest_tile_size(banding.bands, limits.dynamic_shared_bytes(),
                                             limits.threads_per_block);
  if (banding.tile_size > largest) {
    throw RequestError(fmt::format("on this GPU, a tile in {} bands holds at most {} keys",
                                   banding.bands, largest));
  }
  gpu::group_by_band(
      keys, {grouped.data, run_ends.data, banding.tile_size, banding.bands, banding.shift}, stream);
}

std::size_t search_scratch_bytes(std::size_t key_count, KeyOrder order, std::size_t query_count) {
  stages::check_search(key_count, query_count, query_count);
  return gpu::search_scratch_bytes(key_count, order, query_count, current_device_limits());
}

void lower_bounds(DeviceSpan<const u64> keys, KeyOrder order, DeviceSpan<const u64> queries,
                  DeviceSpan<u32> bounds, Scratch scratch, CudaStream stream) {
  search({keys, order, queries}, gpu::WriteBound{bounds.data}, bounds.size, scratch, stream);
}

void find_members(DeviceSpan<const u64> keys, KeyOrder order, DeviceSpan<const u64> queries,
                  DeviceSpan<u8> found, Scratch scratch, CudaStream stream) {
  search({keys, order, queries}, gpu::WriteFound{found.data}, found.size, scratch, stream);
}

void replace_found(DeviceSpan<const u64> keys, KeyOrder order, DeviceSpan<u64> queries,
                   Scratch scratch, CudaStream stream) {
  search({keys, order, queries}, gpu::ReplaceFound{queries.data}, queries.size, scratch, stream);
}

void sort_columns(DeviceSpan<u32> matrix, std::size_t rows, std::size_t columns,
                  CudaStream stream) {
  stages::check_matrix(matrix.size, rows, columns);
  gpu::sort_columns(gpu::Matrix<u32>{matrix.data, static_cast<u32>(rows), columns},
                    current_device_limits(), stream);
}

}  // namespace warpsieve
