// A vector of primes at a time lists its hits, and a plain loop then marks the list. A prime that
// misses the segment costs about a cycle, and no branch depends on it.
#include "sieve/cpu/sparse_primes_x86.hpp"

#include <immintrin.h>

#include <utility>

#include "sieve/cpu/vector_loops.hpp"

namespace warpsieve::cpu {
namespace {

constexpr u32 kListedHits = 256;

// The primes come from beyond the L2 cache, and the hardware's prefetcher cannot keep up.
constexpr std::size_t kLookAhead = 512;

static_assert(sizeof(SievingPrime) == 2 * sizeof(u64));

// The next multiples of sixteen primes.
class Avx512Cursors {
 public:
  static constexpr u32 kLanes = 16;

  WARPSIEVE_AVX512 Avx512Cursors(const SievingPrime* primes, u64 first) {
    const Lanes even{0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    const __m512i lower = first_hits(primes, first);
    const __m512i upper = first_hits(primes + kLanes / 2, first);
    strides_ = Lanes(_mm512_permutex2var_epi32(lower, __m512i(even), upper));
    positions_ = Lanes(_mm512_permutex2var_epi32(lower, __m512i(even + 1), upper));
  }

  // Writes a whole vector that starts with the positions below `length`, and returns their number.
  WARPSIEVE_AVX512 u32 list_and_advance(u32 length, u32* hits) {
    const auto all = __m512i(positions_);
    const __mmask16 within = _mm512_cmplt_epu32_mask(all, __m512i(Lanes{} + length));
    _mm512_storeu_si512(hits, _mm512_mask_compress_epi32(all, within, all));
    positions_ += strides_;
    return std::popcount(u32{within});
  }

 private:
  using Lanes [[gnu::vector_size(4 * kLanes)]] = u32;
  using WideLanes [[gnu::vector_size(4 * kLanes)]] = u64;

  // The whole products of the lanes' low halves.
  WARPSIEVE_AVX512 static WideLanes multiply(WideLanes a, WideLanes b) {
    return WideLanes(_mm512_maskz_mul_epu32(0xff, __m512i(a), __m512i(b)));
  }

  // SievingPrime::first_hit() for half of the primes. A wide lane has the hit in its high half, and
  // the prime in its low one.
  WARPSIEVE_AVX512 static __m512i first_hits(const SievingPrime* primes, u64 first) {
    const __m512i lower = _mm512_loadu_si512(primes);
    const __m512i upper = _mm512_loadu_si512(primes + 4);
    const WideLanes even{0, 2, 4, 6, 8, 10, 12, 14};
    const auto prime_and_high = WideLanes(_mm512_permutex2var_epi64(lower, __m512i(even), upper));
    const auto middle_and_low =
        WideLanes(_mm512_permutex2var_epi64(lower, __m512i(even + 1), upper));

    const WideLanes n_low = WideLanes{} + first;
    const WideLanes n_high = n_low >> 32;
    const WideLanes phase =
        multiply(n_low, prime_and_high >> 32) + multiply(n_high, middle_and_low) +
        (multiply(n_low, middle_and_low) >> 32) + (multiply(n_high, middle_and_low >> 32) >> 32) +
        SievingPrime::kDroppedCarries;
    return _mm512_mask_blend_epi32(0xaaaa, __m512i(prime_and_high),
                                   __m512i(multiply(phase, prime_and_high)));
  }

  Lanes positions_;
  Lanes strides_;
};

// AVX2 cannot compress a vector, so this has the lanes to pick for each mask.
constexpr auto kLanesOfMask = [] {
  std::array<std::array<u8, 8>, 256> lanes{};
  for (u32 mask = 0; mask < lanes.size(); ++mask) {
    for (u32 left = mask, place = 0; left != 0; left &= left - 1)
      lanes[mask][place++] = static_cast<u8>(std::countr_zero(left));
  }
  return lanes;
}();

// The same for eight primes. Their order is lost, since the quick shuffles keep within each half of
// a vector.
class Avx2Cursors {
 public:
  static constexpr u32 kLanes = 8;

