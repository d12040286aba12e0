#include "warpsieve/stages.h"

#include "api/c/status.hpp"
#include "math/integers.hpp"
#include "warpsieve/stages.hpp"

namespace warpsieve {
namespace {

template <class T>
DeviceSpan<T> on_device(std::span<T> array) {
  return {array.data(), array.size()};
}

CudaStream stream_of(const warpsieve_queue* queue) {
  return static_cast<CudaStream>(queue->stream);
}

Scratch scratch_of(const warpsieve_queue* queue) {
  return on_device(array_at(static_cast<std::byte*>(queue->scratch), queue->scratch_bytes));
}

KeyOrder key_order(int order) {
  if (order == WARPSIEVE_SORTED) return KeyOrder::kSorted;
  if (order == WARPSIEVE_GROUPS_OF_32) return KeyOrder::kGroupsOf32;
  throw RequestError("the order must be WARPSIEVE_SORTED or WARPSIEVE_GROUPS_OF_32");
}

// Calls the overload of a search that `queue` asks for.
void search(const auto& stage, const warpsieve_queue* queue, std::span<const u64> keys, int order,
            auto... arrays) {
  if (queue == nullptr) return stage(keys, key_order(order), arrays...);
  stage(on_device(keys), key_order(order), on_device(arrays)..., scratch_of(queue),
        stream_of(queue));
}

}  // namespace
}  // namespace warpsieve

using namespace warpsieve;

int warpsieve_scatter_scratch_bytes(size_t index_count, u64 bit_count, size_t* bytes) {
  return status_of([&] { *required(bytes) = scatter_scratch_bytes(index_count, bit_count); });
}

int warpsieve_scatter_bits(const u32* indices, size_t index_count, u32* words, u64 bit_count,
                           u64* out_of_range, const warpsieve_queue* queue) {
  return status_of([&] {
    const auto from = array_at(indices, index_count);
    const auto to = array_at(words, divide_up(bit_count, 32));
    required(out_of_range);
    if (queue == nullptr) return void(*out_of_range = scatter_bits(from, to, bit_count));
    scatter_bits(on_device(from), on_device(to), bit_count, out_of_range, scratch_of(queue),
                 stream_of(queue));
  });
}

int warpsieve_group_by_band(const u32* keys, size_t key_count, u32 bands, u32 shift, u32 tile_size,
                            u32* grouped, uint16_t* run_ends, const warpsieve_queue* queue) {
  return status_of([&] {
    const Banding banding{bands, shift, tile_size};
    const std::size_t tiles = tile_size == 0 ? 0 : banding.tiles(key_count);  // 0 is refused below
    const auto from = array_at(keys, key_count);
    const auto to = array_at(grouped, tiles * tile_size);
    const auto ends = array_at(run_ends, tiles * bands);
    if (queue == nullptr) return group_by_band(from, banding, to, ends);
    group_by_band(on_device(from), banding, on_device(to), on_device(ends), stream_of(queue));
  });
}

int warpsieve_search_scratch_bytes(size_t key_count, int order, size_t query_count, size_t* bytes) {
  return status_of(
      [&] { *required(bytes) = search_scratch_bytes(key_count, key_order(order), query_count); });
}

int warpsieve_lower_bounds(const u64* keys, size_t key_count, int order, const u64* queries,
                           size_t query_count, u32* bounds, const warpsieve_queue* queue) {
  return status_of([&] {
    search([](auto... all) { lower_bounds(all...); }, queue, array_at(keys, key_count), order,
           array_at(queries, query_count), array_at(bounds, query_count));
  });
}

int warpsieve_find_members(const u64* keys, size_t key_count, int order, const u64* queries,
                           size_t query_count, u8* found, const warpsieve_queue* queue) {
  return status_of([&] {
    search([](auto... all) { find_members(all...); }, queue, array_at(keys, key_count), order,
           array_at(queries, query_count), array_at(found, query_count));
  });
}

int warpsieve_replace_found(const u64* keys, size_t key_count, int order, u64* queries,
                            size_t query_count, const warpsieve_queue* queue) {
  return status_of([&] {
    search([](auto... all) { replace_found(all...); }, queue, array_at(keys, key_count), order,
           array_at(queries, query_count));
  });
}

int warpsieve_sort_columns(u32* matrix, size_t rows, size_t columns, const warpsieve_queue* queue) {
  return status_of([&] {
    const auto cells = array_at(matrix, rows * columns);
    if (queue == nullptr) return sort_columns(cells, rows, columns);
    sort_columns(on_device(cells), rows, columns, stream_of(queue));
  });
}
