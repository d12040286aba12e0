#include "verify/match_checks.hpp"

#include <fmt/ranges.h>

#include "matches/match_phase.hpp"
#include "matches/windows.hpp"
#include "verify/oracles.hpp"
#include "verify/plain_matches.hpp"

namespace warpsieve::verify {
namespace {

using namespace patterns;

void note_difference(Comparison& comparison, const auto& members, const char* fault) {
  ++comparison.checks;
  comparison.fail([&] { return Mismatch{fmt::format("({})", fmt::join(members, ", ")), fault}; });
}

Comparison compare_lists(Finder& finder, PlainMatches& expected, const Selection& query,
                         Range starts) {
  Comparison comparison;
  const auto pass_missed = [&](const auto& listed) {
    for (const std::vector<u128>* next = nullptr;
         (next = expected.peek()) != nullptr &&
         (listed.empty() || std::ranges::lexicographical_compare(*next, listed));
         expected.drop(), ++comparison.oracle_primes) {
      note_difference(comparison, *next, "a match that the engine misses");
    }
  };
  const auto compare = [&](auto members) {
    for (; !members.empty(); members = members.subspan(query.size())) {
      const auto listed = members.first(query.size());
      pass_missed(listed);
      if (expected.peek() == nullptr || !std::ranges::equal(*expected.peek(), listed)) {
        note_difference(comparison, listed, "listed by the engine, but no match at this place");
        continue;
      }
      expected.drop();
      ++comparison.checks;
      ++comparison.oracle_primes;
    }
  };
  query.origin ? finder.list_wide({starts}, compare) : finder.list({starts}, compare);
  pass_missed(std::vector<u128>());
  return comparison;
}

Comparison check_window(const Subject& subject, const Selection& query, Range range) {
  const std::optional<Range> all_starts = query.starts_in(range);
  const std::optional<WideRange> all_members = member_range(query, range);
  if (all_members) subject.scheduler.engine().coverage.require(*all_members);
  const std::optional<Range> members = all_members ? all_members->narrow() : std::nullopt;
  const auto start = [&](const Engine& engine, Range /*indices*/) -> Worker<Comparison> {
    const Engine oracle = query.origin ? make_gmp_engine(engine.threads)
                                       : oracle_for(subject, engine, members.value_or(Range{}));
    const Comparison named{.engine = describe(engine), .against = describe(oracle)};
    if (!all_starts) return {[named](const WorkUnit& /*unit*/) { return Comparison(named); }};

    // A count and a list may have different plans, and both are those of the whole job.
    const std::shared_ptr lister = make_finder(engine, query, *all_starts, {.lists = true});
    const std::shared_ptr counter = make_finder(engine, query, *all_starts, {});
    const auto compare = [=, &query](const WorkUnit& unit) {
      Comparison part = named;
      if (unit.indices.start > all_starts->stop) return part;
      const Range starts{unit.indices.start, std::min(unit.indices.stop, all_starts->stop)};
      PlainMatches expected(oracle, query, query.numbers_of(starts));
      expected.progress = [&](WideRange done) {
        const u128 last =
            query.origin ? (done.stop - *query.origin) / query.residue_class.modulus : done.stop;
        if (unit.progress) unit.progress({starts.start, static_cast<u64>(last)});
      };
      part.add(compare_lists(*lister, expected, query, starts));
      part.primes = counter->count({starts});
      return part;
    };
    constexpr double kStartsPerUnit = 1e7;
    return {compare, std::min(lister->chunk_width(),
                              kStartsPerUnit * (query.origin ? 1 : query.residue_class.modulus))};
  };

  const PhaseSpec spec =
      spec_for(subject, members.value_or(subject.scheduler.engine().coverage.range),
               {"verify " + query.options(), range, kWordWidth});
  return subject.scheduler.run(Phase<Comparison>{spec, start, std::mem_fn(&Comparison::add)});
}

}  // namespace

Comparison check_matches(const Subject& subject, const Selection& query, WideRange range) {
  if (!narrow_range(query, range)) subject.scheduler.name_job("verify " + query.options(), range);
  Comparison total;
  for_each_window(subject.scheduler, query, range, [&](const Selection& own, Range window) {
    total.add(check_window(subject, own, window));
  });
  total.record("the count", total.primes, total.oracle_primes);
  return total;
}

}  // namespace warpsieve::verify
