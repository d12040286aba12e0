// One sieve serves both sides. It fills a window with the bits of the primes p, and then sieves the
// places x/p of that window.
#include "formulas/gourdon/kernels/p2.hpp"

#include "formulas/gourdon/gpu/terms.hpp"

namespace warpsieve::gourdon {
namespace {

constexpr u64 kLeastWindow = u64{100'000} * kWordWidth;

// Under a cap, the window leaves most of the memory to the sieve.
u64 window_for(const TermWork& work, const gpu::Context& context) {
  const u64 spare = context.memory_cap.value_or(kMaxU64) -
                    std::min(context.memory_cap.value_or(0), gpu_bytes(work.plan.parameters, 1));
  return std::min<u128>(work.tuning.p2_window, kLeastWindow + u128{spare} / 4 * kByteWidth);
}

class P2Term {
 public:
  P2Term(const TermWork& work, gpu::Context& context)
      : plan_(work.plan),
        limits_(context.limits),
        width_(window_for(work, context)),
        sieve_(context, {0, plan_.p2_indices.stop}, Need::kBits,
               p2_gpu_bytes(plan_.parameters, width_)),
        window_(p2_gpu_bytes(plan_.parameters, width_) / sizeof(u64)) {}

  LeafSum sum(const WorkUnit& unit) {
    LeafSum total;
    for (u64 low = unit.indices.start; low <= unit.indices.stop;) {
      const u64 high = std::min(plan_.p2_reach(low, width_), unit.indices.stop + 1);
      const PrimeBits primes = fill_window(low, high);
      use_bits(sieve_, {{low, high - 1}, unit.progress}, [&](const gpu::ChunkBits& chunk) {
        const gpu::Records records{chunk.room, divide_up(chunk.bits.size(), gpu::kP2TaskWords)};
        gpu::zero_bytes(records.memory, records.bytes(), chunk.stream);
        gpu::sum_p2_counts(plan_.parameters.x, chunk.bits, primes, records, limits_, chunk.stream);
        gpu::carry_counts(records, limits_, chunk.stream);
        return
            [&total, records, stream = chunk.stream] { total.append(download(records, stream)); };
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

  const Plan& plan_;
  gpu::DeviceLimits limits_;
  u64 width_;
  gpu::GpuSieve sieve_;
  gpu::DeviceBuffer<u64> window_;
};

}  // namespace

u64 p2_gpu_bytes(const Parameters& parameters, u64 window) {
  return (std::min(std::max(window, kLeastWindow), integer_root(parameters.x, 2)) / kWordWidth +
          4) *
         sizeof(u64);
}

Worker<LeafSum> start_p2_on_gpu(const TermWork& work, gpu::Context& context) {
  return worker_for<P2Term>(work, context);
}

}  // namespace warpsieve::gourdon
