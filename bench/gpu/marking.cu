// How fast each way of marking is in each kind of memory, and whether it loses marks.
#include "bench/gpu/benchmarks.hpp"
#include "bench/gpu/harness.cuh"

namespace warpsieve::bench {
namespace {

constexpr u32 kWordsPerBlock = 8192;
constexpr u32 kUnrolled = 8;  // marks at fixed distances, so that arithmetic is no limit
constexpr u32 kReach = kWordsPerBlock + 32 * kUnrolled;

// Each sets the bits `mask(key)` of a word, or means to.
struct AtomicExchange {
  static constexpr const char* kName = "atomic exchange";
  __device__ static u32 mask(u32 /*key*/) { return 1; }
  __device__ static void mark(u32* word, u32 /*key*/) { atomicExch(word, 1); }
};

struct AtomicOr {
  static constexpr const char* kName = "atomic OR of a bit";
  __device__ static u32 mask(u32 key) { return 1U << key % 32; }
  __device__ static void mark(u32* word, u32 key) { atomicOr(word, mask(key)); }
};

struct WordStore {
  static constexpr const char* kName = "word store";
  __device__ static u32 mask(u32 /*key*/) { return 1; }
  __device__ static void mark(volatile u32* word, u32 /*key*/) { *word = 1; }
};

struct ByteStore {
  static constexpr const char* kName = "byte store";
  __device__ static u32 mask(u32 key) { return 1U << key % 4 * 8; }
  __device__ static void mark(u32* word, u32 key) {
    reinterpret_cast<volatile u8*>(word)[key % 4] = 1;
  }
};

struct BitStore {
  static constexpr const char* kName = "load, OR a bit, store";
  __device__ static u32 mask(u32 key) { return 1U << key % 32; }
  __device__ static void mark(volatile u32* word, u32 key) { *word = *word | mask(key); }
};

// The same bits, set in a way that cannot lose any.
template <class Way>
struct Safely {
  __device__ static void mark(u32* word, u32 key) { atomicOr(word, Way::mask(key)); }
};

enum class Memory { kShared, kGlobal, kContended };

template <class Way>
__device__ void make_marks(u32* words, bool scattered, u32 rounds) {
  const auto noise = static_cast<u32>(scramble(gpu::thread_index_in_grid()));
  u32 place = scattered ? noise : threadIdx.x;
  const u32 step = scattered ? noise >> 16 | 1 : 32 * 37;
  for (u32 round = 0; round < rounds; ++round, place += step) {
    u32* first = words + place % kWordsPerBlock;
#pragma unroll
    for (u32 row = 0; row < 32 * kUnrolled; row += 32) Way::mark(first + row, noise >> 27);
  }
}

template <class Way, Memory Where>
__global__ void mark_words(u32* words, bool scattered, u32 rounds) {
  u32* own = words + (Where == Memory::kContended ? 0 : u64{blockIdx.x} * kReach);
  if constexpr (Where == Memory::kShared) {
    __shared__ std::array<u32, kReach> shared;
    for (u32 word = threadIdx.x; word < kReach; word += blockDim.x) shared[word] = 0;
    __syncthreads();
    make_marks<Way>(shared.data(), scattered, rounds);
    __syncthreads();
    for (u32 word = threadIdx.x; word < kReach; word += blockDim.x) own[word] = shared[word];
  } else {
    make_marks<Way>(own, scattered, rounds);
  }
}

// Prints two cells of the table, and returns whether marks were lost.
template <class Way, Memory Where>
bool measure() {
  const gpu::Grid grid{u64{2} * gpu::current_device_limits().multiprocessors, 1024};
  DeviceBuffer<u32> words(grid.blocks * kReach);
  DeviceBuffer<u32> expected(words.size());
  bool lost = false;
  for (const bool scattered : {false, true}) {
    const u32 rounds = Where == Memory::kShared ? 4096 : 64;
    const double time = milliseconds([&] {
      gpu::launch(mark_words<Way, Where>, grid, nullptr, words.data(), scattered, rounds);
    });
    std::printf(" %.0f |", 1e-6 * grid.blocks * grid.threads * rounds * kUnrolled / time);

    // One round only, or later marks would cover up the lost ones.
    words.zero(nullptr);
    expected.zero(nullptr);
    gpu::launch(mark_words<Way, Where>, grid, nullptr, words.data(), scattered, 1U);
    gpu::launch(mark_words<Safely<Way>, Where>, grid, nullptr, expected.data(), scattered, 1U);
    lost |= differences(words, expected) != 0;
  }
  return lost;
}

template <class Way>
void print_way() {
  std::printf("| %s |", Way::kName);
  bool lost = measure<Way, Memory::kShared>();
  lost |= measure<Way, Memory::kGlobal>();
  lost |= measure<Way, Memory::kContended>();
  std::printf(" %s |\n", lost ? "yes" : "no");
}

}  // namespace

void run_marking() {
  std::printf(
      "| 1e9 marks a second | shared, distinct banks | shared, random | global, coalesced "
      "| global, random | contended, coalesced | contended, random | loses marks |\n"
      "|---|--:|--:|--:|--:|--:|--:|---|\n");
  print_way<AtomicExchange>();
  print_way<AtomicOr>();
  print_way<WordStore>();
  print_way<ByteStore>();
  print_way<BitStore>();
}

}  // namespace warpsieve::bench
