// The table file, as docs/table-format.md describes it: header, bits, index, trailer.
#pragma once

#include "sieve/table/layout.hpp"

namespace warpsieve::tables {

inline constexpr std::array<u8, 8> kMagic{0x89, 'W', 'S', 'T', '\r', '\n', 0x1a, '\n'};
inline constexpr u32 kFormatVersion = 1;

/// A query checks whole blocks, so they are small; the index grows as they shrink.
inline constexpr u64 kUsualBlockBytes = 256 * kKiB;
inline constexpr u64 kMostBlockBytes = 16 * kMiB;

/// Every version keeps the magic, the version and the checksum in these places, so that a newer
/// file can be told from a damaged one.
struct Header {
  std::array<u8, 8> magic = kMagic;
  u32 version = kFormatVersion;
  Layout layout = Layout::kMod30;
  Range range;
  u64 block_bytes = kUsualBlockBytes;
  std::array<u64, 2> reserved{};
  u64 checksum = 0;

  u64 bit_bytes() const { return bytes_covering(range, layout); }
  u64 blocks() const { return divide_up(bit_bytes(), block_bytes); }
  u64 index_offset() const;
  u64 file_bytes() const;
  u64 expected_checksum() const;
};

struct IndexEntry {
  u64 running_count;  // the set bits of this block and all before it
  u64 checksum;
};

struct Trailer {
  u64 primes;
  u64 checksum;  // of the header, the padding after the bits, the index and `primes`
};

static_assert(sizeof(Header) == 64 && sizeof(IndexEntry) == 16 && sizeof(Trailer) == 16);

/// A block's own entry: its count does not yet include the blocks before it.
IndexEntry summarise_block(std::span<const u8> bytes);

}  // namespace warpsieve::tables
