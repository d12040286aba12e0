// The folds over primes in order. Any fold can run its add() here, and some have quicker kernels.
#include "kernels/bits/fold.hpp"

#include "kernels/bits/gap_counts.hpp"
#include "kernels/bits/step_counts.hpp"
#include "kernels/bits/word_tally.cuh"
#include "kernels/block/counters.cuh"

namespace warpsieve::gpu {
namespace {

struct Counters {
  u32* counters;

  __device__ void add(u32 index, u32 amount) const { atomicAdd(counters + index, amount); }
};

template <class Kind>
__global__ void __launch_bounds__(kMaxThreadsPerBlock)
    fold_words(PrimeBits bits, Kind fold, DeviceFoldResult result) {
  static_assert(!Kind::kNotesFirsts, "that needs a kernel of its own");
  const BlockCounters own(result.counters, fold.counters(bits.range));
  Counters counters{own.data()};
  WordTally tally;
  u64 total = 0;
  for (auto word = static_cast<u32>(thread_index_in_grid()); word < bits.size();
       word += threads_in_grid()) {
    tally.add(word, bits.words[word]);
    total += fold.add(bits, word, counters);
  }
  tally.add_to(result.summary, bits);
  warp_add_to(&result.summary->total, total);
  own.finish();
}

}  // namespace

void fold_bits(const PrimeBits& bits, const Fold& fold, const DeviceFoldResult& result,
               const DeviceLimits& limits, StreamHandle stream) {
  const auto launch_kind = [&]<class Kind>(const Kind& kind) {
    if constexpr (std::is_same_v<Kind, CountSteps> || std::is_same_v<Kind, CountStepResidues>) {
      count_by_step(bits, kind, result.counters, limits, stream);
    } else if constexpr (std::is_same_v<Kind, CountGaps>) {
      count_gaps(bits, result, limits, stream);
    } else {
      launch(fold_words<Kind>,
             BlockCounters::grid_for(bits.size(), kind.counters(bits.range), limits), stream, bits,
             kind, result);
    }
  };
  std::visit(launch_kind, fold);
}

}  // namespace warpsieve::gpu
