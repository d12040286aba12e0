// A warp keeps a queue of waiting matches for each test, and runs a test once it has a match for
// every lane. So however few pass a cheap test, a dear one behind it has whole warps.
#include "conditions/device_filter.hpp"

#include "conditions/interpreter.hpp"
#include "kernels/block/warp.cuh"
#include "kernels/runtime/launch.cuh"
#include "kernels/scan/scan.hpp"

namespace warpsieve::conditions {
namespace {

using namespace gpu;

constexpr u32 kFilterWarps = 4;
// A later test goes first, so a queue gets more only while it has less than a warp's worth.
constexpr u32 kQueueSize = 2 * kWarpSize;
constexpr u8 kFaulty = 0xfd;

constexpr u32 kMostBlocks = 12;  // for each multiprocessor
constexpr u32 kMostPerTicket = 512;
constexpr u32 kLineIndices = 128 / sizeof(u64);

Grid grid_for_warps(u64 warps, const DeviceLimits& limits) {
  const u32 in_block = std::min(kFilterWarps, limits.threads_per_block / kWarpSize);
  return {divide_up(warps, in_block), in_block * kWarpSize};
}

__device__ u32 lanes_before(u32 lanes) { return __popc(lanes & ((1U << lane_index()) - 1)); }

__device__ u32 low_word_of(i64 value) { return static_cast<u32>(value); }
__device__ u32 low_word_of(const Wide& value) { return static_cast<u32>(value.low); }

// Returns the next test, or a verdict. The latest value stays in registers.
template <bool IsLight, class Value>
__device__ u32 run_test(const Code<Value>& code, u32 number, u64 index, u32& checksum) {
  const Test test = code.tests[number];
  const Value prime = code.prime_at(index);
  std::array<Value, kSlots> slots;
  Result<Value> result;
  u32 latest = 0;
  result.value = prime;
  const auto value_at = [&](u32 operand) {
    if (operand >= kSlots) return code.constant(operand);
    return operand == latest ? result.value : operand == 0 ? prime : slots[operand];
  };
  for (u32 place = test.begin; place < test.end; ++place) {
    const Step step = code.steps[place];
    if (latest != 0 && latest != step.target) slots[latest] = result.value;
    if (result.fault == Fault::kNone && (step.guard == 0 || is_true(value_at(step.guard)))) {
      with_operation<IsLight>(code, step, test.effort, [&](auto operation) {
        const auto [a, b, c] = step.operands;
        result = operation(value_at(a), value_at(b), value_at(c));
      });
    } else {
      result.value = {};
    }
    latest = step.target;
    checksum += low_word_of(result.value);
  }
  if (result.fault != Fault::kNone) return result.fault == Fault::kDeferred ? number + 1 : kFaulty;
  return code.is_met(test, value_at(test.result)) ? test.if_true : test.if_false;
}

// The heavy operations need more registers.
template <class Value, bool IsLight>
[[maybe_unused]] constexpr u32 kBlocksPerMultiprocessor = IsLight                        ? 8
                                                          : sizeof(Value) == sizeof(i64) ? 7
                                                                                         : 5;

template <class Value, bool IsLight>
__global__ void __launch_bounds__(kFilterWarps* kWarpSize, kBlocksPerMultiprocessor<Value, IsLight>)
    run_tests(const __grid_constant__ Code<Value> code, u32 tests, DeviceFilter filter, u32 share) {
  const auto size = static_cast<u32>(filter.list.size);
  u32 unread = 0;
  u32 end = 0;  // of the ticket's matches
  const u32 first_queue = warp_index() * tests * kQueueSize;
  u32* const queues = shared_memory<u32>() + first_queue;
  u32 waiting = 0;  // for the test with this lane's number
  u32 passed = 0;
  u32 checksum = 0;
  for (;;) {
    if (unread >= end && end != size) {
      unread = warp_take_ticket(&filter.outcome->tickets) * share;
      end = min(unread + share, size);
      if (const u32 ahead = unread + kLineIndices * lane_index(); ahead < end)
        prefetch_to_l2(filter.list.data + ahead);
    }
    u32 number = 0;
    u32 place = unread + lane_index();
    bool has_match = place < end;
    const u32 full = __ballot_sync(kAllLanes, waiting >= kWarpSize);
    if (full != 0 || unread >= end) {
      const u32 wanted = __ballot_sync(kAllLanes, waiting != 0);
      if (wanted == 0) break;
      number = full != 0 ? highest_bit(full) : lowest_bit(wanted);
      const u32 held = from_lane(waiting, number);
      const u32 left = held - min(held, kWarpSize);
      if (lane_index() == number) waiting = left;
      place = queues[number * kQueueSize + left + lane_index()];
      has_match = lane_index() < held;
    } else {
      unread += kWarpSize;
    }

    const u32 next = has_match ? run_test<IsLight>(code, number, filter.list.data[place], checksum)
                               : Test::kReject;
    if (next == kFaulty) atomicMax(&filter.outcome->fault_complement, ~place);
    if (next == Test::kAccept && filter.verdicts != nullptr) filter.verdicts[place] = 1;
    passed += next == Test::kAccept ? 1 : 0;
    for (u32 moving = __ballot_sync(kAllLanes, next < kMostTests); moving != 0;) {
      const u32 target = from_lane(next, lowest_bit(moving));
      const u32 lanes = __ballot_sync(kAllLanes, next == target);
      const u32 held = from_lane(waiting, target);
      if (next == target) queues[target * kQueueSize + held + lanes_before(lanes)] = place;
      if (lane_index() == target) waiting += __popc(lanes);
      moving &= ~lanes;
    }
    __syncwarp();
  }
  passed = warp_sum(passed);
  checksum = warp_sum(checksum);
  if (lane_index() != 0) return;
  atomicAdd(&filter.outcome->passed, passed);
  atomicAdd(&filter.outcome->checksum, checksum);
}

// A warp takes a slice. The first pass counts, and the second writes.
template <bool Writes>
__global__ void gather_passers(DeviceFilter filter, u32 slice_size, u32* starts, u64* passers) {
  const u32 slice = warp_index_in_grid();
  if (slice * slice_size >= static_cast<u32>(filter.list.size)) return;
  if (Writes && starts[slice] == starts[slice + 1]) return;
  const u32 end = min((slice + 1) * slice_size, static_cast<u32>(filter.list.size));
  u32 passed = Writes ? starts[slice] : 0;
#pragma unroll 4
  for (u32 first = slice * slice_size; first < end; first += kWarpSize) {
    const u32 place = first + lane_index();
    const bool passes = place < end && filter.verdicts[place] != 0;
    const u32 lanes = __ballot_sync(kAllLanes, passes);
    if (Writes && passes) passers[passed + lanes_before(lanes)] = filter.list.data[place];
    passed += __popc(lanes);
  }
  if (!Writes && lane_index() == 0) starts[slice] = passed;
}

}  // namespace

template <class Value, bool IsLight>
void queue_tests(const DeviceFilter& filter, const Code<Value>& code, u32 tests) {
  const u64 warps = std::min<u64>(divide_up(filter.list.size, kWarpSize),
                                  u64{kMostBlocks} * kFilterWarps * filter.limits.multiprocessors);
  // Each warp takes several tickets, so that all end together.
  const u64 share =
      std::min<u64>(round_up(filter.list.size / warps / 16 + 1, kWarpSize), kMostPerTicket);
  Grid grid = grid_for_warps(warps, filter.limits);
  grid.shared_bytes = u64{kFilterWarps} * tests * kQueueSize * sizeof(u32);
  launch(run_tests<Value, IsLight>, grid, filter.stream, code, tests, filter,
         static_cast<u32>(share));
}

template void queue_tests<i64, true>(const DeviceFilter&, const Code<i64>&, u32);
template void queue_tests<i64, false>(const DeviceFilter&, const Code<i64>&, u32);
template void queue_tests<Wide, false>(const DeviceFilter&, const Code<Wide>&, u32);

void queue_passers(const DeviceFilter& filter, u32* scratch, u64* passers) {
  const auto slice_size = static_cast<u32>(
      round_up(divide_up(filter.list.size, DeviceFilter::kMostSlices), 8 * kWarpSize));
  const auto slices = static_cast<u32>(divide_up(filter.list.size, slice_size));
  const Grid grid = grid_for_warps(slices, filter.limits);
  launch(gather_passers<false>, grid, filter.stream, filter, slice_size, scratch, passers);
  scan_counts(scratch, slices, filter.limits, filter.stream);
  launch(gather_passers<true>, grid, filter.stream, filter, slice_size, scratch, passers);
}

}  // namespace warpsieve::conditions
