// The loops of a VectorPath, written once. Each path inlines them under its own instruction set.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "sieve/cpu/vector_path.hpp"

namespace warpsieve::cpu {

template <u32 VectorBytes>
[[gnu::always_inline]] inline void presieve_loop(std::span<const PatternTable> tables, u64 first,
                                                 std::span<u8> bytes) {
  using Vector [[gnu::vector_size(VectorBytes)]] = u64;
  constexpr u32 kVectors = 8;  // held in registers while all the tables pass by
  constexpr u32 kPassBytes = kVectors * VectorBytes;

  std::array<u32, kMaxPatternTables> offsets{};
  for (std::size_t t = 0; t < tables.size(); ++t) offsets[t] = tables[t].offset_for(first);

  for (std::size_t stripe = 0; stripe < bytes.size(); stripe += kStripeBytes) {
    for (u32 pass = 0; pass < kStripeBytes; pass += kPassBytes) {
      Vector marks[kVectors] = {};  // NOLINT(modernize-avoid-c-arrays): templates drop vector_size
      for (std::size_t t = 0; t < tables.size(); ++t) {
        const u8* pattern = tables[t].bytes() + offsets[t] + pass;
#pragma GCC unroll 8
        for (Vector& mark : marks) {
          Vector loaded;
          std::memcpy(&loaded, pattern, VectorBytes);
          mark |= loaded;
          pattern += VectorBytes;
        }
      }
#pragma GCC unroll 8
      for (std::size_t v = 0; v < kVectors; ++v) {
        std::memcpy(&bytes[stripe + pass + v * VectorBytes], &marks[v], VectorBytes);
      }
    }
    for (std::size_t t = 0; t < tables.size(); ++t) {
      const u32 next = offsets[t] + tables[t].step();
      offsets[t] = std::min(next, next - tables[t].period());
    }
  }
}

// A prime hits length / p times, or once more. Always making that last mark, on a spare bit if
// it is not due, gives neighbouring primes equal loops, which the processor predicts.
[[gnu::always_inline]] inline void mark_multiples(u32 position, u32 stride, u8* bytes, u32 length) {
  const auto mark = [bytes](u32 marked) {
    u32 word = 0;
    u8* const address = bytes + std::size_t{marked / 32} * sizeof(word);
    std::memcpy(&word, address, sizeof(word));
    word |= 1U << marked % 32;
    std::memcpy(address, &word, sizeof(word));
  };
  static_assert(std::endian::native == std::endian::little, "bits are reached as bytes and words");
  for (u32 reach = stride; reach < length; reach += stride, position += stride) mark(position);
  mark(std::min(position, length));
}

[[gnu::always_inline]] inline void mark_sparse_loop(std::span<const SievingPrime> primes, u64 first,
                                                    u8* bytes, u32 length) {
  for (const SievingPrime& prime : primes)
    mark_multiples(prime.first_hit(first), prime.value(), bytes, length);
}

[[gnu::always_inline]] inline void mark_roots_loop(const patterns::RootSpan& roots, u64 first,
                                                   u8* bytes, u32 length) {
  const u32* phase = roots.phases;
  const u32 members = roots.members;
  for (const SievingPrime prime : roots.primes) {
    for (const u32* const end = phase + members; phase != end; ++phase)
      mark_multiples(patterns::Root{prime, *phase}.first_hit(first), prime.value(), bytes, length);
  }
}

[[gnu::always_inline]] inline u64 count_bits_loop(std::span<const u64> words) {
  u64 count = 0;
  for (const u64 word : words) count += std::popcount(word);
  return count;
}

/// The table has entries past the last bit, which a word with no bits left reads.
inline constexpr auto kOffsetsOfBits = [] {
  std::array<u8, 65> offsets{};
  for (u32 bit = 0; bit < 64; ++bit) offsets[bit] = static_cast<u8>(offset_of_bit(bit));
  return offsets;
}();

// Four at a time, wanted or not, since the end of a word's primes cannot be predicted.
[[gnu::always_inline]] inline u64* write_primes_loop(const PrimeBits& bits, u64* out) {
  u64 start = bits.origin();
  for (u64 word : std::span(bits.words, bits.size())) {
    u64* const end = out + std::popcount(word);
    for (; out < end; out += 4) {
      for (u32 i = 0; i < 4; ++i, word &= word - 1)
        out[i] = start + kOffsetsOfBits[std::countr_zero(word)];
    }
    out = end;
    start += kWordWidth;
  }
  return out;
}

}  // namespace warpsieve::cpu
