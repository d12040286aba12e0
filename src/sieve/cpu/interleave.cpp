#include "sieve/cpu/interleave.hpp"

#include <algorithm>
#include <cstring>

namespace warpsieve::cpu {
namespace {

// Both loops work on a tile of fixed size, which the compiler turns into vector code.
constexpr u32 kTileWords = 32;
constexpr u32 kTileBytes = 8 * kTileWords;
using Tile = std::array<std::array<u64, kTileWords>, 8>;

// One stage of transposing the 8×8 bits that the same byte of each row holds.
template <u32 Distance, u64 LowBits>
void swap_blocks(Tile& rows) {
  for (u32 row = 0; row < 8; ++row) {
    if ((row & Distance) != 0) continue;
    for (u32 word = 0; word < kTileWords; ++word) {
      const u64 differing = (rows[row][word] >> Distance ^ rows[row + Distance][word]) & LowBits;
      rows[row][word] ^= differing << Distance;
      rows[row + Distance][word] ^= differing;
    }
  }
}

}  // namespace

void interleave_planes(const std::array<u8*, 8>& planes, u64 plane_bytes, u8* out) {
  Tile rows{};
  std::array<u8, std::size_t{8} * kTileBytes> interleaved{};
  for (u64 done = 0; done < plane_bytes; done += kTileBytes) {
    const u64 size = std::min<u64>(kTileBytes, plane_bytes - done);
    for (u32 row = 0; row < 8; ++row) std::memcpy(rows[row].data(), planes[row] + done, size);
    swap_blocks<4, 0x0f0f'0f0f'0f0f'0f0f>(rows);
    swap_blocks<2, 0x3333'3333'3333'3333>(rows);
    swap_blocks<1, 0x5555'5555'5555'5555>(rows);
    const auto* bytes = reinterpret_cast<const u8*>(&rows);
    for (std::size_t byte = 0; byte < kTileBytes; ++byte) {
#pragma GCC unroll 8
      for (std::size_t row = 0; row < 8; ++row)
        interleaved[8 * byte + row] = bytes[row * kTileBytes + byte];
    }
    std::memcpy(out + 8 * done, interleaved.data(), 8 * size);
  }
}

}  // namespace warpsieve::cpu
