// The swings of a race's tiles, on either processor.
#pragma once

#include <functional>
#include <vector>

#include "questions/race/swing.hpp"
#include "sieve/chunks.hpp"

namespace warpsieve::races {

/// No tile that a processor takes has more words.
inline constexpr u32 kMostTileWords = 4096;

struct SwingPiece {
  Range range;
  /// The swing of the bits of each tile that the piece reaches into.
  std::span<const ShortSwing> tiles;
  /// Brings the bits of some of those tiles to the host. They last until the next call.
  std::function<PrimeBits(Range part)> bits_of;
};

using SwingSink = std::function<void(const SwingPiece&)>;

struct SwingFinder {
  std::shared_ptr<PreparedSieve> sieve;
  std::function<void(const Stretch&, const SwingSink&)> run;
};

/// The engine and the masks must outlive the result.
SwingFinder start_on_host(const Engine& engine, Range range, std::span<const ClassMask> masks,
                          u32 tile_words);
SwingFinder start_on_gpu(const Engine& engine, Range range, std::span<const ClassMask> masks,
                         u32 tile_words);

}  // namespace warpsieve::races
