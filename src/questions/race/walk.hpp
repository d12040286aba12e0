#pragma once

#include "questions/race/race.hpp"
#include "questions/race/swings.hpp"

namespace warpsieve::races {

/// Follows the lead from a known value. Among bits, it passes over the tiles, and then the words,
/// in which the lead keeps its sign. It takes all other matches one by one.
class Walk {
 public:
  Walk(const Race& race, Sides sides, i64 lead) : race_(race), sides_(sides), lead_(lead) {}

  /// Gives the output pairs of an n at which a side goes ahead, and that side's first residue.
  void pass(Matches& matches, const Stretch& stretch, const files::ByteSink& output);

  i64 lead() const { return lead_; }

 private:
  void pass_tiles(const Piece& piece, const Tiles& tiles, const ShortSwing* swings);
  void pass_words(const PrimeBits& bits);
  void pass_match(u64 n);

  const Race& race_;
  Sides sides_;
  i64 lead_;
  int leader_ = 0;
  std::vector<u64> changes_;
};

}  // namespace warpsieve::races
