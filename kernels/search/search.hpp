// The sorted search within given limits, for arguments that have been checked.
#pragma once

#include "kernels/runtime/device.hpp"
#include "kernels/runtime/stream.hpp"
#include "warpsieve/stages.hpp"

namespace warpsieve::gpu {

struct Search {
  DeviceSpan<const u64> keys;
  KeyOrder order;
  DeviceSpan<const u64> queries;
};

/// What a search learns of one query. Work for a part that its answer does not use is compiled out.
struct Finding {
  u32 keys_below;
  bool found;
};

struct WriteBound {
  u32* bounds;
  constexpr void operator()(u64 query, Finding finding) const {
    bounds[query] = finding.keys_below;
  }
};

struct WriteFound {
  u8* found;
  constexpr void operator()(u64 query, Finding finding) const {
    found[query] = finding.found ? 1 : 0;
  }
};

struct ReplaceFound {
  u64* queries;
  constexpr void operator()(u64 query, Finding finding) const {
    if (finding.found) queries[query] = kMaxU64;
  }
};

/// ReplaceFound, and where each query is among the keys. One that is not gets a place past any end.
struct ReplaceAndPlace {
  u64* queries;
  u32* places;
  constexpr void operator()(u64 query, Finding finding) const {
    ReplaceFound{queries}(query, finding);
    places[query] = finding.found ? finding.keys_below : kMaxU32;
  }
};

u64 search_scratch_bytes(u64 key_count, KeyOrder order, u64 query_count,
                         const DeviceLimits& limits);

/// `Answer` is one of the four above.
template <class Answer>
void search(const Search& job, Answer answer, void* scratch, const DeviceLimits& limits,
            StreamHandle stream);

}  // namespace warpsieve::gpu
