// Folds and selectors on the host's threads.
#pragma once

#include "math/folds/fold_result.hpp"
#include "math/folds/folds.hpp"

namespace warpsieve {

FoldResult fold_on_host(const PrimeBits& bits, const Fold& fold, u32 threads);

void select_on_host(const PrimeBits& bits, const Selector& selector, u32 threads,
                    const SelectionSink& sink);

}  // namespace warpsieve
