// A phase whose indices are numbers, and whose workers sieve them.
#pragma once

#include "schedule/phase.hpp"
#include "sieve/chunks.hpp"

namespace warpsieve {

/// What one CPU thread needs for each number, beside sieving, to walk through or print its primes.
inline constexpr double kNanosecondsToVisit = 0.15;
inline constexpr double kNanosecondsToPrint = 0.1;

/// The result of a phase that has only output. It is stored as a zero.
struct NoResult {
  u64 zero = 0;

  NoResult& operator+=(const NoResult& /*other*/) { return *this; }
  void serialize(auto& archive) { archive(zero); }
};

/// For what starts in one unit and ends in the next, such as a gap: a unit also sieves `width`
/// numbers past its end, but none past `limit`.
struct Margin {
  u64 width = 0;
  u64 limit = kMaxU64;

  Range added_to(Range range) const {
    return {range.start, Range{range.stop, limit}.first(width + 1).stop};
  }
};

struct SieveJob {
  std::string id;
  Range range;
  Need need = Need::kBits;
  PhaseOutput output;
  Margin margin;
};

/// A work unit with a sieve that is prepared for it.
struct SieveUnit {
  const Engine& engine;
  PreparedSieve& sieve;
  Range own;
  Stretch stretch;  // with the margin
  const files::ByteSink& output;
};

PhaseSpec sieve_spec(const SieveJob& job);

/// The width of the chunks in which a sieve takes the upper half of a range.
double usual_chunk_width(const PreparedSieve& sieve, Range range);

/// A worker that calls its own copy of `work` with each SieveUnit.
template <class Work>
auto sieve_worker(const Engine& engine, Range indices, Need need, Margin margin, Work work) {
  const std::shared_ptr<PreparedSieve> sieve =
      engine.source->prepare(margin.added_to(indices), need);
  return Worker<std::invoke_result_t<Work&, const SieveUnit&>>{
      [=, &engine](const WorkUnit& unit) mutable {
        return work(SieveUnit{engine,
                              *sieve,
                              unit.indices,
                              {margin.added_to(unit.indices), unit.progress},
                              unit.output});
      },
      usual_chunk_width(*sieve, indices)};
}

template <class Total, class Work, class Merge>
auto sieve_phase(const SieveJob& job, Work work, Merge merge) {
  return Phase<Total, std::invoke_result_t<Work&, const SieveUnit&>>{
      sieve_spec(job),
      [need = job.need, margin = job.margin, work](const Engine& engine, Range indices) {
        return sieve_worker(engine, indices, need, margin, work);
      },
      merge};
}

/// For results that only add up.
template <class Work>
auto sieve_phase(const SieveJob& job, Work work) {
  using Total = std::invoke_result_t<Work&, const SieveUnit&>;
  return sieve_phase<Total>(job, work, [](Total& sum, const Total& more) { sum += more; });
}

}  // namespace warpsieve
