#include "sieve/table/layout.hpp"

#include <algorithm>
#include <cstring>

#include "platform/threads.hpp"

namespace warpsieve::tables {
namespace {

constexpr u32 kWordsInTask = 4096;

constexpr u32 bit_of(u32 offset, Layout layout) { return offset * 8 / byte_width(layout); }

constexpr bool has_bit(u64 prime, Layout layout) { return static_cast<u32>(layout) % prime != 0; }

}  // namespace

u64 count_primes_without_bits(Range range, Layout layout) {
  return std::ranges::count_if(kPrimesWithoutBits, [&](u64 prime) {
    return range.contains(prime) && !has_bit(prime, layout);
  });
}

Codec::Codec(Layout layout) : layout_(layout) {
  for (u32 bit = 0; bit < 8; ++bit) {
    const u32 wide_bit = bit_of(offset_of_bit(bit), layout);
    for (u32 byte = 0; byte < 256; ++byte) {
      widened_[byte] |= (byte >> bit & 1) << wide_bit;
      narrowed_[wide_bit / 8][byte] |= (byte >> wide_bit % 8 & 1) << bit;
    }
  }
}

// A layout with n bytes to the word has n bits for each 30 numbers.
void Codec::encode(const PrimeBits& bits, u8* bytes, u32 threads) const {
  const u32 size = bytes_per_word();
  parallel_for(bits.size(), kWordsInTask, threads, [&](u64 word) {
    std::array<u64, 2> halves{};
    for (u32 byte = 0; byte < 8; ++byte) {
      halves[byte / 4] |= u64{widened_[bits.words[word] >> 8 * byte & 0xff]} << byte % 4 * size;
    }
    const u128 wide = u128{halves[1]} << 4 * size | halves[0];
    std::memcpy(bytes + word * size, &wide, size);
  });
  for (const u64 prime : kPrimesWithoutBits) {
    if (bits.range.contains(prime) && has_bit(prime, layout_))
      bytes[0] |= 1U << bit_of(prime, layout_);
  }
}

void Codec::decode(const u8* bytes, std::span<u64> words, u32 threads) const {
  const u32 size = bytes_per_word();
  if (layout_ == Layout::kMod30) {
    std::memcpy(words.data(), bytes, words.size_bytes());
    return;
  }
  parallel_for(words.size(), kWordsInTask, threads, [&](u64 word) {
    u128 wide = 0;
    std::memcpy(&wide, bytes + word * size, size);
    words[word] = 0;
    for (u32 byte = 0; byte < 8; ++byte, wide >>= size) {
      const u8 narrow =
          narrowed_[0][static_cast<u8>(wide)] | narrowed_[1][static_cast<u8>(wide >> 8)];
      words[word] |= u64{narrow} << 8 * byte;
    }
  });
}

}  // namespace warpsieve::tables
