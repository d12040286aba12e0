#include "verify/checks.hpp"

#include <fmt/format.h>

#include <random>

#include "matches/sieve_phase.hpp"
#include "verify/compare_answers.hpp"
#include "verify/known_values.hpp"
#include "verify/match_checks.hpp"
#include "verify/oracles.hpp"

namespace warpsieve::verify {
namespace {

// All answers are checked for each stretch of this width, so the checks are the same however a job
// is shared. It is short enough to save often, unless the sieving primes would then take the time.
u64 answers_width(Range range) {
  u64 words = 2'000'000;
  while (words < 50'000'000 && words * kWordWidth < u64{50} * square_root(range.stop)) words *= 5;
  return words * kWordWidth;
}

template <class Start>
Comparison compare_units(const Subject& subject, Range numbers, const PhaseSpec& spec,
                         Start start) {
  return subject.scheduler.run(
      Phase<Comparison>{spec_for(subject, numbers, spec), start, std::mem_fn(&Comparison::add)});
}

Worker<Comparison> worker_for(const std::function<Comparison(u64 index)>& check) {
  return {[check](const WorkUnit& unit) {
    Comparison part;
    for (u64 index = unit.indices.start; index <= unit.indices.stop; ++index) {
      part.add(check(index));
      if (unit.progress) unit.progress({index, index});
    }
    return part;
  }};
}

// For checks past 2^64, where there is no table.
Comparison compare_each(const Subject& subject, WideRange numbers, const std::string& id, u64 last,
                        const std::function<Comparison(const Engine&, u64 index)>& check) {
  subject.scheduler.engine().coverage.require(numbers);
  return compare_units(subject, {}, {id, {0, last}}, [&](const Engine& engine, Range /*indices*/) {
    return worker_for(std::bind_front(check, std::cref(engine)));
  });
}

Comparison compare_all_answers(const Engine& engine, const Engine& oracle, u64 width,
                               const WorkUnit& unit) {
  Comparison part;
  for (std::optional<Range> rest = unit.indices; rest;) {
    const Stretch own{rest->first(width - rest->start % width), unit.progress};
    part.add(compare_bits(engine, oracle, own));
    compare_answers(engine, oracle, own.range, own.progress, part);
    rest = rest->after(own.range);
  }
  return part;
}

// The primes of a stretch, and of each of its starts that ends at a published x.
struct KnownCounts {
  std::vector<u64> at_known;
  Comparison comparison;

