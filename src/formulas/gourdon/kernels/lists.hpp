// Makes the lists of primes and of composites. Both steps sieve: the first finds the members, so
// that the lists can be given their exact room, and the second writes them.
#pragma once

#include "formulas/gourdon/math/tables.hpp"
#include "kernels/runtime/device.hpp"
#include "kernels/runtime/stream.hpp"

namespace warpsieve::gpu {

/// Table 0 is the primes', and table 1 + i that of the i-th list of composites.
struct ListSieve {
  static constexpr u32 kBlockWords = 128;

  u64 limit = 0;        // of the composites and of all rank tables
  u64 prime_limit = 0;  // of the list of primes
  gourdon::ListFloors floors;
  const gourdon::TablePrime* primes = nullptr;  // from 23 up to the limit's root
  u32 prime_count = 0;

  gourdon::RankWord* ranks = nullptr;  // table after table
  u32* starts = nullptr;  // for each table and block, and one more: the members before it, mod 2^32

  constexpr u32 tables() const { return 1 + floors.size; }
  constexpr u32 blocks() const {
    return static_cast<u32>(divide_up(gourdon::rank_words_for(limit), kBlockWords));
  }
  constexpr u64 table_words() const { return u64{blocks()} * kBlockWords; }
};

/// Sets the tables' bits, and `starts`.
void find_members(const ListSieve& sieve, const DeviceLimits& limits, StreamHandle stream);

/// Completes the rank tables, and fills the lists. `lists` has an entry for each table.
void write_members(const ListSieve& sieve, const gourdon::CompositeList* lists,
                   const DeviceLimits& limits, StreamHandle stream);

}  // namespace warpsieve::gpu
