#include "verify/checks.hpp"

#include <fmt/format.h>

#include <random>

#include "matches/phases.hpp"
#include "verify/known_values.hpp"
#include "verify/oracles.hpp"

namespace warpsieve::verify {
namespace {

constexpr const char* kPlanOfBits = "sieve of all primes";

// All answers are checked for each stretch of this width, so the checks are the same however a job
// is shared. It is short enough to save often, unless the sieving primes would then take the time.
u64 answers_width(Range range) {
  u64 words = 2'000'000;
  while (words < 50'000'000 && words * kWordWidth < u64{50} * square_root(range.stop)) words *= 5;
  return words * kWordWidth;
}

// It has found the sieving primes for all the numbers, if there are any.
Engine range_oracle(const Subject& subject, const Engine& engine,
                    const std::optional<WideRange>& numbers) {
  const std::optional<Range> range = numbers.value_or(Range{}).narrow();
  if (subject.is_reference || !range) return make_gmp_engine(engine.threads);
  Engine oracle = make_oracle(*range, engine.threads, engine.memory_cap);
  oracle.source->prepare(*range, Need::kBits);
  return oracle;
}

// Ties a phase that reads `numbers` to its table. It is a check itself, and has no spot checks.
PhaseSpec spec_for(const Subject& subject, const std::optional<WideRange>& numbers,
                   PhaseSpec spec) {
  const Engine& engine = subject.scheduler.engine();
  if (numbers) engine.coverage.require(*numbers);
  if (!subject.table) return spec;
  spec.id += fmt::format(" --table {:016x}", *subject.table);
  // The table may have been damaged since. Reading its blocks compares them with their checksums.
  spec.check_resumed = [&engine, numbers](Range /*done*/) {
    if (numbers) read_bits(engine, {numbers->narrow().value()}, [](const PrimeBits& /*bits*/) {});
  };
  return spec;
}

// Runs a phase whose workers are made from an engine and its oracle.
Comparison compare_units(
    const Subject& subject, const std::optional<WideRange>& numbers, const PhaseSpec& spec,
    const std::function<Worker<Comparison>(const Engine&, const Engine& oracle)>& start) {
  const auto with_oracle = [&](const Engine& engine, Range /*indices*/) {
    return start(engine, range_oracle(subject, engine, numbers));
  };
  return subject.scheduler.run(Phase<Comparison>{spec_for(subject, numbers, spec), with_oracle,
                                                 std::mem_fn(&Comparison::add)});
}

// Compares a window's bits or its list, and takes both counts. The plans are the whole window's.
Worker<Comparison> window_worker(const Engine& engine, const Engine& oracle, const Window& window,
                                 bool has_bits) {
  if (const Range whole = window.indices; has_bits) {
    return {[=, &engine](const WorkUnit& unit) {
              return compare_bits(engine, oracle, {unit.indices, unit.progress}, whole);
            },
            usual_chunk_width(*oracle.source->prepare(whole, Need::kBits), whole), kPlanOfBits};
  }
  const Comparison named{.engine = describe(engine), .against = describe(oracle)};
  const MatchPlan plan = plan_matches(engine, window, {.lists = true});
  const std::shared_ptr<Matches> lister = plan.start();
  const std::shared_ptr<Matches> counter = plan_matches(engine, window, {}).start();
  const auto compare = [=](const WorkUnit& unit) {
    Comparison part = named;
    part.add(compare_lists(*lister, oracle, window, {unit.indices, unit.progress}));
    part.primes = counter->count({unit.indices});
    return part;
  };
  constexpr double kStartsPerUnit = 1e7;
  const u64 spacing = window.selection.residue_class.modulus / window.stride;
  return {compare, std::min(lister->chunk_width(), kStartsPerUnit * spacing), plan.name};
}

// Every bit and every answer of all primes. The units meet where the stretches do.
Comparison check_bits_and_answers(const Subject& subject, Range range) {
  const u64 width = answers_width(range);
  const auto start = [&](const Engine& engine, const Engine& oracle) -> Worker<Comparison> {
    const auto compare = [&, oracle](const WorkUnit& unit) {
      Comparison part;
      const auto cut = [&](Range rest) { return rest.first(width - rest.start % width); };
      for_each_piece(unit.indices, cut, [&](Range own) {
        part.add(compare_bits(engine, oracle, {own, unit.progress}));
        compare_answers(engine, oracle, own, unit.progress, part);
      });
      if (unit.indices.stop != range.stop) return part;
      compare_goldbach(engine, oracle, range, part);
      if (!subject.table) compare_factors(engine, range, part);
      return part;
    };
    return {compare, static_cast<double>(width), kPlanOfBits};
  };
  return compare_units(subject, range, {"verify --folds", range, width}, start);
}

// Stretches of a range's n, each of which is checked on its own. They are a phase's indices.
struct Stretches {
  std::string options;
  WideRange range;
  u64 last;
  std::function<WideRange(u64 index)> at;
  bool all_answers = false;
};

Comparison check_stretches(const Subject& subject, const Stretches& stretches) {
  const Selection selection = subject.selection.value_or(Selection{});
  const WideRange range = stretches.range;
  const bool is_all_narrow = is_narrow(selection, range);
  const auto check = [&](const Engine& engine, const Engine& oracle, WideRange own,
                         const ProgressCallback& progress) {
    own.stop += std::min<u128>(selection.reach, range.stop - own.stop);
    Comparison part;
    for_each_window(engine, selection, own, [&](const Window& window) {
      const Engine nearest =
          is_all_narrow ? oracle : range_oracle(subject, engine, window.members());
      const Worker<Comparison> worker =
          window_worker(engine, nearest, window, subject.has_bits(range));
      part.add(worker.run({window.indices, progress}));
    });
    part.record(fmt::format("count {} {}", own.start, own.stop), part.primes, part.oracle_primes);
    if (stretches.all_answers) compare_answers(engine, oracle, own, progress, part, selection);
    return part;
  };
  const auto start = [&](const Engine& engine, const Engine& oracle) -> Worker<Comparison> {
    const auto compare = [&, oracle](const WorkUnit& unit) {
      Comparison part;
      for (u64 index = unit.indices.start; index <= unit.indices.stop; ++index) {
        part.add(check(engine, oracle, stretches.at(index), [&](Range /*within*/) {
          if (unit.progress) unit.progress({index, index});
        }));
      }
      return part;
    };
    return {compare, 1, subject.has_bits(range) ? kPlanOfBits : "one for each stretch"};
  };

  const std::string id =
      fmt::format("verify {} {} {}{}", range.start, range.stop, stretches.options,
                  subject.selection ? " " + selection.options() : "");
  const std::optional<WideRange> numbers =
      is_all_narrow
          ? Window::of(selection, range.narrow().value()).members()
          : WideRange(range.start, std::max(range.stop, greatest_member(selection, range)));
  return compare_units(subject, numbers, {id, {0, stretches.last}}, start);
}

Stretches stretches_for_answers(const Selection& selection, WideRange range) {
  const u128 width = u128{10} * Sample::kWideWindowWidth * selection.residue_class.modulus;
  const u128 last = (range.stop - range.start) / width;
  if (last >= kMaxU64) throw RequestError("the range is too wide to check; use --sample");
  const auto at = [=](u64 index) {
    const u128 start = range.start + index * width;
    return WideRange(start, start + std::min(range.stop - start, width - 1));
  };
  return {"--folds", range, static_cast<u64>(last), at, true};
}

// The primes of a stretch, and of each of its starts that ends at a published x.
struct KnownCounts {
  std::vector<u64> at_known;
  Comparison comparison;

