#include <mutex>

#include "platform/popcount_clones.hpp"
#include "platform/threads.hpp"
#include "questions/tally/cells.hpp"
#include "questions/tally/step_sums.hpp"

namespace warpsieve::sums {
namespace {

constexpr ByteMoments kByteMoments;
constexpr u32 kSliceWords = 4 * kTileWords;

template <Summand Of>
WARPSIEVE_POPCOUNT_CLONES WideSum sum_part(const TilePart& part) {
  WideSum sum;
  for (u32 word = part.begin; word < part.end; word += kMostRunWords) {
    part.add_run<Of>(word, std::min(word + kMostRunWords, part.end), 1, kByteMoments, kLogarithms,
                     sum);
  }
  return sum;
}

template <Summand Of>
std::vector<WideSum> sum_steps(const PrimeBits& bits, u64 step, u32 threads) {
  std::vector<WideSum> steps(step_of(bits.range.stop, bits.range, step) + 1);
  std::mutex adding;
  parallel_for(divide_up(bits.size(), kSliceWords), threads, [&](u64 slice) {
    for (std::optional rest = words_of(bits, slice * kSliceWords, kSliceWords).range; rest;) {
      const Range part = first_part(*rest, step);
      const WideSum sum = sum_part<Of>({bits, part});
      const std::lock_guard lock(adding);
      steps[step_of(part.start, bits.range, step)] += sum;
      rest = rest->after(part);
    }
  });
  return steps;
}

}  // namespace

StepSums start_on_host(const Engine& engine, Range range, Summand summand, u64 step) {
  const std::shared_ptr sieve = engine.source->prepare(range, Need::kBits);
  const auto sum = with_summand(summand, []<Summand Of>() { return &sum_steps<Of>; });
  const auto run = [=, threads = engine.threads](const Stretch& stretch, const StepSink& sink) {
    read_bits(*sieve, stretch, [&](const PrimeBits& bits) {
      for (std::optional<Range> rest = bits.range; rest;) {
        const Range piece = cut_at_word(within_most_steps(*rest, step), *rest);
        sink(piece, sum(bits.within(piece), step, threads));
        rest = rest->after(piece);
      }
    });
  };
  return {sieve, run};
}

}  // namespace warpsieve::sums
