#include <array>

#include "math/seed_primes.hpp"
#include "sieve/gpu/planner.hpp"
#include "sieve/gpu/prime_store.hpp"
#include "support/catch.hpp"
#include "support/oracle.hpp"
#include "verify/reference_sieve.hpp"

namespace warpsieve::test {
namespace {

constexpr gpu::DeviceLimits kSmallTuring{14, 1024, 64 * kKiB};
constexpr gpu::DeviceLimits kAda{128, 1024, 99 * kKiB};
constexpr gpu::DeviceLimits kHopper{132, 1024, 227 * kKiB};

TEST_CASE("every plan fits its device and the limits of the kernels") {
  std::mt19937_64 random(7);
  for (int round = 0; round < 60000; ++round) {
    const gpu::DeviceLimits limits = std::array{kSmallTuring, kAda, kHopper}[round % 3];
    Range job = random_range(random, 64, 50);
    job = {std::max<u64>(job.start, kFirstPrimeBeyondSeeds),
           std::max<u64>(job.stop, kFirstPrimeBeyondSeeds)};
    const Need need = round % 7 < 3 ? Need::kBits : Need::kCount;
    gpu::Planner planner(job, need, round % 2 == 0 ? KernelChoice::kAuto : KernelChoice::kMod6,
                         limits, {}, 0);
    const u64 slot_bytes =
        round % 5 == 0 ? planner.least_slot_bytes() : planner.wanted_slot_bytes();
    planner.limit_slot_bytes(slot_bytes);
    // Any part of a chunk must fit too.
    Range chunk = planner.next_chunk(job);
    if (round % 4 == 0) chunk = chunk.first(random() % (chunk.stop - chunk.start + 1) + 1);
    const gpu::ChunkPlan plan = planner.plan(cut_at_word(chunk, job));
    const gpu::SegmentGrid& grid = plan.grid;

    CAPTURE(round, job.start, job.stop);
    REQUIRE(grid.range.start == job.start);
    REQUIRE(plan.sieving_limit <= grid.range.start / 2);
    REQUIRE(plan.visited_limit <= planner.visited_limit(grid.kernel));
    REQUIRE(u64{grid.layers} * grid.length * modulus_of(grid.kernel) >
            grid.range.stop - grid.base());
    REQUIRE(grid.length / positions_per_byte(grid.kernel) + gpu::kSpareBytes <=
            limits.dynamic_shared_bytes());
    REQUIRE(grid.segments() <= 48 * limits.multiprocessors);
    const u64 unlisted_bytes =
        gpu::bytes_for_layer_primes(plan) + (need == Need::kBits ? gpu::bytes_for_bits(grid) : 0);
    REQUIRE(unlisted_bytes <= slot_bytes);
    if (need == Need::kBits) REQUIRE(words_covering(grid.range) < u64{1} << 26);
    if (plan.lists_hits()) {
      REQUIRE(plan.lists() <= gpu::most_listed_segments(limits));
      REQUIRE(grid.range.stop - grid.base() <
              (grid.kernel == gpu::Kernel::kMod6Bytes ? gpu::kMaxNarrowWidth : gpu::kMaxWideWidth));
      REQUIRE(slot_bytes - unlisted_bytes >=
              gpu::Hits::bytes_for(0, plan.lists(), limits.multiprocessors));
    }
  }
}

TEST_CASE(
    "little shared memory takes long chunks through shared lists, and a slow card short ones") {
  const auto plan_on = [](const gpu::DeviceLimits& limits, Range job) {
    const gpu::Planner planner(job, Need::kCount, KernelChoice::kAuto, limits, {}, 0);
    return planner.plan(planner.next_chunk(job));
  };
  const Range top{kMaxU64 - 100'000'000'000, kMaxU64};
  CHECK(plan_on(kHopper, top).sharing.shift == 0);
  const gpu::ChunkPlan turing = plan_on({72, 1024, 64 * kKiB}, top);
  CHECK(turing.sharing.shift > 0);
  CHECK(turing.grid.layers >= 4);

  gpu::DeviceLimits slow = kAda;
  slow.multiprocessor_speed = 0.25;
  const Range low{1'000'000'000'000, 2'000'000'000'000};
  CHECK(3 * plan_on(slow, low).grid.segments() < plan_on(kAda, low).grid.segments());
}

TEST_CASE("a layer's prime finds its first multiple in every class") {
  std::mt19937_64 random(3);
  const std::vector<u64> largest =
      verify::ReferenceSieve(kMaxU32, 1)
          .primes({gpu::LayerPrime::kLargest - 10'000, gpu::LayerPrime::kLargest});
  for (u32 round = 0; round < 2000; ++round) {
    const u32 modulus = round % 3 == 0 ? 2310 : 30030;
    const u32 prime =
        round % 2 == 0 ? largest[random() % largest.size()] : seed_primes({37, kSeedLimit})[round];
    // Some layers start at a multiple, where the fraction is about to wrap.
    const u64 turns = round_down((random() >> round % 40) / modulus, round % 5 == 0 ? prime : 1);
    const gpu::LayerPrime held(prime, modular_inverse(prime, modulus), turns);
    REQUIRE(held.value() == prime);
    u32 wrong = 0;
    for (u32 residue = 1; residue < modulus; residue += 2) {
      const u32 hit = held.first_hit({residue, modulus});
      wrong += hit >= prime || ((turns % prime + hit) * modulus + residue) % prime != 0 ? 1 : 0;
    }
    CAPTURE(prime, modulus, turns);
    REQUIRE(wrong == 0);
  }
}

TEST_CASE("the memory that a job must have does not grow with its length") {
  const gpu::PrimeStore store(kHopper, {});
  for (const KernelChoice kernel : {KernelChoice::kAuto, KernelChoice::kMod6}) {
    // All of these end at 2^64 - 1, and so need the same sieving primes.
    const auto least_bytes = [&](u32 length_bits) {
      const Range range{~(kMaxU64 >> (64 - length_bits)), kMaxU64};
      const gpu::Planner planner(range, Need::kBits, kernel, kHopper, {}, 0);
      return store.bytes_for(planner.prime_needs()) +
             store.working_bytes_for(planner.prime_needs()) + 2 * planner.least_slot_bytes();
    };
    for (const u32 length_bits : {40, 44, 48, 56, 63, 64}) {
      CAPTURE(kernel, length_bits);
      CHECK(least_bytes(length_bits) <= least_bytes(36) + least_bytes(36) / 100);
      CHECK(least_bytes(length_bits) < kGiB / 2);
    }
  }
}

}  // namespace
}  // namespace warpsieve::test