  void serialize(auto& archive) { archive(at_known, comparison); }
};

}  // namespace

Engine oracle_for(const Subject& subject, const Engine& engine, Range range) {
  Engine oracle = subject.is_reference ? make_gmp_engine(engine.threads)
                                       : make_oracle(range, engine.threads, engine.memory_cap);
  oracle.source->prepare(range, Need::kBits);
  return oracle;
}

PhaseSpec spec_for(const Subject& subject, Range numbers, PhaseSpec spec) {
  const Engine& engine = subject.scheduler.engine();
  engine.coverage.require(numbers);
  if (!subject.table) return spec;
  spec.id += fmt::format(" --table {:016x}", *subject.table);
  // The table may have been damaged since. Reading its blocks compares them with their checksums.
  spec.check_resumed = [&engine, numbers](Range /*done*/) {
    read_bits(engine, {numbers}, [](const PrimeBits& /*bits*/) {});
  };
  return spec;
}

Comparison check_range(const Subject& subject, Range range, bool all_answers) {
  const u64 width = answers_width(range);
  const auto start = [&](const Engine& engine, Range /*indices*/) -> Worker<Comparison> {
    const Engine oracle = oracle_for(subject, engine, range);
    if (!all_answers) {
      return {[&engine, oracle, range](const WorkUnit& unit) {
                return compare_bits(engine, oracle, {unit.indices, unit.progress}, range);
              },
              usual_chunk_width(*oracle.source->prepare(range, Need::kBits), range)};
    }
    return {[&, oracle](const WorkUnit& unit) {
              Comparison part = compare_all_answers(engine, oracle, width, unit);
              if (unit.indices.stop != range.stop) return part;
              compare_goldbach(engine, oracle, range, part);
              if (!subject.table) compare_factors(engine, range, part);
              return part;
            },
            static_cast<double>(width)};
  };
  Comparison total = compare_units(subject, range,
                                   all_answers ? PhaseSpec{"verify --folds", range, width}
                                               : PhaseSpec{"verify", range, kWordWidth},
                                   start);
  total.record("the count", total.primes, total.oracle_primes);
  return total;
}

// The phase's indices are those of the stretches, each of which is checked on its own.
Comparison check_wide_answers(const Subject& subject, WideRange range) {
  constexpr u64 kWidth = 10 * Sample::kWideWindowWidth;
  const u128 last = (range.stop - range.start) / kWidth;
  if (last > kMaxU64) throw RequestError("the range is too wide to check; use --sample");
  const auto check = [&](const Engine& engine, u64 index) {
    const u128 start = range.start + u128{index} * kWidth;
    const WideRange own(start, start + std::min<u128>(range.stop - start, kWidth - 1));
    Comparison part = check_matches({engine, {}, subject.is_reference}, {}, own);
    compare_answers(engine, make_gmp_engine(engine.threads), own, {}, part);
    return part;
  };
  return compare_each(subject, range, fmt::format("verify {} {} --folds", range.start, range.stop),
                      static_cast<u64>(last), check);
}

WideRange Sample::part(u64 index) const {
  const u128 span = range.stop - range.start;
  const auto start_of = [&](u128 own) {
    return range.start + span / windows * own + (span % windows + 1) * own / windows;
  };
  return {start_of(index), start_of(u128{index} + 1) - 1};
}

WideRange Sample::window(u64 index) const {
  const WideRange own = part(index);
  const u64 width = own.narrow() ? kWindowWidth : kWideWindowWidth;
  if (own.stop - own.start < width) return own;

  // The standard fixes this generator's output, so a seed means the same everywhere.
  std::seed_seq seeds{seed >> 32, seed & kMaxU32, index >> 32, index & kMaxU32};
  const u64 random = std::mt19937_64(seeds)();
  const u128 places = own.stop - own.start - (width - 1) + 1;
  const u128 start =
      own.start + (places >> 64) * random + multiply_high(random, static_cast<u64>(places));
  return {start, start + (width - 1)};
}

// The phase's indices are those of the windows.
Comparison check_sample(const Subject& subject, const Sample& sample) {
  const std::string id = fmt::format("verify {} {} --sample {} --seed {}", sample.range.start,
                                     sample.range.stop, sample.windows, sample.seed);
  const std::optional<Range> range = sample.range.narrow();
  if (!range) {
    return compare_each(
        subject, sample.range, id, sample.windows - 1, [&](const Engine& engine, u64 index) {
          return check_matches({engine, {}, subject.is_reference}, {}, sample.window(index));
        });
  }

  const auto start = [&](const Engine& engine, Range /*indices*/) {
    return worker_for([&, oracle = oracle_for(subject, engine, *range)](u64 index) {
      const Range window = sample.window(index).narrow().value();
      Comparison own = compare_bits(engine, oracle, {window});
      own.record(fmt::format("count {} {}", window.start, window.stop), own.primes,
                 own.oracle_primes);
      return own;
    });
  };
  return compare_units(subject, *range, {id, {0, sample.windows - 1}}, start);
}

Comparison check_known(const Subject& subject, Range range) {
  const std::vector<KnownValue> values = known_values(range.stop);
  const auto work = [&](const SieveUnit& unit) {
    KnownCounts part{{}, {.engine = unit.engine.name}};
    std::optional<Range> rest = unit.own;
    const auto count_up_to = [&](u64 stop) {
      if (!rest || stop < rest->start) return;
      part.comparison.primes +=
          count_primes(unit.sieve, {{rest->start, stop}, unit.stretch.progress});
      rest = rest->after({rest->start, stop});
    };
    for (const KnownValue& known : values) {
      const auto x = static_cast<u64>(known.x);
      if (!unit.own.contains(x)) continue;
      count_up_to(x);
      part.at_known.push_back(part.comparison.primes);
    }
    count_up_to(unit.own.stop);
    return part;
  };
  const auto add = [](KnownCounts& sum, const KnownCounts& part) {
    for (const u64 count : part.at_known) sum.at_known.push_back(sum.comparison.primes + count);
    sum.comparison.add(part.comparison);
  };
  auto phase = sieve_phase<KnownCounts>({"", range, Need::kCount}, work, add);
  phase.spec = spec_for(subject, range, {"verify --known", range, kWordWidth});
  KnownCounts total = subject.scheduler.run(phase);

  if (total.at_known.size() != values.size()) throw DataError("the checkpoint makes no sense");
  for (std::size_t i = 0; i < values.size(); ++i)
    total.comparison.record(fmt::format("pi({})", values[i].x), total.at_known[i],
                            static_cast<u64>(values[i].primes));
  total.comparison.against = describe_known_values();
  return total.comparison;
}

}  // namespace warpsieve::verify
