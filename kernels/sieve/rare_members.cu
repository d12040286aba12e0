#include "kernels/sieve/sieve.cuh"

namespace warpsieve::gpu {
namespace {

// The other wheels never need a test: they are for ranges that are long, or low.
template <class Epilogue>
void launch_with(const SieveLaunch& sieve, Epilogue epilogue, StreamHandle stream) {
  if (!sieve.tests_survivors) return launch_sieve<Kernel::kMod6Bytes>(sieve, epilogue, stream);
  launch_sieve<Kernel::kMod6Bytes, Kernel::kMod2310Bits>(sieve, Tested<Epilogue>{epilogue}, stream);
}

}  // namespace

void launch_rare_member(const SieveLaunch& sieve, Count epilogue, StreamHandle stream) {
  launch_with(sieve, epilogue, stream);
}

void launch_rare_member(const SieveLaunch& sieve, Store epilogue, StreamHandle stream) {
  launch_with(sieve, epilogue, stream);
}

}  // namespace warpsieve::gpu
