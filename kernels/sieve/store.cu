#include "kernels/sieve/sieve.cuh"

namespace warpsieve::gpu {

void store_survivors(const SieveLaunch& sieve, u32* planes, u64* checksum, StreamHandle stream) {
  const Store epilogue{planes, sieve.grid.length / 32, checksum};
  if (takes_rare_member(sieve)) return launch_rare_member(sieve, epilogue, stream);
  launch_sieve<Kernel::kMod2310Bits, Kernel::kMod30Bits>(sieve, epilogue, stream);
}

}  // namespace warpsieve::gpu
