#include "formulas/gourdon/gpu/terms.hpp"

#include "formulas/gourdon/list_sizes.hpp"
#include "math/seed_primes.hpp"

namespace warpsieve::gourdon {

Worker<LeafSum> start_on_gpu(const TermWork& work, gpu::Context& context) {
  if (work.term == Term::kEasy) return start_easy_on_gpu(work, context);
  if (work.term == Term::kHard) return start_hard_on_gpu(work, context);
  return start_p2_on_gpu(work, context);
}

u64 gpu_bytes(const Parameters& parameters, u32 composite_lists) {
  // The sieve's least slots and its primes. Beyond this place it also lists hits.
  constexpr u64 kLastPlaceWithoutHits = 2'000'000'000'000;
  const auto top = static_cast<u64>(parameters.x / parameters.y);
  const u64 sieve =
      (top > kLastPlaceWithoutHits ? 96 : 16) * kMiB + 24 * prime_count_bound(square_root(top));
  return std::max({list_bytes(parameters, composite_lists) + least_hard_launch_bytes(parameters),
                   sieve + easy_gpu_bytes(parameters), sieve + p2_gpu_bytes(parameters, 0)});
}

u64 usable_gpu_bytes(const gpu::Context& context, u64 least) {
  context.select();
  return context.usable_bytes(least, context.kept_bytes());
}

LeafSum download(const gpu::Records& records, gpu::StreamHandle stream) {
  std::vector<gpu::StageRecord> result(1 + records.stages);
  gpu::copy_bytes(result.data(), records.memory, records.result_bytes(), stream);
  LeafSum sum{
      static_cast<i128>(static_cast<u128>(result.front().weight) << 64 | result.front().count)};
  for (const gpu::StageRecord& stage : std::span(result).subspan(1)) {
    sum.counts.push_back(stage.count);
    sum.weights.push_back(stage.weight);
  }
  return sum;
}

}  // namespace warpsieve::gourdon
