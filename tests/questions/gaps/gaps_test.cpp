// The gaps of every kind of selection, against matches that GMP has found one by one.
#include "questions/gaps/gaps.hpp"

#include <cmath>
#include <map>

#include "questions/gaps/reader.hpp"
#include "questions/gaps/reducer.hpp"
#include "support/catch.hpp"
#include "support/engines.hpp"
#include "support/platform.hpp"
#include "support/wide.hpp"
#include "verify/reference_sieve.hpp"

namespace warpsieve::test {
namespace {

using GapRows = std::vector<std::pair<u128, u128>>;

constexpr u128 kTwoTo64 = u128{1} << 64;

std::vector<u128> plain_starts(const Selection& selection, WideRange range) {
  constexpr u64 kSievedLimit = 1U << 24;
  static const std::vector<bool> is_small_prime = [] {
    std::vector<bool> flags(kSievedLimit);
    for (const u64 prime : verify::ReferenceSieve(kSievedLimit, 1).primes({0, kSievedLimit}))
      flags[prime] = true;
    return flags;
  }();
  const auto [modulus, residue] = selection.residue_class;
  std::vector<u128> starts;
  for (u128 n = range.start + (u128{modulus} + residue - range.start % modulus) % modulus;
       n + selection.reach <= range.stop; n += modulus) {
    for (const Pattern& pattern : selection.patterns) {
      bool matches = true;
      for (std::size_t i = 0; matches && i < pattern.size(); ++i) {
        const i128 member = static_cast<i128>(pattern[i].a * n) + pattern[i].b;
        matches = member > 0 && (member < kSievedLimit ? is_small_prime[member]
                                                       : verify::is_prime_by_gmp(member));
      }
      if (matches) starts.push_back(n);
    }
  }
  return starts;
}

struct PlainGaps {
  explicit PlainGaps(const std::vector<u128>& starts) {
    std::map<u128, GapClass> classes;
    for (std::size_t i = 1; i < starts.size(); ++i) {
      const u128 gap = starts[i] - starts[i - 1];
      all.emplace_back(gap, starts[i - 1]);
      if (records.empty() || gap > records.back().first) records.push_back(all.back());
      ++classes.try_emplace(gap, GapClass{gap, 0, starts[i - 1]}).first->second.count;
    }
    for (const auto& [gap, own] : classes) histogram.push_back(own);
  }

  GapRows passing(GapFilter filter) const {
    GapRows rows;
    for (const auto& [gap, start] : all) {
      const double logarithm = std::log(static_cast<double>(std::max<u128>(start, 2)));
      if (gap >= filter.size && static_cast<double>(gap) / logarithm >= filter.merit)
        rows.emplace_back(gap, start);
    }
    return rows;
  }

