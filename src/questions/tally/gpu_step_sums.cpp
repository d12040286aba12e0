#include <algorithm>

#include "questions/tally/cells.hpp"
#include "questions/tally/step_sums.hpp"
#include "questions/tally/sum_kernels.hpp"
#include "sieve/gpu/gpu_sieve.hpp"

namespace warpsieve::sums {

static_assert(kMostSteps * sizeof(LimbSums) <= gpu::ChunkBits::kRoomBytes);

StepSums start_on_gpu(const Engine& engine, Range range, Summand summand, u64 step) {
  const auto sieve = std::make_shared<gpu::GpuSieve>(*engine.gpu, range, Need::kBits);
  const auto run = [=, limits = engine.gpu->limits](const Stretch& stretch, const StepSink& sink) {
    const auto use = [&](const gpu::ChunkBits& chunk) {
      const Range piece = chunk.bits.range;
      const u64 size = step_of(piece.stop, piece, step) + 1;
      gpu::zero_bytes(chunk.room, size * sizeof(LimbSums), chunk.stream);
      gpu::sum_steps(chunk.bits, summand, step, reinterpret_cast<LimbSums*>(chunk.room), limits,
                     chunk.stream);
      return [=, &sink] {
        std::vector<LimbSums> limbs(size);
        gpu::copy_bytes(limbs.data(), chunk.room, size * sizeof(LimbSums), chunk.stream);
        std::vector<WideSum> steps(size);
        std::ranges::transform(limbs, steps.begin(), &LimbSums::joined);
        require_some_primes(piece, std::ranges::count_if(steps, [](const WideSum& sum) {
                              return (sum.low | sum.high) != 0;
                            }));
        sink(piece, steps);
      };
    };
    sieve->use_bits(stretch, use, [step](Range rest) { return within_most_steps(rest, step); });
  };
  return {sieve, run};
}

}  // namespace warpsieve::sums
