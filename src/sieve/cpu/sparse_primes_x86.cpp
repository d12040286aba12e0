// The cursors of listed_hits.hpp for x86-64. A prime that misses the segment costs about a cycle.
#include "sieve/cpu/sparse_primes_x86.hpp"

#include <immintrin.h>

#include "sieve/cpu/listed_hits.hpp"

namespace warpsieve::cpu {
namespace {

static_assert(sizeof(SievingPrime) == 2 * sizeof(u64));

// The next multiples of sixteen primes. The lower half of them has the even lanes.
class Avx512Cursors {
 public:
  static constexpr u32 kLanes = 16;

  WARPSIEVE_AVX512 Avx512Cursors(const SievingPrime* primes, u64 first)
      : lower_(half_at(primes, first)),
        upper_(half_at(primes + kLanes / 2, first)),
        primes_(blend(lower_.primes, upper_.primes << 32)) {}

  // Root::first_hit() for each prime. The roots' phases lie `spacing` apart.
  WARPSIEVE_AVX512 void start(const u32* phases, std::size_t spacing) {
    Lanes own{};
#pragma GCC unroll 16
    for (u32 lane = 0; lane < kLanes; ++lane)
      own[lane] = phases[(lane / 2 + lane % 2 * kLanes / 2) * spacing];
    positions_ = blend(multiply(lower_.phases + WideLanes(own), lower_.primes) >> 32,
                       multiply(upper_.phases + (WideLanes(own) >> 32), upper_.primes));
  }

  // Writes a whole vector that starts with the positions below `length`, and returns their number.
  WARPSIEVE_AVX512 u32 list_and_advance(u32 length, u32* hits) {
    const auto all = __m512i(positions_);
    const __mmask16 within = _mm512_cmplt_epu32_mask(all, __m512i(Lanes{} + length));
    _mm512_storeu_si512(hits, _mm512_mask_compress_epi32(all, within, all));
    positions_ += primes_;
    return std::popcount(u32{within});
  }

 private:
  using Lanes [[gnu::vector_size(4 * kLanes)]] = u32;
  using WideLanes [[gnu::vector_size(4 * kLanes)]] = u64;

  // Half of the primes and their SievingPrime::phase(), in the low 32 bits of each wide lane.
  struct Half {
    WideLanes primes;
    WideLanes phases;
  };

  // The whole products of the low 32 bits.
  WARPSIEVE_AVX512 static WideLanes multiply(WideLanes a, WideLanes b) {
    return WideLanes(_mm512_maskz_mul_epu32(0xff, __m512i(a), __m512i(b)));
  }

  WARPSIEVE_AVX512 static Lanes blend(WideLanes even, WideLanes odd) {
    return Lanes(_mm512_mask_blend_epi32(0xaaaa, __m512i(even), __m512i(odd)));
  }

  WARPSIEVE_AVX512 static Half half_at(const SievingPrime* primes, u64 first) {
    const __m512i lower = _mm512_loadu_si512(primes);
    const __m512i upper = _mm512_loadu_si512(primes + 4);
    const WideLanes even{0, 2, 4, 6, 8, 10, 12, 14};
    const auto prime_and_high = WideLanes(_mm512_permutex2var_epi64(lower, __m512i(even), upper));
    const auto middle_and_low =
        WideLanes(_mm512_permutex2var_epi64(lower, __m512i(even + 1), upper));

    const WideLanes n_low = WideLanes{} + first;
    const WideLanes n_high = n_low >> 32;
    return {prime_and_high,
            multiply(n_low, prime_and_high >> 32) + multiply(n_high, middle_and_low) +
                (multiply(n_low, middle_and_low) >> 32) +
                (multiply(n_high, middle_and_low >> 32) >> 32) + SievingPrime::kDroppedCarries};
  }

  Half lower_;
  Half upper_;
  Lanes primes_;
  Lanes positions_{};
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

// The same for eight primes.
class Avx2Cursors {
 public:
  static constexpr u32 kLanes = 8;

  WARPSIEVE_AVX2 Avx2Cursors(const SievingPrime* primes, u64 first)
      : lower_(half_at(primes, first)),
        upper_(half_at(primes + kLanes / 2, first)),
        primes_(blend(lower_.primes, upper_.primes << 32)) {}

