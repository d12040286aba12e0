// What Thrust and CUB offer for the stages' jobs. No other file includes them.
#pragma once

#include "math/integers.hpp"
#include "warpsieve/stages.hpp"

namespace warpsieve::bench {

void thrust_sort(DeviceSpan<u32> keys);
void thrust_sort(DeviceSpan<u64> keys);
void thrust_lower_bound(DeviceSpan<const u64> keys, DeviceSpan<const u64> queries, u32* bounds);

/// Copies the keys to `room`, sorts them there, and searches. Its temporary memory is reused.
void thrust_sort_and_search(DeviceSpan<const u64> keys, DeviceSpan<const u64> queries, u8* found,
                            u64* room);

/// Sorts runs of `rows` keys. With no scratch, returns how much it needs.
u64 cub_segmented_sort(const u32* keys, u32* sorted, const u32* offsets, u32 rows, u32 columns,
                       Scratch scratch);

}  // namespace warpsieve::bench
