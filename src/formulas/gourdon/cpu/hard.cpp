#include "formulas/gourdon/cpu/counted_segment.hpp"
#include "formulas/gourdon/cpu/host_lists.hpp"
#include "formulas/gourdon/cpu/loops.hpp"
#include "formulas/gourdon/cpu/tasks.hpp"
#include "formulas/gourdon/list_sizes.hpp"
#include "formulas/gourdon/math/ordinary_leaves.hpp"
#include "platform/popcount_clones.hpp"
#include "sieve/cpu/cpu_engine.hpp"
#include "sieve/memory_cap.hpp"

namespace warpsieve::gourdon {
namespace {

// More lists would save a few percent of the time, and take a third more memory.
constexpr u32 kUsualLists = 2;

WARPSIEVE_POPCOUNT_CLONES i128 sum_ordinary(const Parameters& parameters, const Tables& tables,
                                            const CoprimeTable& coprimes, u64 low, u64 high) {
  constexpr u64 kPiece = 1U << 31;
  i128 sum = 0;
  for (; low < std::min(high, parameters.z); low += kPiece)
    sum +=
        sum_ordinary_leaves(parameters, tables, coprimes, low, std::min(high, low + kPiece), 0, 1);
  return sum;
}

class HardTerm {
 public:
  HardTerm(const TermWork& work, const ListFloors& floors, const cpu::Settings& settings,
           u32 threads)
      : loops_(loops_for(settings.path.instructions)),
        lists_(work.plan, floors, threads),
        primes_(work.plan.hard_primes(floors)),
        patterns_(loops_.pattern_limit),
        input_{work.plan,
               lists_.tables(),
               primes_,
               patterns_,
               std::min(work.tuning.hard_width, kCpuSegmentBytes * kByteWidth),
               work.tuning.most_narrow_divisor} {}

  LeafSum sum(u64 low, u64 high) const {
    LeafSum total = loops_.sum_hard_leaves(input_, low, high);
    total.sum +=
        sum_ordinary(input_.plan.parameters, input_.lists, {coprime_ranks_.data()}, low, high);
    return total;
  }

 private:
  LeafLoops loops_;
  HostLists lists_;
  std::vector<HardPrime> primes_;
  PrimePatterns patterns_;
  std::vector<RankWord> coprime_ranks_ = make_coprime_ranks();
  HardInput input_;
};

}  // namespace

Worker<LeafSum> start_hard_on_cpu(const TermWork& work, const Engine& engine) {
  const auto bytes = [&](u32 lists) {
    return cpu_bytes(work.plan.parameters, lists, engine.threads);
  };
  require_within_cap(bytes(1), engine.memory_cap);
  const u32 lists = work.tuning.composite_lists.value_or(
      bytes(kUsualLists) <= engine.memory_cap.value_or(kMaxU64) ? kUsualLists : 1);
  const u32 threads = useful_threads(work, engine);
  const auto term =
      std::make_shared<const HardTerm>(work, choose_floors(work.plan, lists), *engine.cpu, threads);
  return task_worker(work, threads, [term]() -> Task {
    return [term](u64 low, u64 high) { return term->sum(low, high); };
  });
}

}  // namespace warpsieve::gourdon
