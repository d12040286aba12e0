#include <array>

#include "math/seed_primes.hpp"
#include "sieve/cpu/segment.hpp"
#include "support/catch.hpp"
#include "support/small_caches.hpp"

namespace warpsieve::test {
namespace {

// One prime after another, and by division.
std::vector<u64> plain_survivors(u64 first, u32 modulus, u32 length, std::span<const u32> primes) {
  std::vector<bool> is_marked(length);
  for (const u64 prime : primes) {
    if (modulus % prime == 0) continue;
    u64 number = (prime - first % prime) % prime;
    while (number % modulus != 0) number += prime;
    for (u64 position = number / modulus; position < length; position += prime)
      is_marked[position] = true;
  }
  std::vector<u64> survivors;
  for (u64 position = 0; position < length; ++position) {
    if (!is_marked[position]) survivors.push_back(first + position * modulus);
  }
  return survivors;
}

TEST_CASE("the ends of words, blocks and segments hold at plus and minus one") {
  const cpu::Tuning tuning = small_caches();
  const cpu::VectorPath path = cpu::available_paths().front();
  cpu::Segment segment(path, tuning);
  const std::vector<u32> primes{29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 1009, 20011};
  const cpu::WheelPrimes wheel = cpu::make_wheel_primes(30, primes, {23, 20011}, 1);
  for (const u32 edge : {64U, 8 * tuning.block_bytes, 8 * tuning.segment_bytes - 1}) {
    for (const u32 end : {edge - 1, edge, edge + 1}) {
      constexpr u64 kFirst = 3'000'000'007;
      u64 expected = 0;
      for (u64 n = kFirst + 30; n < kFirst + u64{30} * end; n += 30) {
        const auto divides = [n](u32 prime) { return n % prime == 0; };
        expected += std::ranges::any_of(primes, divides) ||
                            std::ranges::any_of(std::array{7, 11, 13, 17, 19, 23}, divides)
                        ? 0
                        : 1;
      }
      segment.sieve({kFirst, 1, end}, wheel, 20011);
      CHECK(segment.count_survivors() == expected);
    }
  }
}

TEST_CASE("each tier marks what a plain loop does, on every path, from the squares up to 2^64") {
  cpu::Tuning tuning;
  tuning.segment_bytes = 16 * kKiB;
  tuning.block_bytes = 2 * kKiB;
  tuning.dense_limit = 1000;
  tuning.medium_limit = 9000;
  constexpr u32 kLimit = 150'000;
  constexpr u32 kModulus = 30;
  const std::vector<u32> primes = sieve_small_primes(kLimit);

  // The first three pass the squares of dense, medium and sparse primes.
  for (const u64 near :
       {u64{200'000}, u64{20'000'000}, u64{900'000'000}, u64{1} << 40, kMaxU64 - 4'000'000}) {
    const u64 first = round_down(near, kModulus) + 7;
    for (const u32 length : {1U, 63U, 4097U, 8 * tuning.segment_bytes}) {
      const std::vector<u64> expected = plain_survivors(first, kModulus, length, primes);
      for (const cpu::VectorPath& path : cpu::available_paths()) {
        CAPTURE(first, length, path.name);
        cpu::Segment segment(path, tuning);
        segment.sieve({first, 0, length},
                      cpu::make_wheel_primes(kModulus, primes, {path.presieve_limit, kLimit}, 1),
                      kLimit);
        std::vector<u64> found;
        segment.for_each_survivor([&](u64 number) { found.push_back(number); });
        CHECK((found == expected));
      }
    }
  }
}

TEST_CASE("every path marks the roots of each member that division finds") {
  constexpr u32 kModulus = 30;
  constexpr u32 kLength = 20'000;
  constexpr u64 kFirst = 123'456'789'012'347;
  const std::span<const u32> values = seed_primes({1000, 60'000});
  std::vector<SievingPrime> primes;
  for (const u32 value : values) primes.emplace_back(value, kModulus);

  std::vector<patterns::Member> members;
  std::vector<u8> expected(kLength / 8 + sizeof(u32));
  for (const patterns::Member member : {patterns::Member{0, 1}, {1, 2}, {77, 3}}) {
    members.push_back(member);
    std::vector<u32> phases(primes.size() * members.size());
    for (std::size_t i = 0; i < primes.size(); ++i) {
      patterns::write_phases(primes[i], members, &phases[i * members.size()]);
      const u64 prime = values[i];
      const u64 inverse = modular_inverse(static_cast<u32>(member.stride * kModulus), values[i]);
      const u64 first = (prime - static_cast<u64>(member.at(kFirst) % prime)) * inverse % prime;
      for (u64 bit = first; bit < kLength; bit += prime) expected[bit / 8] |= 1U << bit % 8;
    }
    for (const cpu::VectorPath& path : cpu::available_paths()) {
      CAPTURE(members.size(), path.name);
      std::vector<u8> marks(expected.size());
      path.mark_roots({primes, phases.data(), static_cast<u32>(members.size())}, kFirst,
                      marks.data(), kLength);
      marks[kLength / 8] = 0;  // the spare bit
      CHECK((marks == expected));
    }
  }
}

}  // namespace
}  // namespace warpsieve::test
