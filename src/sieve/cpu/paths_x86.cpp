// The paths of an x86-64 processor. Only these functions use its newer instructions.
#include <immintrin.h>

#include "sieve/cpu/multiples.hpp"
#include "sieve/cpu/sparse_primes_x86.hpp"
#include "sieve/cpu/vector_loops.hpp"

namespace warpsieve::cpu {
namespace {

[[gnu::target("avx2")]] void presieve_avx2(std::span<const PatternTable> tables, u64 first,
                                           std::span<u8> bytes) {
  presieve_loop<32>(tables, first, bytes);
}

[[gnu::target("avx512f")]] void presieve_avx512(std::span<const PatternTable> tables, u64 first,
                                                std::span<u8> bytes) {
  presieve_loop<64>(tables, first, bytes);
}

[[gnu::target("bmi2")]] void mark_medium_bmi2(std::span<MediumCursor> cursors, u8* bytes, u32 end,
                                              bool is_last) {
  mark_medium_loop(cursors, bytes, end, is_last);
}

[[gnu::target("popcnt")]] u64 count_bits_popcnt(std::span<const u64> words) {
  return count_bits_loop(words);
}

[[gnu::target("avx512f,avx512vpopcntdq")]] u64 count_bits_avx512(std::span<const u64> words) {
  return count_bits_loop(words);
}

[[gnu::target("bmi,popcnt")]] u64* write_primes_bmi(const PrimeBits& bits, u64* out) {
  return write_primes_loop(bits, out);
}

// One instruction picks a word's offsets, which are then widened eight at a time.
[[gnu::target("avx512f,avx512bw,avx512vbmi2,popcnt")]] u64* write_primes_vbmi2(
    const PrimeBits& bits, u64* out) {
  constexpr u32 kUsualPrimes = 16;
  const __m512i offsets = _mm512_loadu_si512(kOffsetsOfBits.data());
  u64 start = bits.origin();
  for (const u64 word : std::span(bits.words, bits.size())) {
    alignas(64) std::array<u8, 64> picked;
    _mm512_store_si512(picked.data(), _mm512_mask_compress_epi8(offsets, word, offsets));
    const u32 count = count_ones(word);
    for (u32 first = 0; first < count || first < kUsualPrimes; first += 8) {
      const __m128i eight = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(&picked[first]));
      _mm512_storeu_si512(out + first,
                          _mm512_add_epi64(_mm512_maskz_cvtepu8_epi64(0xff, eight),
                                           _mm512_set1_epi64(static_cast<i64>(start))));
    }
    out += count;
    start += kWordWidth;
  }
  return out;
}

[[gnu::target("avx2,bmi,fma")]] PrimeCursor* find_offsets_avx2(const OffsetFinder& finder,
                                                               std::span<const u16> positions,
                                                               u64 end, PrimeCursor* out) {
  return finder.find(positions, end, out);
}

[[gnu::target("avx512f,avx512bw,avx512dq,avx512vl,bmi,fma")]] PrimeCursor* find_offsets_avx512(
    const OffsetFinder& finder, std::span<const u16> positions, u64 end, PrimeCursor* out) {
  return finder.find(positions, end, out);
}

}  // namespace

std::vector<VectorPath> available_paths() {
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                    __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt") &&
                    __builtin_cpu_supports("fma");
  std::vector<VectorPath> paths;
  if (avx2 && __builtin_cpu_supports("avx512f")) {
    const bool vector_popcount = __builtin_cpu_supports("avx512vpopcntdq");
    const bool has_all_widths = __builtin_cpu_supports("avx512bw") &&
                                __builtin_cpu_supports("avx512dq") &&
                                __builtin_cpu_supports("avx512vl");
    paths.push_back({"avx512",
                     vector_popcount && has_all_widths ? InstructionSet::kAvx512WithPopcount
                                                       : InstructionSet::kAvx2,
                     401, presieve_avx512, mark_medium_bmi2, mark_sparse_avx512, mark_roots_avx512,
                     vector_popcount ? count_bits_avx512 : count_bits_popcnt,
                     __builtin_cpu_supports("avx512vbmi2") ? write_primes_vbmi2 : write_primes_bmi,
                     has_all_widths ? find_offsets_avx512 : find_offsets_avx2});
  }
  if (avx2)
    paths.push_back({"avx2", InstructionSet::kAvx2, 251, presieve_avx2, mark_medium_bmi2,
                     mark_sparse_avx2, mark_roots_avx2, count_bits_popcnt, write_primes_bmi,
                     find_offsets_avx2});
  paths.push_back(kPortablePath);
  return paths;
}

}  // namespace warpsieve::cpu
