#include "formulas/gourdon/cpu/class_sieve.hpp"
#include "formulas/gourdon/cpu/host_lists.hpp"
#include "formulas/gourdon/cpu/loops.hpp"
#include "formulas/gourdon/cpu/tasks.hpp"
#include "platform/threads.hpp"

namespace warpsieve::gourdon {
namespace {

class EasyTerm {
 public:
  EasyTerm(const TermWork& work, const cpu::Settings& settings, u32 threads)
      : plan_(work.plan),
        tuning_(work.tuning),
        loops_(loops_for(settings.path.instructions)),
        lists_(plan_, {}, threads),
        primes_(lists_.tables().primes),
        sieve_(2, plan_.easy_indices.stop + 1, settings, threads),
        easy_primes_(std::max(primes_.rank(plan_.cube_root), kTinyPrimes)) {
    constexpr u64 kPiece = 4096;
    parallel_for(divide_up(easy_primes_.size(), kPiece), threads, [&](u64 piece) {
      const u64 end = std::min((piece + 1) * kPiece, easy_primes_.size());
      for (u64 i = std::max<u64>(piece * kPiece, kTinyPrimes); i < end; ++i)
        easy_primes_[i] = easy_leaves_of(i, plan_.parameters, primes_).prime;
    });
  }

  LeafSum sum(u64 low, u64 high, cpu::Segment& segment) const {
    const Parameters& parameters = plan_.parameters;
    LeafSum total{0, {0}, {0}};
    const u32 end = primes_.rank(std::min(high, parameters.y));
    for (u32 i = std::max(primes_.rank(std::min(low, parameters.y)), kTinyPrimes); i < end; ++i)
      total.sum += constant_of(i, parameters, primes_, easy_primes_.size());

    for (Interval interval(parameters.x, low, low); interval.high < high;) {
      interval =
          interval.next(parameters.x, std::min(high, interval.high + tuning_.cpu_easy_width));
      const Range wanted = plan_.easy_primes_within(interval);
      const SegmentSum own =
          loops_.sum_easy_leaves({interval,
                                  sieve_.sieve(segment, 1, interval.low, interval.high),
                                  {easy_primes_.begin() + primes_.rank(wanted.start),
                                   easy_primes_.begin() + primes_.rank(wanted.stop)},
                                  primes_,
                                  parameters.y,
                                  tuning_.most_narrow_divisor});
      total.sum += own.sum + u128{own.weight} * total.counts[0];
      total.counts[0] += own.count;
      total.weights[0] += static_cast<i64>(own.weight);
    }
    return total;
  }

 private:
  const Plan& plan_;
  const Tuning& tuning_;
  LeafLoops loops_;
  HostLists lists_;
  NumberList primes_;
  ClassSieve sieve_;
  std::vector<EasyPrime> easy_primes_;
};

}  // namespace

Worker<LeafSum> start_easy_on_cpu(const TermWork& work, const Engine& engine) {
  cpu::Settings settings = *engine.cpu;
  settings.tuning.segment_bytes = kWidestInterval / 16;
  const u32 threads = useful_threads(work, engine);
  const auto term = std::make_shared<const EasyTerm>(work, settings, threads);
  return task_worker(work, threads, [term, settings]() -> Task {
    return [term, segment = std::make_shared<cpu::Segment>(settings.path, settings.tuning)](
               u64 low, u64 high) { return term->sum(low, high, *segment); };
  });
}

}  // namespace warpsieve::gourdon
