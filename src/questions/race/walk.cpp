#include "questions/race/walk.hpp"

#include <utility>

namespace warpsieve::races {

void Walk::pass(Matches& matches, const Stretch& stretch, const files::ByteSink& output) {
  const auto flush = [&] {
    if (!changes_.empty()) output(files::bytes_of(changes_));
    changes_.clear();
  };
  if (!matches.gives_bits()) {
    const auto pass_list = [&](std::span<const u64> list) {
      for (const u64 n : list) pass_match(n);
      flush();
    };
    return matches.list(stretch, {pass_list});
  }
  constexpr u64 kTileWords = 256;
  matches.reduce<FineSwings>(
      stretch,
      [&](Range piece) {
        return FineSwings{{sides_, {piece, kTileWords}}};
      },
      [&](const Piece& piece, const FineSwings& reducer, const ShortSwing* swings) {
        // A match that has no bit is a piece of its own.
        piece.bits_of ? pass_tiles(piece, reducer.tiles, swings) : pass_match(piece.range.start);
        flush();
      });
}

void Walk::pass_tiles(const Piece& piece, const Tiles& tiles, const ShortSwing* swings) {
  constexpr u64 kMostFetchedTiles = 64;
  for (u64 place = 0, size = tiles.size(); place < size;) {
    const u64 first = place;
    for (i64 lead = lead_;
         place < std::min(size, first + kMostFetchedTiles) && !swings[place].keeps_sign_of(lead);)
      lead += swings[place++].net;
    if (place == first) {
      lead_ += swings[place++].net;
    } else {
      pass_words(piece.bits_of({tiles.at(first).start, tiles.at(place - 1).stop}));
    }
  }
}

void Walk::pass_words(const PrimeBits& bits) {
  u32 phase = bits.range.start / kWordWidth % sides_.period;
  for (u32 word = 0; word < bits.size(); ++word) {
    const SideMasks masks = sides_.word_masks()[phase];
    if (const ShortSwing swing = masks.swing_of(bits.words[word]); swing.keeps_sign_of(lead_)) {
      lead_ += swing.net;
    } else {
      for_each_one(bits.words[word] & (masks.first | masks.second),
                   [&](u32 bit) { pass_match(bits.number_at(word, bit)); });
    }
    phase = phase + 1 == sides_.period ? 0 : phase + 1;
  }
}

void Walk::pass_match(u64 n) {
  const int step = sides_.step_at(n);
  if (lead_ == 0 && step != 0 && std::exchange(leader_, step) != step)
    changes_.insert(changes_.end(), {n, race_.sides[step > 0 ? 0 : 1].front()});
  lead_ += step;
}

}  // namespace warpsieve::races
