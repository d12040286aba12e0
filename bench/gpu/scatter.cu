#include "bench/gpu/baselines.hpp"
#include "bench/gpu/benchmarks.hpp"
#include "bench/gpu/harness.cuh"

namespace warpsieve::bench {
namespace {

constexpr u64 kAllBits = u64{1} << 32;

struct PlainAtomics {
  const u32* indices;
  u32* words;
  __device__ void operator()(u64 i) const {
    atomicOr(words + indices[i] / 32, 1U << indices[i] % 32);
  }
};

// So many tenths of the indices fall below `bits`.
struct Crowded {
  u64 bits;
  u32 tenths;
  constexpr u64 operator()(u64 i) const {
    return scramble(i) % (i % 10 < tenths ? bits : kAllBits);
  }
};

// Each doubling of the index is as likely as the last.
struct Zipf {
  constexpr u64 operator()(u64 i) const {
    return (static_cast<u32>(scramble(i)) | 1U << 31) >> (scramble(i) >> 59);
  }
};

void compare(const std::string& job, const DeviceBuffer<u32>& indices, u64 bits = kAllBits,
             u64 scratch_divisor = 1) {
  DeviceBuffer<u32> expected(bits / 32);
  DeviceBuffer<u32> words(bits / 32);
  const DeviceBuffer<u64> out_of_range(1);
  const DeviceBuffer<std::byte> scratch(scatter_scratch_bytes(indices.size(), bits) /
                                        scratch_divisor);
  const double baseline =
      milliseconds([&] { expected.zero(nullptr); },
                   [&] {
                     for_each_index(indices.size(), PlainAtomics{indices.data(), expected.data()});
                   });
  const double ours = milliseconds([&] { words.zero(nullptr); },
                                   [&] {
                                     scatter_bits(indices.span(), words.span(), bits,
                                                  out_of_range.data(), scratch.span(), nullptr);
                                   });
  require_equal(words, expected);
  print_row(job, baseline, ours);
}

}  // namespace

void run_scatter() {
  print_heading("2^30 indices into 2^32 bits", "global `atomicOr`");
  const DeviceBuffer<u32> indices(u64{1} << 30);
  const auto compare_with = [&](const std::string& job, auto index_at, u64 bits = kAllBits) {
    fill(indices, index_at);
    compare(job, indices, bits);
  };
  compare_with("random", Random{1});
  compare("random, with a quarter of the scratch", indices, kAllBits, 4);
  thrust_sort(indices.span());
  compare("sorted", indices);
  compare_with("all equal", Strided{0});
  compare_with("one hot band", Crowded{1 << 20, 10});
  compare_with("90% in one band", Crowded{1 << 20, 9});
  compare_with("Zipf", Zipf{});
  for (const u32 stride : {32, 64, 96, 160, 1024, 65536}) {
    compare_with("stride " + std::to_string(stride), Strided{stride});
  }
  compare_with("random, into 2^26 bits", Crowded{1 << 26, 10}, 1 << 26);
  for (const u32 power : {20, 26}) {
    const DeviceBuffer<u32> fewer(u64{1} << power);
    fill(fewer, Random{2});
    compare(power_of_two(power) + " indices, random", fewer);
    fill(fewer, Strided{160});
    compare(power_of_two(power) + " indices, stride 160", fewer);
    fill(fewer, Strided{1024});
    compare(power_of_two(power) + " indices, stride 1024", fewer);
    fill(fewer, Strided{65536});
    compare(power_of_two(power) + " indices, stride 65536", fewer);
  }
}

}  // namespace warpsieve::bench
