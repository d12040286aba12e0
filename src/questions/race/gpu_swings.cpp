#include <stdexcept>

#include "questions/race/swing_kernel.hpp"
#include "questions/race/swings.hpp"
#include "sieve/gpu/gpu_sieve.hpp"

namespace warpsieve::races {

SwingFinder start_on_gpu(const Engine& engine, Range range, std::span<const ClassMask> masks,
                         u32 tile_words) {
  const auto sieve =
      std::make_shared<gpu::GpuSieve>(*engine.gpu, range, Need::kBits, masks.size_bytes());
  const auto on_device = std::make_shared<gpu::DeviceBuffer<ClassMask>>(masks, sieve->stream());

  const auto run = [=, limits = engine.gpu->limits](const Stretch& stretch, const SwingSink& sink) {
    sieve->use_bits(stretch, [&](const gpu::ChunkBits& chunk) {
      const u64 size = tile_count(chunk.bits.range, tile_words);
      if (size * sizeof(ShortSwing) > gpu::ChunkBits::kRoomBytes)
        throw std::logic_error("a chunk has more tiles than room");
      gpu::find_swings(chunk.bits, {on_device->data(), static_cast<u32>(on_device->size())},
                       tile_words, reinterpret_cast<ShortSwing*>(chunk.room), limits, chunk.stream);
      return [=, &sink] {
        std::vector<ShortSwing> tiles(size);
        gpu::copy_bytes(tiles.data(), chunk.room, size * sizeof(ShortSwing), chunk.stream);
        std::vector<u64> words;
        const auto download = [&](Range part) {
          words.resize(words_covering(part));
          gpu::copy_bytes(words.data(), chunk.bits.within(part).words, words.size() * sizeof(u64),
                          chunk.stream);
          return PrimeBits{part, words.data()};
        };
        sink({chunk.bits.range, tiles, download});
      };
    });
  };
  return {sieve, run};
}

}  // namespace warpsieve::races