  void serialize(auto& archive) { archive(at_known, comparison); }
};

}  // namespace

Comparison check_range(const Subject& subject, WideRange range, bool all_answers) {
  const Selection selection = subject.selection.value_or(Selection{});
  const bool has_bits = subject.has_bits(range);
  if (all_answers && !has_bits)
    return check_stretches(subject, stretches_for_answers(selection, range));

  if (!is_narrow(selection, range))
    subject.scheduler.name_job("verify " + selection.options(), range);
  Comparison total;
  for_each_window(subject.scheduler, selection, range, [&](const Window& window) {
    const auto start = [&](const Engine& engine, const Engine& oracle) {
      return window_worker(engine, oracle, window, has_bits);
    };
    const PhaseSpec spec{has_bits ? "verify" : "verify " + window.name(), window.indices,
                         kWordWidth};
    total.add(all_answers ? check_bits_and_answers(subject, window.indices)
                          : compare_units(subject, window.members(), spec, start));
  });
  total.record("the count", total.primes, total.oracle_primes);
  return total;
}

Sample Sample::of(WideRange range, u64 most_windows, u64 seed) {
  if (most_windows == 0) throw RequestError("a sample must have at least 1 window");
  return {range, static_cast<u64>(std::min<u128>(most_windows - 1, range.stop - range.start)) + 1,
          seed};
}

WideRange Sample::part(u64 index) const {
  const u128 span = range.stop - range.start;
  const auto start_of = [&](u128 own) {
    return range.start + span / windows * own + (span % windows + 1) * own / windows;
  };
  return {start_of(index), start_of(u128{index} + 1) - 1};
}

WideRange Sample::window(u64 index, const Selection& selection) const {
  const WideRange own = part(index);
  const u128 width = std::max<u128>(is_narrow(selection, own) ? kWindowWidth : 0,
                                    u128{kWideWindowWidth} * selection.residue_class.modulus);
  if (own.stop - own.start < width) return own;

  // The standard fixes this generator's output, so a seed means the same everywhere.
  std::seed_seq seeds{seed >> 32, seed & kMaxU32, index >> 32, index & kMaxU32};
  const u64 random = std::mt19937_64(seeds)();
  const u128 places = own.stop - own.start - (width - 1) + 1;
  const u128 start =
      own.start + (places >> 64) * random + multiply_high(random, static_cast<u64>(places));
  return {start, start + (width - 1)};
}

Comparison check_sample(const Subject& subject, const Sample& sample) {
  const Selection selection = subject.selection.value_or(Selection{});
  return check_stretches(
      subject, {fmt::format("--sample {} --seed {}", sample.windows, sample.seed), sample.range,
                sample.windows - 1, [&](u64 index) { return sample.window(index, selection); }});
}

Comparison check_known(const Subject& subject, Range range) {
  const std::vector<KnownValue> values = known_values(range.stop);
  const auto work = [&](const SieveUnit& unit) {
    KnownCounts part{{}, {.engine = unit.engine.name}};
    std::optional<Range> rest = unit.stretch.range;
    const auto count_up_to = [&](u64 stop) {
      if (!rest || stop < rest->start) return;
      part.comparison.primes +=
          count_primes(unit.sieve, {{rest->start, stop}, unit.stretch.progress});
      rest = rest->after({rest->start, stop});
    };
    for (const KnownValue& known : values) {
      const auto x = static_cast<u64>(known.x);
      if (!unit.stretch.range.contains(x)) continue;
      count_up_to(x);
      part.at_known.push_back(part.comparison.primes);
    }
    count_up_to(unit.stretch.range.stop);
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
