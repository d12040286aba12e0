// What the GPU's workers share.
#pragma once

#include "formulas/gourdon/kernels/records.hpp"
#include "formulas/gourdon/workers.hpp"
#include "sieve/chunks.hpp"
#include "sieve/gpu/gpu_sieve.hpp"

namespace warpsieve::gourdon {

Worker<LeafSum> start_easy_on_gpu(const TermWork& work, gpu::Context& context);
Worker<LeafSum> start_hard_on_gpu(const TermWork& work, gpu::Context& context);
Worker<LeafSum> start_p2_on_gpu(const TermWork& work, gpu::Context& context);

/// The memory that the easy leaves and P2 hold beside the sieve's.
u64 easy_gpu_bytes(const Parameters& parameters);
u64 p2_gpu_bytes(const Parameters& parameters, u64 window);

/// The least room for the tasks and records of the hard leaves.
u64 least_hard_launch_bytes(const Parameters& parameters);

/// Waits for a launch, and reads its result.
LeafSum download(const gpu::Records& records, gpu::StreamHandle stream);

/// A worker that keeps `term`, and calls its sum() for each unit.
template <class Term>
Worker<LeafSum> worker_for(const TermWork& work, gpu::Context& context) {
  context.select();
  return {[term = std::make_shared<Term>(work, context), &context](const WorkUnit& unit) {
            context.select();
            return term->sum(unit);
          },
          work.tuning.launch_weight * context.limits.multiprocessors};
}

/// Queues `use` for each chunk of a stretch.
inline void use_bits(gpu::GpuSieve& sieve, const Stretch& stretch,
                     const gpu::GpuSieve::UseBits& use, const Limit& limit = {}) {
  for_each_chunk(sieve, stretch, Need::kBits, limit,
                 [&](Range chunk) { return sieve.with_bits(chunk, use); });
}

}  // namespace warpsieve::gourdon
