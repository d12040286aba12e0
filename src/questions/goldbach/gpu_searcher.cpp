#include "questions/goldbach/least_primes.hpp"
#include "questions/goldbach/search.hpp"
#include "questions/goldbach/searcher.hpp"
#include "sieve/gpu/gpu_sieve.hpp"

namespace warpsieve::goldbach {

static_assert(sizeof(Findings) <= gpu::ChunkBits::kRoomBytes);

Searcher start_on_gpu(const Engine& engine, Range range) {
  const auto sieve = std::make_shared<gpu::GpuSieve>(*engine.gpu, range, Need::kBits);
  const auto run = [sieve, limits = engine.gpu->limits](const Stretch& stretch,
                                                        const FindingsSink& sink) {
    sieve->use_bits(stretch, [&](const gpu::ChunkBits& chunk) {
      gpu::zero_bytes(chunk.room, sizeof(Findings), chunk.stream);
      gpu::find_least_primes(chunk.bits, sink.record(), reinterpret_cast<Findings*>(chunk.room),
                             limits, chunk.stream);
      return [chunk, &sink] {
        const auto findings = std::make_unique<Findings>();
        gpu::copy_bytes(findings.get(), chunk.room, sizeof(Findings), chunk.stream);
        sink.take(chunk.bits.range, *findings);
      };
    });
  };
  return {sieve, run};
}

}  // namespace warpsieve::goldbach
