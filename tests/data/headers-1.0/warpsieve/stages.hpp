// Three GPU stages that work without the sieve: bitset scatter, sorted search and column sort.
//
// A function that takes a stream queues its work there, on the current device, and returns. It
// never allocates and never waits. Its namesake without a stream does the same on the host.
// Arguments must not overlap. A wrong shape, or too little scratch, throws RequestError before
// anything is written. This header needs no CUDA.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "warpsieve/device.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve {

/// Room for a stage to work, aligned to 16 bytes. It is free again once the stream has passed.
using Scratch = DeviceSpan<std::byte>;

// Bitset scatter

/// The scratch with which scatter_bits() is fastest: at most the indices' size plus 15%.
std::size_t scatter_scratch_bytes(std::size_t index_count, std::uint64_t bit_count);

/// Sets bit i % 32 of word i / 32 for each index i below `bit_count`, which is at most 2^32, and
/// keeps all other bits. Stores the number of the other indices at `out_of_range`, on the device.
/// Any amount of scratch will do: with less, the work is done in passes.
void scatter_bits(DeviceSpan<const std::uint32_t> indices, DeviceSpan<std::uint32_t> words,
                  std::uint64_t bit_count, std::uint64_t* out_of_range, Scratch scratch,
                  CudaStream stream);

/// Returns the number of indices that are out of range.
[[nodiscard]] std::uint64_t scatter_bits(std::span<const std::uint32_t> indices,
                                         std::span<std::uint32_t> words, std::uint64_t bit_count);

/// How keys are grouped: `tile_size` at a time, by their band, `key >> shift`.
struct Banding {
  std::uint32_t bands = 0;         // 1 to 4,096
  std::uint32_t shift = 0;         // 0 to 31
  std::uint32_t tile_size = 4096;  // a multiple of 1,024, up to 32,768 if shared memory allows

  constexpr std::size_t tiles(std::size_t key_count) const {
    return (key_count + tile_size - 1) / tile_size;
  }
};

/// The scatter's first step. Orders each tile of `keys` by band, and leaves out keys past the last
/// band. In tile t, which starts at `grouped[t · tile_size]`, band b ends at
/// `run_ends[t · bands + b]`. The order within a band, and the rest of a tile, are unspecified.
/// `grouped` holds whole tiles, and on the device is aligned to 16 bytes.
void group_by_band(DeviceSpan<const std::uint32_t> keys, Banding banding,
                   DeviceSpan<std::uint32_t> grouped, DeviceSpan<std::uint16_t> run_ends,
                   CudaStream stream);
void group_by_band(std::span<const std::uint32_t> keys, Banding banding,
                   std::span<std::uint32_t> grouped, std::span<std::uint16_t> run_ends);

// Sorted search. There are fewer than 2^32 keys. They may repeat, and are never changed.

/// Keys ascend from first to last, or only within each group of 32. The last group may be short.
enum class KeyOrder { kSorted, kGroupsOf32 };

/// The scratch that each of the searches needs: at most the size of keys and queries plus 15%.
std::size_t search_scratch_bytes(std::size_t key_count, KeyOrder order, std::size_t query_count);

/// For each query, the number of keys below it.
void lower_bounds(DeviceSpan<const std::uint64_t> keys, KeyOrder order,
                  DeviceSpan<const std::uint64_t> queries, DeviceSpan<std::uint32_t> bounds,
                  Scratch scratch, CudaStream stream);
void lower_bounds(std::span<const std::uint64_t> keys, KeyOrder order,
                  std::span<const std::uint64_t> queries, std::span<std::uint32_t> bounds);

/// For each query, 1 if it is among the keys and 0 if not.
void find_members(DeviceSpan<const std::uint64_t> keys, KeyOrder order,
                  DeviceSpan<const std::uint64_t> queries, DeviceSpan<std::uint8_t> found,
                  Scratch scratch, CudaStream stream);
void find_members(std::span<const std::uint64_t> keys, KeyOrder order,
                  std::span<const std::uint64_t> queries, std::span<std::uint8_t> found);

/// Replaces each query that is among the keys with -1: all 64 bits set.
void replace_found(DeviceSpan<const std::uint64_t> keys, KeyOrder order,
                   DeviceSpan<std::uint64_t> queries, Scratch scratch, CudaStream stream);
void replace_found(std::span<const std::uint64_t> keys, KeyOrder order,
                   std::span<std::uint64_t> queries);

// Column sort

/// Sorts each column of a row-major matrix with 1 to 65,535 rows. It needs no scratch.
void sort_columns(DeviceSpan<std::uint32_t> matrix, std::size_t rows, std::size_t columns,
                  CudaStream stream);
void sort_columns(std::span<std::uint32_t> matrix, std::size_t rows, std::size_t columns);

}  // namespace warpsieve