  GapRows all;
  GapRows records;
  std::vector<GapClass> histogram;
};

PairSink appending_to(GapRows& rows) {
  return [&rows](u128 gap, u128 start) { rows.emplace_back(gap, start); };
}

void check_gaps(const Scheduler& scheduler, const Selection& selection, WideRange range,
                const PlainGaps& plain) {
  CHECK((gap_histogram(scheduler, selection, range) == plain.histogram));
  GapRows records;
  list_record_gaps(scheduler, selection, range, appending_to(records));
  CHECK((records == plain.records));

  // These pass all gaps, many, some and hardly any.
  const double mean = range.width() / static_cast<double>(plain.all.size() + 1);
  const double merit = mean / std::log(static_cast<double>(range.stop) + 2);
  const auto times = [&](double means) { return static_cast<u64>(std::min(means * mean, 1e19)); };
  for (const GapFilter filter :
       {GapFilter{0}, {times(1)}, {times(3)}, {times(8)}, {times(1), 3 * merit}}) {
    CAPTURE(filter.size, filter.merit);
    GapRows rows;
    list_gaps(scheduler, selection, range, filter, appending_to(rows));
    CHECK((rows == plain.passing(filter)));
  }
}

struct GapJob {
  Selection selection;
  WideRange range;
  u64 least;  // number of gaps that it has, or size of those that are sought
};

void check_jobs(const Scheduler& scheduler, std::initializer_list<GapJob> jobs) {
  for (const auto& [selection, range, least] : jobs) {
    CAPTURE(selection.options(), static_cast<double>(range.start));
    const PlainGaps plain(plain_starts(selection, range));
    REQUIRE(plain.all.size() >= least);
    check_gaps(scheduler, selection, range, plain);
  }
}

Selection tuplets(u64 k) { return Selection::of_tuplets(k); }
Selection in_class(u64 modulus, u64 residue) { return Selection().within({modulus, residue}); }

TEST_CASE("primes, classes and tuplets have the gaps of their plain lists") {
  check_jobs(engines_under_test().front().engine,
             {{{}, {0, 1'500'000}, 100'000},
              {in_class(4, 1), {0, 1'500'000}, 50'000},
              {in_class(7, 3), {1234, 900'000}, 10'000},
              {in_class(210, 1), {0, 8'000'000}, 10'000},
              {in_class(70'001, 2), {0, 10'000'000'000}, 5000},
              {in_class(6, 3), {0, 1000}, 0},
              {tuplets(2), {0, 2'000'000}, 10'000},
              {tuplets(2).within({7, 2}), {0, 2'000'000}, 2000},
              {tuplets(3), {0, 10'000'000}, 17'000},
              {tuplets(4), {0, 1'000'000}, 100},
              {tuplets(7), {0, 200'000}, 3}});
}

TEST_CASE("a pattern has the gaps of its plain list, even from a match at 0") {
  check_jobs(engines_under_test().front().engine,
             {{Selection::of_pattern({{1, 0}, {2, 1}}), {0, 1'000'000}, 7000},
              {Selection::of_pattern({{1, 2}}), {0, 300'000}, 20'000},
              {Selection::of_pattern({{6, 5}, {6, 7}}), {0, 300'000}, 10'000},
              {Selection::of_pattern({{1, -50'000}, {1, -49'996}}), {0, 300'000}, 2000},
              {Selection::of_pattern({{1, 0}, {1, 2}, {1, 4}}), {0, 1000}, 0}});
}

TEST_CASE("gaps join up across 2^64, and may be wider than that") {
  const u64 huge = kMaxU64 - 1;
  check_jobs(
      engines_under_test().front().engine,
      {{{}, {kTwoTo64 - 20'000, kTwoTo64 + 30'000}, 1000},
       {in_class(10, 3), {kTwoTo64 - 50'000, kTwoTo64 + 150'000}, 1000},
       {tuplets(2), {kTwoTo64 - 30'000, kTwoTo64 + 50'000}, 30},
       {Selection::of_pattern({{1, 0}, {2, 1}}), {kMaxU64 / 2 - 30'000, kMaxU64 / 2 + 30'000}, 20},
       {in_class(huge, 3), {0, u128{huge} * 2000}, 30}});
}

TEST_CASE("gaps do not depend on where units meet, nor on the engine that checks them") {
  std::vector<Engine> engines{engines_under_test().front().engine, wrapped_engine(2400)};
  const Scheduler scheduler(checked_at_once(on(engines)));
  check_jobs(scheduler, {{in_class(4, 3), {0, 300'000}, 10'000},
                         {tuplets(2), {0, 300'000}, 2000},
                         {tuplets(6), {0, 100'000}, 4},
                         {Selection::of_pattern({{1, 2}}), {0, 30'000}, 3000}});
  CHECK(scheduler.spot_checks() > 0);
}

TEST_CASE_IF(!on_cpu(), "a GPU finds the CPU's gaps over many chunks") {
  const Engine gpu = engines_under_test().front().engine;
  const Engine cpu = cpu_engine();
  const u128 scale = on_whole_gpu() ? 1000 : 1;
  const u128 far = wide("100000000000000000000");
  for (const auto& [selection, range, least] :
       {GapJob{{}, {0, 30'000'000 * scale}, on_whole_gpu() ? 80U : 36U},
        {in_class(4, 1), {0, 20'000'000 * scale}, 200},
        {tuplets(2), {0, 10'000'000 * scale}, 1500},
        {Selection::of_pattern({{1, 0}, {2, 1}, {4, 3}}),
         {0, 10'000'000 * scale},
         on_whole_gpu() ? 15'000U : 5000U},
        {{}, {far, far + 100'000 * scale}, 150}}) {
    CAPTURE(selection.options(), least);
    CHECK((gap_histogram(gpu, selection, range) == gap_histogram(cpu, selection, range)));
    const auto checksum_on = [job = GapJob{selection, range, least}](const Engine& engine) {
      u128 checksum = 0;
      list_gaps(engine, job.selection, job.range, {job.least},
                [&](u128 gap, u128 start) { checksum = (31 * checksum + gap) * 31 + start; });
      return checksum;
    };
    const u128 expected = checksum_on(cpu);
    CHECK((expected != 0 && checksum_on(gpu) == expected));
  }
}

TEST_CASE("no gap is lost where the matches are far sparser than expected") {
  const Engine engine = engines_under_test().front().engine;
  const Range range{0, 6'000'000};
  const Window expected = Window::of(in_class(4, 1), range);
  for (const Selection& sparser :
       {in_class(2000, 1), Selection::of_pattern({{1, 0}, {1, 4}, {1, 12}}).within({4, 1})}) {
    const PlainGaps plain(plain_starts(sparser, range));
    REQUIRE(plain.passing({1100}).size() > 300);
    const auto matches = plan_matches(engine, Window::of(sparser, range), gaps::kGapUsage).start();
    const MatchUnit unit{engine, *matches, {range}, {}};
    GapRows rows;
    u64 counted = 0;
    const auto take = [&](std::span<const gaps::Gap> more) {
      for (const auto [index, size] : more) rows.emplace_back(size, index);
    };
    gaps::read_gaps(unit, expected, {600}, {take});
    CHECK((std::exchange(rows, {}) == plain.passing({600})));
    gaps::read_gaps(unit, expected, {}, {take, [&](gaps::Gap /*first*/, u64 n) { counted += n; }});
    CHECK(counted + rows.size() == plain.all.size());
  }
}

TEST_CASE("a gap has a bin only if the unit divides it") {
  for (const u64 unit : {1U, 2U, 6U, 64U, 210U, 140'002U}) {
    const gaps::GapReducer reducer(1, unit);
    u64 wrong = 0;
    for (u64 gap = 1; gap < 300'000; gap += gap < 1000 ? 1 : 139) {
      const u64 bin = reducer.bin_of(gap);
      wrong += (gap % unit == 0 ? bin == gap / unit : bin > kMaxU64 / unit) ? 0 : 1;
    }
    CHECK(wrong == 0);
    CHECK(reducer.bin_of(5 * unit) == 5);
  }
}

TEST_CASE("a range's last gap ends at the next match, if one can follow") {
  const Engine engine = engines_under_test().front().engine;
  const auto stop_for = [&](const Selection& selection, WideRange range) {
    return with_last_gap(engine, selection, range).stop;
  };
  const Selection twins = tuplets(2).by_first();
  CHECK((stop_for({}, {0, 90}) == 97));
  CHECK((stop_for({}, {0, kMaxU64}) == kTwoTo64 + 13));
  CHECK((stop_for(in_class(10, 7), {0, 47}) == 67));
  CHECK((stop_for(twins, {0, 659}) == 809));
  CHECK((stop_for(Selection::of_pattern({{6, 5}, {6, 7}}), {0, 2}) == 4));
  // These hold no match, or the last of all.
  CHECK((stop_for(twins, {660, 700}) == 700));
  CHECK((stop_for(in_class(6, 3), {0, 100}) == 100));
  CHECK((stop_for(Selection::of_pattern({{1, 0}, {1, 2}, {1, 4}}), {0, 100}) == 100));
  CHECK(contains(message_of<RequestError>([&] {
                   stop_for({}, {kMaxU128 - 200, kMaxU128});
                 }),
                 "limit of 2^128-1"));
}

}  // namespace
}  // namespace warpsieve::test
