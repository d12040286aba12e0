// The column sort: a bitonic network, whose time does not depend on the keys.
#include "kernels/sort/sort.hpp"

#include <limits>

#include "kernels/block/warp.cuh"
#include "kernels/runtime/launch.cuh"
#include "kernels/sort/shared_tile.cuh"

namespace warpsieve::gpu {
namespace {

template <class Key>
constexpr Key kPadding = std::numeric_limits<Key>::max();

// A thread's 32 keys must leave it registers for the rest.
template <class Key>
constexpr u32 kMostThreads = kMaxThreadsPerBlock * sizeof(u32) / sizeof(Key);

template <class Key, u32 Stages>
__global__ void sort_in_registers(Matrix<Key> matrix) {
  for (u64 column = thread_index_in_grid(); column < matrix.columns; column += threads_in_grid()) {
    std::array<Key, 1U << Stages> keys;
#pragma unroll
    for (u32 row = 0; row < keys.size(); ++row) {
      keys[row] = row < matrix.rows ? matrix.keys[row * matrix.columns + column] : kPadding<Key>;
    }
    run_stages<Stages>(keys);
#pragma unroll
    for (u32 row = 0; row < keys.size(); ++row) {
      if (row < matrix.rows) matrix.keys[row * matrix.columns + column] = keys[row];
    }
  }
}

// Where a thread's keys of a tile's top window lie in the matrix.
template <class Key>
class TilePlace {
 public:
  __device__ TilePlace(const Matrix<Key>& matrix, const SortPass& pass, u32 tile, u32 tiles_across)
      : pass_(pass), columns_(matrix.columns) {
    const u64 column =
        (u64{tile % tiles_across} << pass.column_bits) + threadIdx.x % (1U << pass.column_bits);
    column_ = matrix.keys + column;
    rows_ = column < matrix.columns ? matrix.rows : 0;
    const u32 down = tile / tiles_across;
    const u32 gap = (1U << pass.gap_bits) - 1;
    const u64 above = u64{down & ~gap} << pass.row_bits;
    first_row_ = static_cast<u32>(above) | (down & gap) << pass.low_bits |
                 spread(threadIdx.x >> pass.column_bits);
    // A fold pairs each row with its mirror image, which differs in the gap too.
    mirror_ = pass.start == SortPass::Start::kNewStage ? gap << pass.low_bits : 0;
  }

  // Calls visit(slot, the key's address, whether it lies in the matrix).
  template <class Visit>
  __device__ __forceinline__ void for_each_slot(Visit visit) const {
#pragma unroll
    for (u32 slot = 0; slot < 1U << kHeldBits; ++slot) {
      const u32 row = (slot < 16 ? first_row_ : first_row_ ^ mirror_) |
                      spread(slot << (pass_.row_bits - kHeldBits));
      visit(slot, column_ + row * columns_, row < rows_);
    }
  }

 private:
  // Opens the gap in a row of the tile.
  __device__ u32 spread(u32 row) const {
    const u32 low = row % (1U << pass_.low_bits);
    return (row - low) << pass_.gap_bits | low;
  }

  const SortPass& pass_;
  u64 columns_;
  Key* column_;
  u32 rows_;
  u32 first_row_;
  u32 mirror_;
};

template <class Key>
__global__ void __launch_bounds__(kMostThreads<Key>, 1)
    sort_tiles(Matrix<Key> matrix, SortPass pass, u32 tiles_across) {
  const SharedTile<Key> tile(shared_memory<Key>(), pass);
  typename SharedTile<Key>::Held held;

  TilePlace<Key>(matrix, pass, blockIdx.x, tiles_across)
      .for_each_slot([&](u32 slot, const Key* key, bool is_real) {
        held[slot] = is_real ? *key : kPadding<Key>;
      });
  tile.for_top_window(held, [](Key& stored, const Key& key) { stored = key; });
  __syncthreads();

  tile.run(pass);

  tile.for_top_window(held, [](const Key& stored, Key& key) { key = stored; });
  TilePlace<Key>(matrix, pass, blockIdx.x, tiles_across)
      .for_each_slot([&](u32 slot, Key* key, bool is_real) {
        if (is_real) *key = held[slot];
      });
}

template <class Key, u32 Stages = kHeldBits>
void sort_short_columns(Matrix<Key> matrix, const DeviceLimits& limits, StreamHandle stream) {
  if constexpr (Stages > 1) {
    if (matrix.rows <= 1U << (Stages - 1)) {
      return sort_short_columns<Key, Stages - 1>(matrix, limits, stream);
    }
  }
  launch(sort_in_registers<Key, Stages>, grid_for_items(matrix.columns, limits), stream, matrix);
}

template <class Key>
void sort_long_columns(Matrix<Key> matrix, const DeviceLimits& limits, StreamHandle stream) {
  u32 tile_bits = kMostTileBits;
  while (padded(1U << tile_bits) * sizeof(Key) > limits.dynamic_shared_bytes() ||
         1U << (tile_bits - kHeldBits) > std::min(limits.threads_per_block, kMostThreads<Key>)) {
    --tile_bits;
  }
  for (const SortPass& pass : plan_passes(matrix.rows, matrix.columns, sizeof(Key), tile_bits)) {
    const auto across = static_cast<u32>(divide_up(matrix.columns, u64{1} << pass.column_bits));
    const u64 down = divide_up(u64{matrix.rows}, u64{1} << (pass.row_bits + pass.gap_bits))
                     << pass.gap_bits;
    launch(sort_tiles<Key>,
           {across * down, pass.threads(), padded(1U << pass.tile_bits()) * sizeof(Key)}, stream,
           matrix, pass, across);
  }
}

}  // namespace

template <class Key>
void sort_columns(Matrix<Key> matrix, const DeviceLimits& limits, StreamHandle stream) {
  if (matrix.rows < 2 || matrix.columns == 0) return;
  if (matrix.rows <= 1U << kHeldBits) {
    sort_short_columns(matrix, limits, stream);
  } else {
    sort_long_columns(matrix, limits, stream);
  }
}

template void sort_columns(Matrix<u32>, const DeviceLimits&, StreamHandle);
template void sort_columns(Matrix<u64>, const DeviceLimits&, StreamHandle);

}  // namespace warpsieve::gpu
