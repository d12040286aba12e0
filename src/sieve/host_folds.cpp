#include "sieve/host_folds.hpp"

#include <memory>
#include <numeric>

#include "platform/popcount_clones.hpp"
#include "platform/threads.hpp"
#include "sieve/cpu/vector_path.hpp"

namespace warpsieve {
namespace {

// Fewer words than this are not worth a thread. Their numbers also fit its L2 cache.
constexpr u32 kSliceWords = 4096;

struct Slice {
  u32 begin;
  u32 end;
};

struct HostCounters {
  u32* counters;
  u32* firsts;

  void add(u32 index, u32 amount) const { counters[index] += amount; }
  void note_first(u32 index, u32 bit) const { firsts[index] = std::max(firsts[index], ~bit); }
};

template <class Kind>
WARPSIEVE_POPCOUNT_CLONES void fold_slice(PrimeBits bits, Slice slice, Kind fold,
                                          FoldResult& result) {
  HostCounters counters{result.counters.data(), result.first_bit_complements.data()};
  Summary summary;
  for (u32 word = slice.begin; word < slice.end; ++word) {
    summary.total += fold.add(bits, word, counters);
    summary.primes += count_ones(bits.words[word]);
  }
  // The first and last prime are found separately, which keeps two branches out of that loop.
  while (slice.begin < slice.end && bits.words[slice.begin] == 0) ++slice.begin;
  while (slice.begin < slice.end && bits.words[slice.end - 1] == 0) --slice.end;
  if (slice.begin < slice.end) {
    for (const u32 word : {slice.begin, slice.end - 1}) summary.note_ends(word, bits.words[word]);
  }
  result.summary = summary;
}

void merge(const FoldResult& from, FoldResult& into) {
  Summary& summary = into.summary;
  summary.primes += from.summary.primes;
  summary.total += from.summary.total;
  summary.first_bit_complement =
      std::max(summary.first_bit_complement, from.summary.first_bit_complement);
  summary.last_bit = std::max(summary.last_bit, from.summary.last_bit);
  for (std::size_t i = 0; i < from.counters.size(); ++i) into.counters[i] += from.counters[i];
  for (std::size_t i = 0; i < from.first_bit_complements.size(); ++i) {
    into.first_bit_complements[i] =
        std::max(into.first_bit_complements[i], from.first_bit_complements[i]);
  }
}

template <class Kind>
FoldResult fold_with(const PrimeBits& bits, const Kind& fold, u32 threads) {
  const u32 counters = fold.counters(bits.range);
  // Each slice has its own counters, so it must be long enough to repay them.
  const u32 slices = std::clamp(bits.size() / std::max(kSliceWords, counters / 8), 1U, threads);
  const u32 share = divide_up(bits.size(), slices);
  std::vector<FoldResult> results(slices, {bits.range,
                                           {},
                                           std::vector<u32>(counters),
                                           std::vector<u32>(Kind::kNotesFirsts ? counters : 0)});
  parallel_for(slices, threads, [&](u32 slice) {
    fold_slice(bits, {slice * share, std::min(bits.size(), (slice + 1) * share)}, fold,
               results[slice]);
  });
  for (u32 slice = 1; slice < slices; ++slice) merge(results[slice], results.front());
  return std::move(results.front());
}

template <class Kind>
WARPSIEVE_POPCOUNT_CLONES u32 count_slice(PrimeBits bits, Slice slice, Kind selector) {
  u32 count = 0;
  for (u32 word = slice.begin; word < slice.end; ++word)
    count += numbers_selected<Kind>(selector.mask(bits, word));
  return count;
}

template <class Kind>
u64* write_slice(PrimeBits bits, Slice slice, Kind selector, u64* out) {
  if constexpr (std::is_same_v<Kind, TupletSelector>) {
    if (selector.k < 2)
      return write_primes(words_of(bits, slice.begin, slice.end - slice.begin), out);
  }
  for (u32 word = slice.begin; word < slice.end; ++word) {
    out = write_selected<Kind>(bits, word, selector.mask(bits, word), out);
  }
  return out;
}

template <class Kind>
void select_with(const PrimeBits& bits, const Kind& selector, u32 threads, const NumberSink& sink) {
  const u32 slices = divide_up(bits.size(), kSliceWords);
  const auto slice_at = [&](u32 index) {
    return Slice{index * kSliceWords, std::min(bits.size(), (index + 1) * kSliceWords)};
  };
  std::vector<u64> starts(slices + 1);
  parallel_for(slices, threads, [&](u32 slice) {
    starts[slice + 1] = count_slice(bits, slice_at(slice), selector);
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  thread_local std::vector<u64> spare;  // fresh pages for every piece would cost more than the work
  std::vector<u64> numbers = std::move(spare);
  for (u32 first = 0; first < slices; first += threads) {
    const u32 end = std::min(first + threads, slices);
    const u64 count = starts[end] - starts[first];
    if (count == 0) continue;
    if (numbers.size() < count) numbers.resize(count);
    parallel_for(end - first, threads, [&](u32 task) {
      const u32 slice = first + task;
      write_slice(bits, slice_at(slice), selector,
                  numbers.data() + (starts[slice] - starts[first]));
    });
    sink({numbers.data(), count});
  }
  spare = std::move(numbers);
}

const cpu::VectorPath& best_path() {
  static const cpu::VectorPath path = cpu::available_paths().front();
  return path;
}

}  // namespace

u64 count_bits(const PrimeBits& bits) { return best_path().count_bits({bits.words, bits.size()}); }

// The vector loop writes past its last prime, where another thread's may belong.
u64* write_primes(const PrimeBits& bits, u64* out) {
  constexpr u32 kBatchWords = 64;  // whose primes stay in the L1 cache
  std::array<u64, 64 * kBatchWords + cpu::VectorPath::kSparePrimes> batch;
  for (u32 word = 0; word < bits.size(); word += kBatchWords) {
    u64* const end = best_path().write_primes(words_of(bits, word, kBatchWords), batch.data());
    out = std::copy(batch.data(), end, out);
  }
  return out;
}

FoldResult fold_on_host(const PrimeBits& bits, const Fold& fold, u32 threads) {
  return std::visit([&](const auto& kind) { return fold_with(bits, kind, threads); }, fold);
}

void select_on_host(const PrimeBits& bits, const Selector& selector, u32 threads,
                    const SelectionSink& sink) {
  sink.pieces(sink.needs_ends ? fold_with(bits, FindEnds{}, threads) : FoldResult{bits.range});
  std::visit([&](const auto& kind) { select_with(bits, kind, threads, sink.numbers); }, selector);
}

}  // namespace warpsieve
