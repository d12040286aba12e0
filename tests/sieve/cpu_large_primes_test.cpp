#include <numeric>
#include <random>

#include "math/seed_primes.hpp"
#include "sieve/cpu/large_primes.hpp"
#include "support/catch.hpp"
#include "support/small_caches.hpp"

namespace warpsieve::test {
namespace {

using patterns::Member;

bool has_factor_up_to_47(u128 number) {
  return std::ranges::any_of(seed_primes({0, 47}), [&](u32 prime) { return number % prime == 0; });
}

u128 coprime_from(u128 number, u32 modulus) {
  while (std::gcd(static_cast<u32>(number % modulus), modulus) != 1) ++number;
  return number;
}

TEST_CASE("a prime's first multiple, and those that the filter passes, are right up to 2^88") {
  std::mt19937_64 random(36);
  std::array<u16, u64{2} * cpu::OffsetFinder::kGroup> positions{};
  std::iota(positions.begin(), positions.end(), 0);
  const std::span<const u16> used(positions.data(), 100);
  for (const u32 stride : {2, 6, 14, 4620, 2018, 4096}) {
    const cpu::StrideFilter filter(stride);
    const u32 modulus = std::lcm(stride, 30U);
    for (u32 round = 0; round < 60; ++round) {
      const u64 near = round % 4 == 0   ? kFirstPrimeBeyondSeeds
                       : round % 4 == 1 ? cpu::LargePrimes::kLargestPrime - u64{200} * modulus
                                        : kFirstPrimeBeyondSeeds + (random() >> (20 + round % 24));
      const auto first_prime = static_cast<u64>(coprime_from(near, modulus));
      const u32 bits = round % 3 == 0 ? 88 : 46 + random() % 42;
      u128 first = coprime_from((u128{random()} << 64 | random()) >> (128 - bits), stride);
      // The remainders at both ends are those that rounding could spoil.
      if (round % 5 < 2)
        first = first_prime * coprime_from(first / first_prime, stride) + u128{round % 5} * stride;
      const Member member{first, stride};
      const cpu::Multiples multiples(member, filter, first_prime, modulus);
      CAPTURE(stride, round);

      std::vector<std::pair<u64, u64>> expected;
      const u64 end = round % 2 == 0 ? first_prime / 2 : 2 * cpu::LargePrimes::kLargestPrime;
      for (const u16 position : used) {
        const u64 prime = first_prime + u64{modulus} * position;
        const auto [offset, place] = multiples.first_at(position);
        u32 passing = 0;
        for (u32 j = 0; j < 32 && position < 3; ++j)
          passing |= has_factor_up_to_47(member.at(offset + j * prime) / prime) ? 0 : 1U << j;
        REQUIRE((offset < prime && member.at(offset) % prime == 0));
        if (position < 3) REQUIRE(filter.passing(place) == passing);
        if (offset < end) expected.emplace_back(offset, prime);
      }

      for (const cpu::VectorPath& path : cpu::available_paths()) {
        if (path.find_offsets == nullptr) continue;
        std::array<cpu::PrimeCursor, positions.size()> cursors{};
        std::vector<std::pair<u64, u64>> found;
        for (const auto [offset, prime] :
             std::span(cursors.data(),
                       path.find_offsets(multiples.finder_from(0), used, end, cursors.data())))
          found.emplace_back(offset, prime);
        CAPTURE(path.name);
        REQUIRE((found == expected));
      }
    }
  }
}

TEST_CASE("large primes mark what division finds, at any height and on every path") {
  constexpr u64 kTurn = 3;
  constexpr u64 kPlaneBits = 200'000;
  constexpr u64 kOffsets = kTurn * kPlaneBits - 1;
  const Range primes{kSeedLimit + 1, 3'000'000};
  // The composites that may stand among the primes have no small factor.
  std::vector<u8> is_rough(primes.stop + 1, 1);
  std::vector<u8> is_prime(primes.stop + 1);
  for (const u32 prime : sieve_small_primes(primes.stop)) {
    is_prime[prime] = 1;
    for (u32 n = prime; n <= primes.stop && prime < 250; n += prime) is_rough[n] = 0;
  }
  const std::array<u32, 2> strides{2, 28};
  const cpu::Tuning tuning = small_caches();

  for (const u128 height : {(u128{1} << 64) - kOffsets, u128{1} << 80, u128{1} << 87}) {
    const cpu::BitmapLayout layout{{{height | 1, 2}, {coprime_from(height, 28), 28}},
                                   {kPlaneBits, cpu::BitmapLayout::kNoPlane, 0},
                                   kOffsets,
                                   2 * kPlaneBits};
    // A multiple that has a small factor may be marked or not.
    std::vector<bool> may(layout.bits);
    std::vector<bool> must(layout.bits);
    for (const Member member : layout.members) {
      for (u64 prime = kFirstPrimeBeyondSeeds; prime <= primes.stop; prime += 2) {
        if (is_rough[prime] == 0) continue;
        u64 distance = prime - static_cast<u64>(member.first % prime);
        while (distance % member.stride != 0) distance += prime;
        for (u64 offset = distance / member.stride % prime; offset < kOffsets; offset += prime) {
          if (offset % kTurn == 1) continue;
          const u64 bit = layout.plane_starts[offset % kTurn] + offset / kTurn;
          may[bit] = true;
          if (is_prime[prime] != 0 && !has_factor_up_to_47(member.at(offset))) must[bit] = true;
        }
      }
    }
    REQUIRE(std::ranges::count(must, true) > 40'000);

    u32 threads = 0;
    for (const cpu::VectorPath& path : cpu::available_paths()) {
      CAPTURE(static_cast<double>(height), path.name);
      std::vector<cpu::Segment> segments;
      for (++threads; segments.size() < threads;) segments.emplace_back(path, tuning);
      cpu::LargePrimes large(strides, layout.bits / 8, threads, path, tuning);
      // The marks for other numbers must not stay.
      cpu::BitmapLayout other = layout;
      other.members[0].first += 2;
      large.mark(other, primes.first(10'000), segments);
      large.mark(layout, primes, segments);
      u64 wrong = 0;
      for (u64 bit = 0; bit < layout.bits; ++bit)
        wrong += ((large.bitmap()[bit / 64] >> bit % 64 & 1) != 0 ? !may[bit] : must[bit]) ? 1 : 0;
      CHECK(wrong == 0);
    }
  }
}

}  // namespace
}  // namespace warpsieve::test
