#include "sieve/engine.hpp"

#include <algorithm>
#include <stdexcept>

#include "math/primality.hpp"
#include "sieve/host_folds.hpp"
#include "warpsieve/stages.hpp"

namespace warpsieve {

Pending<void> Engine::fold(Range chunk, const Fold& fold, FoldSink sink) {
  return bits(chunk, [this, fold, sink = std::move(sink)](const PrimeBits& piece) {
    sink(fold_on_host(piece, fold, threads_));
  });
}

Pending<void> Engine::select(Range chunk, const Selector& selector, SelectionSink sink) {
  return bits(chunk, [this, selector, sink = std::move(sink)](const PrimeBits& piece) {
    select_on_host(piece, selector, threads_, sink);
  });
}

Pending<u64> Engine::count_constellations(Range /*chunk*/, std::span<const u32> /*offsets*/) {
  throw std::logic_error("this engine finds constellations only with a fold");
}

void Engine::test(std::span<const u64> numbers, std::span<u8> answers) {
#pragma omp parallel for schedule(dynamic, 1024) num_threads(threads_) if (numbers.size() > 4096)
  for (std::size_t i = 0; i < numbers.size(); ++i)
    answers[i] = is_prime_by_trial_and_test(numbers[i]) ? 1 : 0;
}

void Engine::match(std::span<const u64> primes, std::span<u64> entries, std::span<u32> listed) {
  std::vector<u32> places(entries.size());
  lower_bounds(primes, KeyOrder::kSorted, entries, places);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (places[i] < primes.size() && primes[places[i]] == entries[i]) {
      entries[i] = kMaxU64;
    } else {
      places[i] = kMaxU32;
    }
  }
  static_cast<void>(
      scatter_bits(places, listed, primes.size()));  // it drops the places past the end
}

void Engine::factor(Range /*job*/, const TextSink& /*sink*/, const ProgressCallback& /*done*/) {
  throw std::logic_error("this engine leaves factoring to the host");
}

}  // namespace warpsieve
