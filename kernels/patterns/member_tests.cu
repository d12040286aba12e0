// Tests one member at each index that has survived so far.
#include "kernels/patterns/append.cuh"
#include "kernels/patterns/rings.cuh"
#include "kernels/runtime/launch.cuh"

namespace warpsieve::gpu {
namespace {

template <MemberTest Test, class Ring>
__device__ bool passes(typename Ring::Word number) {
  if constexpr (Test == MemberTest::kStrong) return pass_strong_test<Ring>(number)[0];
  return passes_final_test<Ring>(number);
}

template <MemberTest Test, class Ring>
__global__ void test_member(patterns::Member member, IndexList from, IndexList to) {
  const u64 size = std::min(*from.size, from.capacity);
  for (u64 first = u64{warp_index_in_grid()} * kWarpSize; first < size;
       first += threads_in_grid()) {
    const bool has_index = first + lane_index() < size;
    const u64 index = has_index ? from.indices[first + lane_index()] : 0;
    const bool is_kept = has_index && passes<Test, Ring>(member.at(index));
    const u64 place = warp_reserve(to, is_kept ? 1 : 0);
    if (is_kept) to.indices[place] = index;
  }
}

}  // namespace

void keep_passers(MemberTest test, patterns::Member member, u128 greatest, IndexList from,
                  IndexList to, const DeviceLimits& limits, StreamHandle stream) {
  // The size is known only on the device, so the grid just fills it.
  const Grid grid =
      grid_for_items(u64{2} * limits.multiprocessors * limits.threads_per_block, limits);
  with_ring(greatest, [&]<class Ring>() {
    launch(test == MemberTest::kStrong ? test_member<MemberTest::kStrong, Ring>
                                       : test_member<MemberTest::kFinal, Ring>,
           grid, stream, member, from, to);
  });
}

}  // namespace warpsieve::gpu
