#include "sieve/prime_source.hpp"

#include "sieve/host_folds.hpp"

namespace warpsieve {

Pending<void> HostSieve::fold(Range chunk, const Fold& fold, FoldSink sink) {
  return bits(chunk, [this, fold, sink = std::move(sink)](const PrimeBits& piece) {
    sink(fold_on_host(piece, fold, threads_));
  });
}

Pending<void> HostSieve::select(Range chunk, const Selector& selector, SelectionSink sink) {
  return bits(chunk, [this, selector, sink = std::move(sink)](const PrimeBits& piece) {
    select_on_host(piece, selector, threads_, sink);
  });
}

}  // namespace warpsieve
