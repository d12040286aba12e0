#include "questions/goldbach/goldbach.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "matches/sieve_phase.hpp"
#include "math/primality/is_prime.hpp"
#include "math/seed_primes.hpp"
#include "questions/goldbach/least_primes.hpp"
#include "questions/goldbach/searcher.hpp"
#include "sieve/wrong_result.hpp"

namespace warpsieve {
namespace {

using namespace goldbach;

constexpr u64 kFirstEven = 4;

u64 evens_in(Range range) { return range.stop / 2 - (range.start - 1) / 2; }

struct Histogram {
  std::vector<LeastPrimeClass> classes;

  void add(const LeastPrimeClass& more) {
    const auto place = std::ranges::lower_bound(classes, more.prime, {}, &LeastPrimeClass::prime);
    if (place == classes.end() || place->prime != more.prime) {
      classes.insert(place, more);
      return;
    }
    place->count += more.count;
    place->first_number = std::min(place->first_number, more.first_number);
  }

  Histogram& operator+=(const Histogram& later) {
    for (const LeastPrimeClass& more : later.classes) add(more);
    return *this;
  }

  void serialize(auto& archive) { archive(classes); }
};

// Settles the hard cases too. After quick rounds, the primes of those are left out.
Histogram histogram_of(Range piece, const Findings& findings) {
  if (findings.evens != evens_in(piece) || findings.hard_count > Findings::kMostHardCases) {
    throw WrongResult(fmt::format("the engine lost even numbers or primes from {} to {}",
                                  piece.start, piece.stop));
  }
  const u64 origin = PrimeBits{piece}.origin();
  Histogram histogram;
  for (u32 index = 0; index < kTriedPrimes; ++index) {
    if (const u64 count = findings.counts[index]; count != 0)
      histogram.add({kTrials.primes[index], count, origin + ~findings.first_complements[index]});
  }
  for (const u64 offset : std::span(findings.hard_cases).first(findings.hard_count))
    histogram.add({least_goldbach_prime(origin + offset), 1, origin + offset});
  return histogram;
}

// `work` takes a unit, and a function that searches it for a sink.
template <class Part, class Work>
Part run_search(const Scheduler& scheduler, const SieveJob& job, double nanoseconds, Work work) {
  scheduler.engine().coverage.require(job.range);
  scheduler.name_job(job.id, job.range);
  if (job.range.stop < kFirstEven) return {};
  PhaseSpec spec = sieve_spec(job);
  spec.indices.start = std::max(spec.indices.start, kFirstEven);
  spec.cost.cpu_seconds = [=, sieving = spec.cost.cpu_seconds](Range range, const Engine& cpu) {
    return sieving(range, cpu) + 1e-9 * nanoseconds * range.width() / cpu.threads;
  };

  const auto start = [&](const Engine& engine, Range indices) {
    const Searcher searcher = (engine.gpu ? start_on_gpu : start_on_host)(engine, indices);
    const auto run = [searcher, work](const WorkUnit& unit) {
      return work(unit, std::bind_front(searcher.run, Stretch{unit.indices, unit.progress}));
    };
    return Worker<Part>{run, usual_chunk_width(*searcher.sieve, indices)};
  };
  return scheduler.run(Phase<Part>{spec, start});
}

}  // namespace

// A unit's output is its own records, of which those that beat all earlier units are the range's.
void list_goldbach_records(const Scheduler& scheduler, Range range, const PairSink& record) {
  u64 greatest = 0;
  const auto keep_records = [&](u64 number, u64 prime) {
    if (prime > greatest) record(number, greatest = prime);
  };
  const auto work = [](const WorkUnit& unit, const auto& search) {
    u64 own_record = 0;
    const auto take = [&](Range piece, const Findings& findings) {
      std::vector<LeastPrimeClass> classes = histogram_of(piece, findings).classes;
      std::ranges::sort(classes, {}, &LeastPrimeClass::first_number);
      for (const LeastPrimeClass& row : classes) {
        if (row.prime > own_record)
          unit.output(files::bytes_of(std::array{row.first_number, own_record = row.prime}));
      }
    };
    search(FindingsSink{[&] { return own_record; }, take});
    return NoResult{};
  };
  const SieveJob job{"goldbach", range, Need::kBits, {reading_pairs(keep_records), 0, true}};
  run_search<NoResult>(scheduler, job, kNanosecondsForGoldbachRecords, work);
}

std::vector<LeastPrimeClass> goldbach_histogram(const Scheduler& scheduler, Range range) {
  const auto work = [](const WorkUnit& unit, const auto& search) {
    Histogram part;
    search(FindingsSink{
        [] { return std::nullopt; },
        [&](Range piece, const Findings& findings) { part += histogram_of(piece, findings); }});
    u64 counted = 0;
    for (const LeastPrimeClass& row : part.classes) counted += row.count;
    if (counted != evens_in(unit.indices)) {
      throw WrongResult(
          fmt::format("the least primes from {} to {} do not add up to its even numbers",
                      unit.indices.start, unit.indices.stop));
    }
    return part;
  };
  return run_search<Histogram>(scheduler, {"goldbach --histogram", range},
                               kNanosecondsForGoldbachHistogram, work)
      .classes;
}

u64 least_goldbach_prime(u64 even) {
  for (const u64 prime : seed_primes()) {
    if (prime <= even / 2 && is_prime_by_trial_and_test(even - prime)) return prime;
  }
  for (u64 odd = kFirstPrimeBeyondSeeds; odd <= even / 2; odd += 2) {
    if (is_prime_by_trial_and_test(odd) && is_prime_by_trial_and_test(even - odd)) return odd;
  }
  throw DataError(fmt::format("{} is not the sum of two primes", even));
}

}  // namespace warpsieve