  WARPSIEVE_AVX2 Avx2Cursors(const SievingPrime* primes, u64 first) {
    const auto lower = __m256(first_hits(primes, first));
    const auto upper = __m256(first_hits(primes + kLanes / 2, first));
    strides_ = Lanes(_mm256_shuffle_ps(lower, upper, _MM_SHUFFLE(2, 0, 2, 0)));
    positions_ = Lanes(_mm256_shuffle_ps(lower, upper, _MM_SHUFFLE(3, 1, 3, 1)));
  }

  WARPSIEVE_AVX2 u32 list_and_advance(u32 length, u32* hits) {
    const u32 within = _mm256_movemask_ps(__m256(positions_ < length));
    const __m256i picked = _mm256_permutevar8x32_epi32(
        __m256i(positions_), _mm256_cvtepu8_epi32(_mm_loadu_si64(&kLanesOfMask[within])));
    std::memcpy(hits, &picked, sizeof(picked));
    positions_ += strides_;
    return std::popcount(within);
  }

 private:
  using Lanes [[gnu::vector_size(4 * kLanes)]] = u32;
  using WideLanes [[gnu::vector_size(4 * kLanes)]] = u64;

  WARPSIEVE_AVX2 static WideLanes multiply(WideLanes a, WideLanes b) {
    return WideLanes(_mm256_mul_epu32(__m256i(a), __m256i(b)));
  }

  WARPSIEVE_AVX2 static __m256i first_hits(const SievingPrime* primes, u64 first) {
    const __m256i lower = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(primes));
    const __m256i upper = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(primes + 2));
    const auto prime_and_high = WideLanes(_mm256_unpacklo_epi64(lower, upper));
    const auto middle_and_low = WideLanes(_mm256_unpackhi_epi64(lower, upper));

    const WideLanes n_low = WideLanes{} + first;
    const WideLanes n_high = n_low >> 32;
    const WideLanes phase =
        multiply(n_low, prime_and_high >> 32) + multiply(n_high, middle_and_low) +
        (multiply(n_low, middle_and_low) >> 32) + (multiply(n_high, middle_and_low >> 32) >> 32) +
        SievingPrime::kDroppedCarries;
    return _mm256_blend_epi32(__m256i(prime_and_high), __m256i(multiply(phase, prime_and_high)),
                              0xaa);
  }

  Lanes positions_;
  Lanes strides_;
};

[[gnu::target("bmi2"), gnu::noinline]] void mark_listed(std::span<const u32> hits, u8* bytes) {
#pragma GCC unroll 8
  for (const u32 hit : hits) set_bit(bytes, hit);
}

template <class Cursors>
[[gnu::always_inline]] inline void list_and_mark(std::span<const SievingPrime> primes, u64 first,
                                                 u8* bytes, u32 length) {
  constexpr u32 kLanes = Cursors::kLanes;
  std::array<u32, kListedHits + kLanes> hits;
  std::size_t listed = 0;
  for (; primes.size() >= kLanes; primes = primes.subspan(kLanes)) {
    const SievingPrime* const ahead = &primes[std::min(kLookAhead, primes.size() - kLanes)];
    for (u32 lane = 0; lane < kLanes; lane += 4) __builtin_prefetch(ahead + lane);

    Cursors cursors(primes.data(), first);
    const u32 least = primes.front().value();  // which has the most hits
    for (u32 reach = 0; reach < length; reach += least) {
      listed += cursors.list_and_advance(length, &hits[listed]);
      if (listed >= kListedHits) mark_listed({hits.data(), std::exchange(listed, 0)}, bytes);
    }
  }
  mark_listed({hits.data(), listed}, bytes);
  mark_sparse_loop(primes, first, bytes, length);
}

}  // namespace

WARPSIEVE_AVX2 void mark_sparse_avx2(std::span<const SievingPrime> primes, u64 first, u8* bytes,
                                     u32 length) {
  list_and_mark<Avx2Cursors>(primes, first, bytes, length);
}

WARPSIEVE_AVX512 void mark_sparse_avx512(std::span<const SievingPrime> primes, u64 first, u8* bytes,
                                         u32 length) {
  list_and_mark<Avx512Cursors>(primes, first, bytes, length);
}

}  // namespace warpsieve::cpu
