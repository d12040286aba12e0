// Folds and picks on the host's threads.
#pragma once

#include "folds/folds.hpp"
#include "folds/tally.hpp"

namespace warpsieve {

Tally fold_on_host(const PrimeBits& bits, const Fold& fold, u32 threads);

void pick_on_host(const PrimeBits& bits, const Pick& pick, u32 threads, const PickSink& sink);

}  // namespace warpsieve
