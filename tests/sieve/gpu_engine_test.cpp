#include <array>

#include "kernels/bits/bits.hpp"
#include "matches/bit_matches.hpp"
#include "matches/matches.hpp"
#include "math/seed_primes.hpp"
#include "sieve/cpu/cpu_engine.hpp"
#include "sieve/gpu/context.hpp"
#include "support/answers.hpp"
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
                  Range{10 * kTrillion, kMaxU64}.first(on_whole_gpu() ? 3'000'000'000 : 9'000'000));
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
    tuning.listed_above_lengths_in_bits = tuning.listed_above_lengths_in_bytes = 1000;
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
  gpu::DeviceLimits limits = with_shared_kib(on_whole_gpu() ? 48 : 1);
  limits.threads_per_block = on_whole_gpu() ? limits.threads_per_block : 32;
  gpu::Tuning tuning;
  tuning.segments_per_multiprocessor = 6000;
  const Engine engine = gpu::make_engine(limits, tuning);
  // π(1e12) - π(1e11), and π(1e9) - π(1e8).
  if (on_whole_gpu()) {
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
                            on_whole_gpu() ? kLastPrimeBelow2To32 : 7'999'993}) {
      check_count(engine, {prime * prime - 2000, prime * prime});
      check_count(engine, {prime * prime, prime * prime + 2000});
    }
    if (on_whole_gpu()) check_around(engine, kMaxU64, 1'000'000);
  }
}

