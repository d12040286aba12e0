#include "platform/popcount_clones.hpp"
#include "platform/threads.hpp"
#include "questions/race/swings.hpp"

namespace warpsieve::races {
namespace {

WARPSIEVE_POPCOUNT_CLONES ShortSwing swing_of(const PrimeBits& bits, Range words,
                                              std::span<const ClassMask> masks) {
  ShortSwing swing;
  std::size_t phase = (bits.range.start / kWordWidth + words.start) % masks.size();
  for (u64 word = words.start; word <= words.stop; ++word) {
    swing.append(masks[phase].swing_of(bits.words[word]));
    phase = phase + 1 == masks.size() ? 0 : phase + 1;
  }
  return swing;
}

}  // namespace

SwingFinder start_on_host(const Engine& engine, Range range, std::span<const ClassMask> masks,
                          u32 tile_words) {
  const std::shared_ptr sieve = engine.source->prepare(range, Need::kBits);
  return {sieve, [=, threads = engine.threads](const Stretch& stretch, const SwingSink& sink) {
            read_bits(*sieve, stretch, [&](const PrimeBits& bits) {
              std::vector<ShortSwing> tiles(tile_count(bits.range, tile_words));
              const u64 share = divide_up(kMostTileWords, tile_words);
              parallel_for(divide_up(tiles.size(), share), threads, [&](u64 task) {
                for (u64 tile = task * share; tile < std::min((task + 1) * share, tiles.size());
                     ++tile)
                  tiles[tile] = swing_of(bits, tile_of(bits, tile_words, tile), masks);
              });
              sink({bits.range, tiles, [&](Range part) { return bits.within(part); }});
            });
          }};
}

}  // namespace warpsieve::races
