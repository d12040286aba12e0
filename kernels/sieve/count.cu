#include "kernels/sieve/sieve.cuh"

namespace warpsieve::gpu {

void count_survivors(const SieveLaunch& sieve, u64* total, StreamHandle stream) {
  if (takes_rare_member(sieve)) return launch_rare_member(sieve, Count{total}, stream);
  launch_sieve<Kernel::kMod2310Bits, Kernel::kMod30030Bits>(sieve, Count{total}, stream);
}

}  // namespace warpsieve::gpu
