#include "questions/race/walk.hpp"

#include <utility>

namespace warpsieve::races {

std::vector<u64> Walk::pass(const SwingPiece& piece) {
  for (const u64 prime : kPrimesWithoutBits) {
    if (piece.range.contains(prime)) pass_prime(prime);
  }

  // Neighbouring close tiles are fetched together, up to this many.
  constexpr u64 kMostRunWords = u64{64} * kTileWords;
  Range rest = piece.range;
  for (std::size_t tile = 0; tile < piece.tiles.size();) {
    u64 words = 0;
    i64 lead = lead_;
    const bool is_close = !piece.tiles[tile].keeps_sign_of(lead);
    for (; tile < piece.tiles.size() && piece.tiles[tile].keeps_sign_of(lead) != is_close &&
           (!is_close || words < kMostRunWords);
         ++tile, words += kTileWords)
      lead += piece.tiles[tile].net;

    const Range run = first_words(rest, words - rest.start / kWordWidth % kTileWords);
    is_close ? pass_words(piece.bits_of(run)) : void(lead_ = lead);
    rest.start = run.stop + 1;
  }
  return std::exchange(changes_, {});
}

void Walk::pass_words(const PrimeBits& bits) {
  std::size_t phase = bits.range.start / kWordWidth % masks_.size();
  for (u32 word = 0; word < bits.size(); ++word) {
    const ClassMask mask = masks_[phase];
    if (const ShortSwing swing = mask.swing_of(bits.words[word]); swing.keeps_sign_of(lead_)) {
      lead_ += swing.net;
    } else {
      for_each_one(bits.words[word] & (mask.first | mask.second),
                   [&](u32 bit) { pass_prime(bits.number_at(word, bit)); });
    }
    phase = phase + 1 == masks_.size() ? 0 : phase + 1;
  }
}

void Walk::pass_prime(u64 prime) {
  const int step = race_.step_for(prime);
  if (lead_ == 0 && step != 0 && std::exchange(leader_, step) != step)
    changes_.insert(changes_.end(), {prime, step > 0 ? race_.first : race_.second});
  lead_ += step;
}

}  // namespace warpsieve::races