  WARPSIEVE_AVX2 void start(const u32* phases, std::size_t spacing) {
    // The quick shuffles in half_at() swap its two middle primes.
    constexpr std::array<u32, kLanes> kPrimeInLane{0, 4, 2, 6, 1, 5, 3, 7};
    Lanes own{};
#pragma GCC unroll 8
    for (u32 lane = 0; lane < kLanes; ++lane) own[lane] = phases[kPrimeInLane[lane] * spacing];
    positions_ = blend(multiply(lower_.phases + WideLanes(own), lower_.primes) >> 32,
                       multiply(upper_.phases + (WideLanes(own) >> 32), upper_.primes));
  }

  WARPSIEVE_AVX2 u32 list_and_advance(u32 length, u32* hits) {
    const u32 within = _mm256_movemask_ps(__m256(positions_ < length));
    const __m256i picked = _mm256_permutevar8x32_epi32(
        __m256i(positions_), _mm256_cvtepu8_epi32(_mm_loadu_si64(&kLanesOfMask[within])));
    std::memcpy(hits, &picked, sizeof(picked));
    positions_ += primes_;
    return std::popcount(within);
  }

 private:
  using Lanes [[gnu::vector_size(4 * kLanes)]] = u32;
  using WideLanes [[gnu::vector_size(4 * kLanes)]] = u64;

  struct Half {
    WideLanes primes;
    WideLanes phases;
  };

  WARPSIEVE_AVX2 static WideLanes multiply(WideLanes a, WideLanes b) {
    return WideLanes(_mm256_mul_epu32(__m256i(a), __m256i(b)));
  }

  WARPSIEVE_AVX2 static Lanes blend(WideLanes even, WideLanes odd) {
    return Lanes(_mm256_blend_epi32(__m256i(even), __m256i(odd), 0xaa));
  }

  WARPSIEVE_AVX2 static Half half_at(const SievingPrime* primes, u64 first) {
    const __m256i lower = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(primes));
    const __m256i upper = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(primes + 2));
    const auto prime_and_high = WideLanes(_mm256_unpacklo_epi64(lower, upper));
    const auto middle_and_low = WideLanes(_mm256_unpackhi_epi64(lower, upper));

    const WideLanes n_low = WideLanes{} + first;
    const WideLanes n_high = n_low >> 32;
    return {prime_and_high,
            multiply(n_low, prime_and_high >> 32) + multiply(n_high, middle_and_low) +
                (multiply(n_low, middle_and_low) >> 32) +
                (multiply(n_high, middle_and_low >> 32) >> 32) + SievingPrime::kDroppedCarries};
  }

  Half lower_;
  Half upper_;
  Lanes primes_;
  Lanes positions_{};
};

[[gnu::target("bmi2"), gnu::noinline]] void mark_listed(std::span<const u32> hits, u8* bytes) {
  mark_listed_loop(hits, bytes);
}

}  // namespace

WARPSIEVE_AVX2 void mark_sparse_avx2(std::span<const SievingPrime> primes, u64 first, u8* bytes,
                                     u32 length) {
  list_and_mark<Avx2Cursors, mark_listed>({primes, &kNoPhase}, 0, first, bytes, length);
}

WARPSIEVE_AVX512 void mark_sparse_avx512(std::span<const SievingPrime> primes, u64 first, u8* bytes,
                                         u32 length) {
  list_and_mark<Avx512Cursors, mark_listed>({primes, &kNoPhase}, 0, first, bytes, length);
}

WARPSIEVE_AVX2 void mark_roots_avx2(const patterns::RootSpan& roots, u64 first, u8* bytes,
                                    u32 length) {
  list_and_mark_roots<Avx2Cursors, mark_listed>(roots, first, bytes, length);
}

WARPSIEVE_AVX512 void mark_roots_avx512(const patterns::RootSpan& roots, u64 first, u8* bytes,
                                        u32 length) {
  list_and_mark_roots<Avx512Cursors, mark_listed>(roots, first, bytes, length);
}

}  // namespace warpsieve::cpu
