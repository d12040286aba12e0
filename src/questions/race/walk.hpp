#pragma once

#include "questions/race/race.hpp"
#include "questions/race/swings.hpp"

namespace warpsieve::races {

/// Follows the lead from a known value. It passes over the tiles, and then the words, in which the
/// lead keeps its sign, and takes the others prime by prime.
class Walk {
 public:
  static constexpr u32 kTileWords = 256;

  Walk(const Race& race, std::span<const ClassMask> masks, i64 lead)
      : race_(race), masks_(masks), lead_(lead) {}

  /// Takes the pieces in order. Returns pairs of a prime at which a class goes ahead, and that
  /// class.
  std::vector<u64> pass(const SwingPiece& piece);

  i64 lead() const { return lead_; }

 private:
  void pass_words(const PrimeBits& bits);
  void pass_prime(u64 prime);

  const Race& race_;
  std::span<const ClassMask> masks_;
  i64 lead_;
  int leader_ = 0;
  std::vector<u64> changes_;
};

}  // namespace warpsieve::races
