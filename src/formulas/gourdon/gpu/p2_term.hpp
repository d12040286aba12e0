#pragma once

#include "formulas/gourdon/gpu/chunks.hpp"

namespace warpsieve::gourdon::on_gpu {

inline constexpr u64 kLeastWindow = u64{100'000} * kWordWidth;

/// Under a cap, the window leaves most of the memory to the sieve.
inline u64 window_for(const TermWork& work, const gpu::Context& context) {
  const u64 spare = context.memory_cap.value_or(kMaxU64) -
                    std::min(context.memory_cap.value_or(0),
                             gpu_needs(work.plan.parameters, work.weight(), 1).rest);
  return std::min<u128>(work.tuning.p2_window, kLeastWindow + u128{spare} / 4 * kByteWidth);
}

/// The memory that P2 holds beside the sieve's.
inline u64 p2_gpu_bytes(const Parameters& parameters, u64 window) {
  return (std::min(std::max(window, kLeastWindow), integer_root(parameters.x, 2)) / kWordWidth +
          4) *
         sizeof(u64);
}

/// One sieve serves both sides. It fills a window with the bits of the primes p, and then sieves
/// the places x/p of that window.
template <class Sum>
class P2Term {
 public:
  P2Term(const TermWork& work, gpu::Context& context)
      : work_(work),
        plan_(work.plan),
        limits_(context.limits),
        width_(window_for(work, context)),
        sieve_(context, {0, plan_.p2_indices.stop}, Need::kBits,
               p2_gpu_bytes(plan_.parameters, width_) + weight_bytes(work.weight())),
        launcher_(work, limits_, sieve_.stream()),
        window_(p2_gpu_bytes(plan_.parameters, width_) / sizeof(u64)) {
    if (work.weighted != nullptr) gpu::synchronize(sieve_.stream());
  }

  Sum sum(const WorkUnit& unit) {
    Sum total;
    for (u64 low = unit.indices.start; low <= unit.indices.stop;) {
      const u64 high = std::min(plan_.p2_reach(low, width_), unit.indices.stop + 1);
      const PrimeBits primes = fill_window(low, high);
      const u32 segment_words = launcher_.segment_width() / kWordWidth;
      const auto use = [&](const gpu::ChunkBits& chunk) {
        const gpu::Records records = launcher_.start(
            chunk.room, divide_up(chunk.bits.size(), segment_words), 1, chunk.stream);
        launcher_.p2(plan_.parameters.x, chunk.bits, primes, records, limits_, chunk.stream);
        launcher_.carry(records, limits_, chunk.stream);
        return [&, records, stream = chunk.stream] {
          work_.append(total, launcher_.download(records, stream));
        };
      };
      use_bits(sieve_, {{low, high - 1}, unit.progress}, use, [&](Range rest) {
        const double weight = work_.tuning.launch_weight * limits_.multiprocessors;
        rest.stop = work_.profile.reach(rest.start, weight, rest.stop + 1) - 1;
        return first_words(rest, segment_words * most_chunk_tasks(work_.weight(), limits_));
      });
      low = high;
    }
    return total;
  }

 private:
  PrimeBits fill_window(u64 low, u64 high) {
    const std::optional<Range> primes = plan_.p2_primes_within({plan_.parameters.x, low, high});
    if (!primes) return {};
    const PrimeBits window{*primes, window_.data()};
    use_bits(sieve_, {*primes}, [&](const gpu::ChunkBits& chunk) {
      gpu::queue_copy(window_.data() + (chunk.bits.origin() - window.origin()) / kWordWidth,
                      chunk.bits.words, chunk.bits.size() * sizeof(u64), chunk.stream);
      return [] {};
    });
    return window;
  }

  TermWork work_;
  const Plan& plan_;
  gpu::DeviceLimits limits_;
  u64 width_;
  gpu::GpuSieve sieve_;
  Launcher<Sum> launcher_;
  gpu::DeviceBuffer<u64> window_;
};

}  // namespace warpsieve::gourdon::on_gpu
