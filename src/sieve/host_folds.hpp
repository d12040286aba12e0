// Folds and selectors on the host's threads.
#pragma once

#include "math/folds/fold_result.hpp"
#include "math/folds/folds.hpp"

namespace warpsieve {

/// Both leave out 2, 3 and 5, which have no bits. They work on the calling thread.
u64 count_bits(const PrimeBits& bits);
u64* write_primes(const PrimeBits& bits, u64* out);  // returns their end

FoldResult fold_on_host(const PrimeBits& bits, const Fold& fold, u32 threads);

void select_on_host(const PrimeBits& bits, const Selector& selector, u32 threads,
                    const SelectionSink& sink);

}  // namespace warpsieve
