#pragma once

#include "formulas/mertens/kernels.hpp"
#include "kernels/block/wide_total.cuh"

namespace warpsieve::mertens {

/// Every lane of a warp must call it.
__device__ inline void add_terms(DeviceTerms* total, const Terms& terms) {
  gpu::warp_add_to(total->sum, terms.sum);
  gpu::warp_add_to(total->weight, terms.weight);
}

}  // namespace warpsieve::mertens
