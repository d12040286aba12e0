// The sieve's two hot conditionals, each as a branch, as a select and as arithmetic.
#include "bench/gpu/benchmarks.hpp"
#include "bench/gpu/harness.cuh"
#include "kernels/block/block.cuh"
#include "kernels/sieve/marking.cuh"

namespace warpsieve::bench {
namespace {

using gpu::BitSegment;
using gpu::kCursors;

constexpr u32 kLength = 256 * gpu::kRowLength;

enum class Form { kBranch, kSelect, kArithmetic };

// A large prime's multiple may lie past the end of the segment.
template <Form How>
struct PastTheEnd {
  __device__ static void run(const BitSegment& segment, u32 seed) {
    const u32 spare = kLength + gpu::lane_index();
    std::array<u32, kCursors> positions;
#pragma unroll
    for (u32 i = 0; i < kCursors; ++i) positions[i] = seed * (2 * i + 1) >> 14;
    const u32 stride = kLength / 3 + (seed >> 16);
#pragma unroll 1
    for (u32 round = 0; round < 3; ++round) {
#pragma unroll
      for (u32& position : positions) {
        if constexpr (How == Form::kBranch) {
          if (position < kLength) segment.mark(position);
        } else if constexpr (How == Form::kSelect) {
          segment.mark(min(position, spare));
        } else {
          const u32 excess = position - spare;
          segment.mark(spare + (excess & (0 - (excess >> 31))));
        }
        position += stride;
      }
    }
  }
};

// A medium prime's walk through the banks wraps round after 32 multiples.
template <Form How>
struct WrapRound {
  __device__ static void run(const BitSegment& segment, u32 seed) {
    const u32 prime = seed >> 19 | 1;
    const u32 step = prime * (2 - prime * prime) % 32 * prime;
    u32 position = gpu::lane_index();
#pragma unroll 4
    for (u32 bank = 0; bank < 32; ++bank) {
      segment.mark(position);
      position += step;
      if constexpr (How == Form::kBranch) {
        if (position >= 32 * prime) position -= 32 * prime;
      } else if constexpr (How == Form::kSelect) {
        position = min(position, position - 32 * prime);
      } else {
        position -= 32 * prime * (1 - ((position - 32 * prime) >> 31));
      }
    }
  }
};

template <class Conditional>
__global__ void run_conditional(u32* words, u32 rounds) {
  gpu::block_clear(gpu::shared_memory<u8>(), kLength / 8);
  __syncthreads();
  const BitSegment segment(gpu::shared_memory<u8>());
  auto seed = static_cast<u32>(scramble(gpu::thread_index_in_grid()));
  for (u32 round = 0; round < rounds; ++round, seed = seed * 2891336453U + 1)
    Conditional::run(segment, seed);
  __syncthreads();
  gpu::block_copy(words + u64{blockIdx.x} * kLength / 32, gpu::shared_memory<u32>(), kLength / 32);
}

template <template <Form> class Conditional, Form How>
void print_form(const char* name, const char* form) {
  const gpu::Grid grid{gpu::current_device_limits().multiprocessors, 1024,
                       kLength / 8 + gpu::kSpareBytes};
  const DeviceBuffer<u32> words(grid.blocks * kLength / 32);
  const DeviceBuffer<u32> expected(words.size());
  const auto kernel = run_conditional<Conditional<How>>;
  const double time =
      milliseconds([&] { gpu::launch(kernel, grid, nullptr, words.data(), 2000U); });

  // Few rounds, or every bit would be set.
  gpu::launch(kernel, grid, nullptr, words.data(), 2U);
  gpu::launch(run_conditional<Conditional<Form::kBranch>>, grid, nullptr, expected.data(), 2U);
  require_equal(words, expected);
  std::printf("| %s | %s | %.2f |\n", name, form, time);
}

template <template <Form> class Conditional>
void print_forms(const char* name) {
  print_form<Conditional, Form::kBranch>(name, "branch");
  print_form<Conditional, Form::kSelect>(name, "select");
  print_form<Conditional, Form::kArithmetic>(name, "arithmetic");
}

}  // namespace

void run_divergence() {
  std::printf("| conditional | form | ms |\n|---|---|--:|\n");
  print_forms<PastTheEnd>("past the end");
  print_forms<WrapRound>("wrap round");
}

}  // namespace warpsieve::bench
