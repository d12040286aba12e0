#include <cmath>

#include "bench/gpu/baselines.hpp"
#include "bench/gpu/benchmarks.hpp"
#include "bench/gpu/harness.cuh"

namespace warpsieve::bench {
namespace {

// Through tiles of 1,024 keys that are as square as the matrix allows, so both sides coalesce.
__global__ void transpose_tiles(const u32* from, u32* to, u32 rows, u32 columns, u32 height_bits) {
  __shared__ std::array<u32, 1024 + 128> tile;
  const u32 width_bits = 10 - height_bits;
  const u32 across = divide_up(columns, 1U << width_bits);
  const u32 top = blockIdx.x / across << height_bits;
  const u32 left = blockIdx.x % across << width_bits;
#pragma unroll
  for (u32 step = 0; step < 4; ++step) {
    const u32 i = step * 256 + threadIdx.x;
    const u32 row = top + (i >> width_bits);
    const u32 column = left + i % (1U << width_bits);
    if (row < rows && column < columns) tile[i + (i >> width_bits)] = from[row * columns + column];
  }
  __syncthreads();
#pragma unroll
  for (u32 step = 0; step < 4; ++step) {
    const u32 i = step * 256 + threadIdx.x;
    const u32 down = i % (1U << height_bits);
    const u32 along = i >> height_bits;
    if (top + down < rows && left + along < columns) {
      to[(left + along) * rows + top + down] = tile[(down << width_bits) + down + along];
    }
  }
}

void transpose(const u32* from, u32* to, u32 rows, u32 columns) {
  const u32 height_bits = rows <= 8 ? 3 : columns <= 8 ? 7 : 5;
  const u64 tiles =
      u64{divide_up(rows, 1U << height_bits)} * divide_up(columns, 1024U >> height_bits);
  gpu::launch(transpose_tiles, {tiles, 256}, nullptr, from, to, rows, columns, height_bits);
}

struct Masked {
  u32 mask;
  constexpr u64 operator()(u64 i) const { return scramble(i) & mask; }
};

// Returns how many times faster we are on uniform keys.
double compare(u32 rows) {
  const u32 columns = (1U << 28) / rows;
  const DeviceBuffer<u32> matrix(u64{rows} * columns);
  const DeviceBuffer<u32> expected(matrix.size());
  const DeviceBuffer<u32> room(matrix.size());
  const DeviceBuffer<u32> offsets(columns + 1);
  const DeviceBuffer<std::byte> scratch(
      cub_segmented_sort(nullptr, nullptr, nullptr, rows, columns, {}));
  fill(offsets, Strided{rows});

  const auto sort_by_cub = [&] {
    transpose(matrix.data(), expected.data(), rows, columns);
    cub_segmented_sort(expected.data(), room.data(), offsets.data(), rows, columns, scratch.span());
    transpose(room.data(), expected.data(), columns, rows);
  };
  const auto time_ours = [&](auto key_at) {
    fill(matrix, key_at);
    sort_by_cub();
    const double time = milliseconds([&] { fill(matrix, key_at); },
                                     [&] { sort_columns(matrix.span(), rows, columns, nullptr); });
    require_equal(matrix, expected);
    return time;
  };
  const double baseline = milliseconds([&] { fill(matrix, Masked{kMaxU32}); }, sort_by_cub);
  const double ours = time_ours(Masked{kMaxU32});
  const double slowest =
      std::max({time_ours(Masked{0}), time_ours(Masked{0xff}), time_ours(Masked{0x80000001}),
                time_ours(Strided{1}), time_ours(Strided{kMaxU32})});
  std::printf("| %u | %.3g | %.3g | %.1f | %.2f |\n", rows, baseline, ours, baseline / ours,
              slowest / ours);
  return baseline / ours;
}

}  // namespace

void run_sort() {
  std::printf(
      "| rows of 2^28 keys | transposes and CUB, ms | warpsieve, ms | times faster "
      "| slowest distribution ÷ uniform |\n|---|--:|--:|--:|--:|\n");
  constexpr std::array kRows{8U, 32U, 256U, 1024U, 4096U, 65535U};
  double product = 1;
  for (const u32 rows : kRows) product *= compare(rows);
  std::printf("| geometric mean | | | %.1f | |\n", std::pow(product, 1.0 / kRows.size()));
}

}  // namespace warpsieve::bench