TEST_CASE("a chunk whose hits overflow is split, and still right") {
  for (const KernelChoice kernel : kKernels) {
    gpu::Tuning tuning = never_testing();
    tuning.hit_headroom = 0.3;
    const Engine engine = gpu::make_engine(with_shared_kib(48), tuning, kernel);
    check_count(engine,
                Range{100 * kTrillion, kMaxU64}.first(on_whole_gpu() ? 2'000'000'000 : 12'000'000));
    const u64 splits = engine.gpu->split_chunks;
    // The count within this check keeps the larger slots of the bits, so any split is theirs.
    check_bits(engine, Range{100 * kTrillion + 77, kMaxU64}.first(on_whole_gpu() ? 2'000'000'000
                                                                                 : 12'000'000));
    CHECK(splits > 0);
    CHECK(engine.gpu->split_chunks > splits);
  }
}

TEST_CASE("the GPU's answers are right over many chunks, layers and pieces") {
  gpu::Tuning tuning;
  tuning.least_hit_budget = tuning.hit_budget_per_root = tuning.bit_budget = 0;
  tuning.staging_bytes = u64{64} * gpu::kSliceWords * sizeof(u64);
  tuning.factored_segment = 7000;
  gpu::DeviceLimits limits = with_shared_kib(48);
  limits.threads_per_block = on_whole_gpu() ? limits.threads_per_block : 32;
  for (const KernelChoice kernel : kKernels) {
    const Engine engine = gpu::make_engine(limits, tuning, kernel);
    const Range job =
        Range{5'000'000'001, kMaxU64}.first(on_whole_gpu() ? 200'000'000 : 12'000'000);
    CHECK(engine.source->prepare(job, Need::kBits)->next_chunk(job) != job);
    check_answers(engine, job);
  }
  const Engine layered = gpu::make_engine(with_shared_kib(48));
  if (on_whole_gpu()) check_bits(layered, {kTrillion + 1, kTrillion + 3'000'000'000});
}

TEST_CASE("the usual room for hits is enough") {
  for (const KernelChoice kernel : kKernels) {
    const Engine engine = gpu::make_engine(gpu::current_device_limits(), never_testing(), kernel);
    check_count(engine,
                Range{100 * kTrillion, kMaxU64}.first(on_whole_gpu() ? 2'000'000'000 : 3'000'000));
    CHECK(engine.gpu->split_chunks == 0);
  }
  // A light sieve lists the last of the seeds, which is repeated to fill its batch.
  const Engine engine = gpu::make_engine(gpu::current_device_limits());
  check_count(engine, {kMaxU64 - 100'000, kMaxU64});
  CHECK(engine.gpu->split_chunks == 0);
}

TEST_CASE("a count that is short of memory gives it all to one chunk at a time") {
  const Range job = Range{(on_whole_gpu() ? 1'000'000 : 400) * kTrillion, kMaxU64}.first(
      on_whole_gpu() ? 3'000'000'000 : 15'000'000);
  const u64 cap = (on_whole_gpu() ? 200 : 5) * kMiB;
  gpu::Tuning tuning = never_testing();
  tuning.large_prime_cost = 1000;
  const Engine engine = gpu::make_engine(with_shared_kib(48), tuning, KernelChoice::kAuto, cap);
  CHECK(engine.source->prepare(job, Need::kCount)->next_chunk(job) != job);
  check_count(engine, job);
  CHECK(engine.gpu->workspace()->slots.back().bytes() == 0);
  CHECK(engine.gpu->kept_bytes() <= cap);
}

TEST_CASE("residues and sums are right when they are read from the sieve's planes") {
  std::mt19937_64 random(5);
  const Engine cpu = cpu::make_engine(2);
  for (const KernelChoice kernel : kKernels) {
    const Engine engine = gpu::make_engine(with_shared_kib(48), never_testing(), kernel);
    // They share every number of primes with the wheels, and are shorter and longer than a segment.
    for (const u32 modulus : {1, 2, 3, 4, 7, 9, 30, 97, 1024, 2310, 4097, 23100, 510510, 999983}) {
      const Range job = Range{kTrillion / 100 + random() % kTrillion / 100, kMaxU64}.first(
          (on_whole_gpu() ? 1'000'000'000 : 1'500'000) + random() % 1'000'000);
      std::vector<u64> expected(modulus);
      u128 expected_sum = 0;
      for (const u64 prime : listed(cpu, {}, job)) {
        ++expected[prime % modulus];
        expected_sum += prime;
      }
      CAPTURE(kernel, modulus, job.start, job.stop);
      CHECK((count_residues(engine, {}, job, modulus) == expected));
      CHECK((sum_of(engine, {}, job).low == expected_sum));
    }
  }
}

TEST_CASE("running counts of residues are those of the CPU, for any step and modulus") {
  const Engine gpu = gpu::make_engine(with_shared_kib(48));
  const Engine cpu = cpu::make_engine(2);
  for (const auto& shape : {std::pair{1U, 3U},
                            {7U, 4U},
                            {240U, 30U},
                            {1000U, 512U},
                            {100'003U, 513U},
                            {700'000U, 400'000U},
                            {700'000U, 999'983U}}) {
    const u32 step = shape.first;
    const u32 modulus = shape.second;
    const u64 width = std::min<u64>(u64{step} * 3000, on_whole_gpu() ? 30'000'000 : 2'000'000);
    for (const Range job : {Range{0, 70'000 + width}, Range{kMaxU64 - width / 20, kMaxU64}}) {
      const auto rows_of = [&](const Engine& engine) {
        std::vector<u64> rows;
        count_every(
            Scheduler(engine), {}, job, step, modulus, [&](u64 x, std::span<const u64> counts) {
              rows.push_back(
                  std::accumulate(counts.begin(), counts.end(), x,
                                  [](u64 hash, u64 count) { return hash * 1'000'003 + count; }));
            });
        return rows;
      };
      CAPTURE(step, modulus, job.start);
      const std::vector<u64> expected = rows_of(cpu);
      CHECK(!expected.empty());
      CHECK((rows_of(gpu) == expected));
    }
  }
}

TEST_CASE("a GPU picks the primes of a class out of all primes") {
  const Engine gpu = gpu::make_engine(with_shared_kib(48));
  const Engine cpu = cpu::make_engine(1);
  for (const Range range : {Range{0, 1'100'000}, Range{kMaxU64 - 30'000, kMaxU64}}) {
    const std::vector<u64> primes = listed(cpu, {}, range);
    for (const u64 modulus : {2, 4, 7, 25, 251, 65'535, 65'536}) {
      const ResidueClass own{modulus, primes[2] % modulus};
      std::vector<u64> expected;
      std::ranges::copy_if(primes, std::back_inserter(expected),
                           [&](u64 prime) { return prime % modulus == own.residue; });
      std::vector<u64> found;
      start_on_gpu(gpu, Window::of(Selection().within(own), range), {.lists = true})
          ->list({range}, {[&](std::span<const u64> more) {
                   found.insert(found.end(), more.begin(), more.end());
                 }});
      CAPTURE(range.start, modulus);
      CHECK((found == expected));
    }
  }
}

TEST_CASE("a narrow window does not pay for its sieving primes") {
  const Engine engine = gpu::make_engine(gpu::current_device_limits());
  check_count(engine, Range{10'000'000 * kTrillion, kMaxU64}.first(10'001));
  CHECK(engine.gpu->kept_bytes() < kMiB);
}

TEST_CASE("a cap that is too small names the least that works") {
  const Range job = Range{(on_whole_gpu() ? 1'000'000 : 400) * kTrillion, kMaxU64}.first(
      on_whole_gpu() ? 300'000'000 : 1'000'000);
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
