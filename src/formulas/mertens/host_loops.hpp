// The CPU's inner loops, which the compiler turns into vector instructions. On ARM, some are
// those of neon_loops.hpp.
#pragma once

#include <span>

#include "formulas/mertens/items.hpp"

namespace warpsieve::mertens {

/// Writes the bits of a segment's cells to its class of some words. It has whole words.
void pack_segment(const functions::Segment& segment, const u8* cells, Word* words);

/// Fills in `within_group` for one group of a chunk, and returns the sum of m in it.
i64 sum_group(const Chunk& chunk, u64 group);

/// The table has room for the task's places in whole words.
Terms add_with_table(const Chunk& chunk, const TableTask& task, const Quotient* ys, Widths widths,
                     i16* table);

/// The terms m(n) C(y/n) of at most so many n.
inline constexpr u32 kCoprimesAtOnce = 2048;
Terms add_coprime_terms(const Chunk& chunk, Coprimes ns, std::span<const Quotient> ys,
                        Widths widths);

Terms add_items(const Items& items, u64 first, u64 end);

}  // namespace warpsieve::mertens
