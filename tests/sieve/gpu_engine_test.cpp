#include <array>

#include "math/seed_primes.hpp"
#include "sieve/gpu/context.hpp"
#include "support/catch.hpp"
#include "support/devices.hpp"
#include "support/oracle.hpp"
#include "support/platform.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::test {
namespace {

constexpr std::array kKernels{KernelChoice::kAuto, KernelChoice::kMod6};
constexpr u64 kTrillion = 1'000'000'000'000;

gpu::Tuning never_testing() {
  gpu::Tuning tuning;
  tuning.tested_number_cost = 1e30;
  return tuning;
}

TEST_CASE("every size of shared memory gives the same counts") {
  for (const gpu::DeviceLimits& limits : all_shared_sizes()) {
    for (const KernelChoice kernel : kKernels) {
      CAPTURE(limits.shared_bytes_per_block, kernel);
      const Engine engine = gpu::make_engine(limits, {}, kernel);
      check_count(engine,
                  Range{10 * kTrillion, kMaxU64}.first(on_real_gpu() ? 3'000'000'000 : 9'000'000));
    }
  }
}

TEST_CASE("segment and launch boundaries hold at plus and minus one") {
  // One row of bits, or three of bytes, so that layers and launches are short.
  for (const auto& [kernel, shared_bytes, layer_width] :
       {std::tuple{KernelChoice::kAuto, 128U, u64{1024} * 2310},
        std::tuple{KernelChoice::kMod6, 3072U, u64{3072} * 6}}) {
    gpu::DeviceLimits limits = gpu::current_device_limits();
    limits.multiprocessors = 1;
    limits.shared_bytes_per_block = gpu::kStaticSharedBytes + gpu::kSpareBytes + shared_bytes;
    gpu::Tuning tuning;
    tuning.segments_per_multiprocessor = kernel == KernelChoice::kAuto ? 960 : 4;
    tuning.listed_above_lengths = 1000;
    const Engine engine = gpu::make_engine(limits, tuning, kernel);

    const u64 start = u64{2310} * 1000;
    const Range all{start, 100 * start};
    REQUIRE(engine.source->prepare(all, Need::kCount)->next_chunk(all).stop ==
            start + 2 * layer_width - 1);
    for (const u64 edge : {start + layer_width, start + 2 * layer_width}) {
      for (const u64 stop : {edge - 2, edge - 1, edge, edge + 1}) {
        check_count(engine, {start, stop});
        check_count(engine, {start + stop - edge + 1, edge + layer_width});
      }
    }
  }
}

TEST_CASE("the largest wheel is chosen for long ranges") {
  gpu::DeviceLimits limits = with_shared_kib(on_real_gpu() ? 48 : 1);
  limits.threads_per_block = on_real_gpu() ? limits.threads_per_block : 32;
  gpu::Tuning tuning;
  tuning.segments_per_multiprocessor = 6000;
  const Engine engine = gpu::make_engine(limits, tuning);
  // π(1e12) - π(1e11), and π(1e9) - π(1e8).
  if (on_real_gpu()) {
    CHECK(count_primes(engine, {kTrillion / 10, kTrillion}) == 37'607'912'018 - 4'118'054'813);
  } else {
    check_count(engine, {100'000'000, 190'000'000});
  }
  CHECK(engine.source->kernel() == "mod30030");
}

TEST_CASE("the full sieve crosses off the square of its largest prime") {
  for (const KernelChoice kernel : kKernels) {
    const Engine engine = gpu::make_engine(gpu::current_device_limits(), never_testing(), kernel);
    for (const u64 prime : {u64{kFirstPrimeBeyondSeeds}, u64{999'983},
                            on_real_gpu() ? kLastPrimeBelow2To32 : 7'999'993}) {
      check_count(engine, {prime * prime - 2000, prime * prime});
      check_count(engine, {prime * prime, prime * prime + 2000});
    }
    if (on_real_gpu()) check_around(engine, kMaxU64, 1'000'000);
  }
}

TEST_CASE("a chunk whose hits overflow is split, and still right") {
  for (const KernelChoice kernel : kKernels) {
    gpu::Tuning tuning = never_testing();
    tuning.hit_headroom = 0.7;
    const Engine engine = gpu::make_engine(with_shared_kib(48), tuning, kernel);
    check_count(engine,
                Range{100 * kTrillion, kMaxU64}.first(on_real_gpu() ? 2'000'000'000 : 3'000'000));
    const u64 splits = engine.gpu->split_chunks;
    // The count within this check keeps the larger slots of the bits, so any split is theirs.
    check_bits(engine, Range{100 * kTrillion + 77, kMaxU64}.first(on_real_gpu() ? 2'000'000'000
                                                                                : 12'000'000));
    CHECK(splits > 0);
    CHECK(engine.gpu->split_chunks > splits);
  }
}

TEST_CASE("the GPU's answers are right over many chunks, layers and pieces") {
  gpu::Tuning tuning;
  tuning.least_hit_budget = tuning.hit_budget_per_root = tuning.bit_budget = 0;
  tuning.staging_bytes = gpu::kMostSelectedInSlice * sizeof(u64);
  tuning.factored_segment = 7000;
  gpu::DeviceLimits limits = with_shared_kib(48);
  limits.threads_per_block = on_real_gpu() ? limits.threads_per_block : 32;
  for (const KernelChoice kernel : kKernels) {
    const Engine engine = gpu::make_engine(limits, tuning, kernel);
    const Range job = Range{5'000'000'001, kMaxU64}.first(on_real_gpu() ? 200'000'000 : 12'000'000);
    CHECK(engine.source->prepare(job, Need::kBits)->next_chunk(job) != job);
    check_answers(engine, job);
  }
  const Engine layered = gpu::make_engine(with_shared_kib(48));
  if (on_real_gpu()) check_bits(layered, {kTrillion + 1, kTrillion + 3'000'000'000});
}

TEST_CASE("the usual room for hits is enough") {
  for (const KernelChoice kernel : kKernels) {
    const Engine engine = gpu::make_engine(gpu::current_device_limits(), never_testing(), kernel);
    check_count(engine,
                Range{100 * kTrillion, kMaxU64}.first(on_real_gpu() ? 2'000'000'000 : 3'000'000));
    CHECK(engine.gpu->split_chunks == 0);
  }
}

TEST_CASE("a narrow window does not pay for its sieving primes") {
  const Engine engine = gpu::make_engine(gpu::current_device_limits());
  check_count(engine, Range{10'000'000 * kTrillion, kMaxU64}.first(10'001));
  CHECK(engine.gpu->kept_bytes() < kMiB);
}

TEST_CASE("a cap that is too small names the least that works") {
  const Range job = Range{(on_real_gpu() ? 1'000'000 : 400) * kTrillion, kMaxU64}.first(
      on_real_gpu() ? 300'000'000 : 1'000'000);
  const auto count_within = [&](u64 mib) {
    const Engine engine = gpu::make_engine(gpu::current_device_limits(), never_testing(),
                                           KernelChoice::kAuto, mib * kMiB);
    check_count(engine, job);
    CHECK(engine.gpu->kept_bytes() <= mib * kMiB);
  };
  const auto refusal = [&](u64 mib) {
    const Engine engine = gpu::make_engine(gpu::current_device_limits(), never_testing(),
                                           KernelChoice::kAuto, mib * kMiB);
    return message_of<MachineError>([&] { engine.source->prepare(job, Need::kCount); });
  };
  const u64 least = named_mebibytes(refusal(1));
  CHECK(named_mebibytes(refusal(least - 1)) == least);
  count_within(least);
}

}  // namespace
}  // namespace warpsieve::test
