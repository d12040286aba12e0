// Prepares the primes that a pattern's blocks visit, from the device's own list.
#include "kernels/patterns/pattern_sieve.hpp"
#include "kernels/runtime/launch.cuh"
#include "kernels/sieve/unpack_primes.cuh"
#include "math/primality/is_prime.hpp"

namespace warpsieve::gpu {
namespace {

__global__ void unpack_roots(const __grid_constant__ RootRecipe recipe, SievingPrime* primes,
                             u32* phases) {
  const u32 group = warp_index_in_grid();
  if (group * kWarpSize >= recipe.end) return;
  u32 value = PackedGroup(recipe.list, group).unpack();
  const u32 index = group * kWarpSize + lane_index();
  if (index < recipe.begin || index >= recipe.end) return;

  // A prime that divides every stride has no root, so the next one takes its place.
  while (recipe.common_stride % value == 0) {
    do value += 2;
    while (!is_prime(value));
  }
  const SievingPrime prime(value, static_cast<u32>(recipe.modulus % value));
  const u32 copies = index + 1 == recipe.end ? 1 + kPrimeBatch : 1;
  for (u64 place = index - recipe.begin; place < index - recipe.begin + copies; ++place) {
    primes[place] = prime;
    patterns::write_phases(prime, {recipe.members.data(), recipe.size},
                           phases + place * recipe.size);
  }
}

}  // namespace

void make_roots(const RootRecipe& recipe, SievingPrime* primes, u32* phases, StreamHandle stream) {
  launch(unpack_roots, {divide_up(recipe.end, kPrimeBatch), kPrimeBatch}, stream, recipe, primes,
         phases);
}

}  // namespace warpsieve::gpu
