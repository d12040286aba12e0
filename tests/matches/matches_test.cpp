// The questions about matches, and the cases that a sieve would get wrong.
#include "matches/matches.hpp"

#include <numeric>

#include "matches/bit_matches.hpp"
#include "matches/sieve/planner.hpp"
#include "math/seed_primes.hpp"
#include "questions/nth/nth.hpp"
#include "support/answers.hpp"
#include "support/catch.hpp"
#include "support/engines.hpp"
#include "support/oracle.hpp"
#include "support/small_caches.hpp"
#include "verify/checks.hpp"
#include "verify/plain_matches.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::test {
namespace {

using Numbers = std::vector<u64>;

std::vector<Numbers> plain_matches(const Selection& query, Range range) {
  const Engine oracle = verify::make_reference_engine(2);
  std::vector<Numbers> matches;
  for (verify::PlainMatches plain(oracle, query, query.starts_in(range).value());
       plain.peek() != nullptr; plain.drop())
    matches.emplace_back(plain.peek()->begin(), plain.peek()->end());
  return matches;
}

bool is_admissible(const Pattern& pattern) {
  return std::ranges::all_of(std::array{2, 3, 5, 7, 11}, [&](int prime) {
    u32 taken = 0;
    for (const LinearForm form : pattern) taken |= 1U << form.b % prime;
    return count_ones(taken) < static_cast<u32>(prime);
  });
}

// All admissible patterns of k members that start with `pattern` and end by the diameter.
void extend(Pattern pattern, u32 k, i64 diameter, std::vector<Pattern>& found) {
  if (!is_admissible(pattern)) return;
  if (pattern.size() == k) return found.push_back(pattern);
  pattern.push_back(pattern.back());
  while ((pattern.back().b += 2) <= diameter) extend(pattern, k, diameter, found);
}

TEST_CASE("the tuplets are all admissible patterns of the least diameter") {
  for (u32 k = 1; k <= kLongestTuplet; ++k) {
    const Selection query = Selection::of_tuplets(k);
    std::vector<Pattern> found;
    extend({{1, 0}}, k, query.reach, found);
    CHECK((found == query.patterns));
  }
}

TEST_CASE("the residue of a tuplet's first prime modulo 30 tells its pattern") {
  for (u32 k = 1; k <= kLongestTuplet; ++k) {
    const Selection query = Selection::of_tuplets(k);
    for (const Pattern& pattern : query.patterns) {
      for (u32 residue = 0; residue < 30; ++residue) {
        const auto is_coprime = [&](LinearForm form) {
          return std::gcd(residue + static_cast<u32>(form.b), 30U) == 1;
        };
        if (std::ranges::all_of(pattern, is_coprime)) CHECK(&query.pattern_at(residue) == &pattern);
      }
    }
  }
}

TEST_CASE("small, repeated and negative members, and common factors, are right") {
  const Engine engine = cpu_engine();
  const auto all = [&](const Pattern& pattern, u64 stop = kMaxU64, ResidueClass only = {}) {
    return listed(engine, Selection::of_pattern(pattern).within(only), {0, stop});
  };
  CHECK(all({{1, 0}, {1, 2}, {1, 4}}) == Numbers{3, 5, 7});
  CHECK(all({{1, 0}, {1, 1}}) == Numbers{2, 3});
  CHECK(all({{1, 0}, {1, 2}, {1, 6}, {1, 8}, {1, 14}}) == Numbers{5, 7, 11, 13, 19});
  CHECK(all({{1, -1000}, {1, -998}, {1, -996}}) == Numbers{3, 5, 7});
  CHECK(all({{2, 0}}) == Numbers{2});
  CHECK(all({{1009, 1009}}) == Numbers{1009});
  CHECK(all({{kLastPrime, 0}}) == Numbers{kLastPrime});
  CHECK(all({{6, 3}, {1, 2}}) == Numbers{3, 2});
  CHECK(all({{4, 6}}).empty());
  CHECK(all({{1, 0}}, kMaxU64, {10, 5}) == Numbers{5});
  CHECK(all({{1, 0}}, kMaxU64, {1009, 0}) == Numbers{1009});
  CHECK(all({{1, 0}, {1, 2}}, kMaxU64, {6, 3}) == Numbers{3, 5});
  CHECK(all({{1, 0}, {1, 0}}, 5) == Numbers{2, 2, 3, 3, 5, 5});
  CHECK(all({{1, -10}, {1, 0}}, 20) == Numbers{3, 13, 7, 17});
  CHECK(all({{1, 2}, {1, 3}}) == Numbers{2, 3});
}

TEST_CASE("many matches are counted by residue one class at a time, with the same result") {
  // Of the 3,424,506 twins below 1e9 (OEIS A007508), only (3, 5) does not start at 2 modulo 3.
  CHECK(count_residues(cpu_engine(), Selection::of_tuplets(2), {0, 1'000'000'000}, 3) ==
        std::vector<u64>{1, 0, 3'424'505});
}

TEST_CASE("a list of 64-bit numbers refuses a member past 2^64, unless it cannot match") {
  const Engine engine = cpu_engine();
  const Selection query = Selection::of_pattern({{1, 0}, {2, 1}});
  CHECK(contains(message_of<RequestError>([&] {
                   listed(engine, query, {0, u64{1} << 63});
                 }),
                 "allows n up to 9223372036854775807"));
  const Range top{kMaxU64 - 9, kMaxU64};
  CHECK_THROWS_AS(listed(engine, Selection::of_tuplets(2, true), top), RequestError);
  CHECK(count_matches(engine, Selection::of_tuplets(12), top) == 0);
  CHECK(count_matches(engine, Selection::of_pattern({{1, 0}, {1, 2}, {1, 4}}), top) == 0);
}

TEST_CASE("sieved tuplets equal folded ones, wherever a range cuts a tuplet") {
  const Engine engine = cpu::make_engine(3, {}, {.tuning = small_caches()});
  const Engine folding = wrapped_engine(1'000'000);
  std::vector<Range> ranges{{0, 30'000'000}};
  for (u64 shift = 0; shift < 20; ++shift) {
    constexpr u64 kSextuplet = 1'091'257;
    ranges.push_back({kSextuplet - 1, kSextuplet + shift});
    ranges.push_back({kSextuplet - 1 + shift, kSextuplet + 17 + shift});
    ranges.push_back({kSeedLimit - 18 + shift, kSeedLimit + 2 * shift});
    // These are too wide to be left to tests alone.
    ranges.push_back({kSextuplet - 300, kSextuplet + shift});
    ranges.push_back({kSextuplet - 1 + shift, kSextuplet + 300 + shift});
    ranges.push_back({shift, 300 + 2 * shift});
  }
  const std::array<u32, 6> kinds{1, 2, 3, 4, 5, 6};
  for (const Range range : ranges) {
    const bool takes_one_pass = range.width() > kWordWidth;
    const Numbers together =
        takes_one_pass ? count_tuplets_at_once(engine, range, kinds) : Numbers();
    for (const u32 k : kinds) {
      CAPTURE(range.start, range.stop, k);
      Selection query = Selection::of_tuplets(k);
      const u64 folded = count_matches(folding, query, range);
      query.tuplet.reset();  // which rules masking out
      CHECK(count_matches(engine, query, range) == folded);
      CHECK((!takes_one_pass || together[k - 1] == folded));
    }
  }
}

TEST_CASE("every question about matches has the answer that their plain list gives") {
  const std::vector<Engine> team = engines_with_chunks({30'000, 70'000});
  const Engine cpu = cpu_engine();
  const Range range{3, 1'200'011};
  for (const Selection& query :
       {Selection(), Selection().within({7, 3}), Selection::of_tuplets(3), Selection::of_tuplets(7),
        Selection::of_tuplets(5, true).within({11, 2}), Selection::of_pattern({{2, 1}, {1, 0}}),
        Selection::of_pattern({{1, -6}, {1, 0}})}) {
    const std::vector<Numbers> matches = plain_matches(query, range);
    REQUIRE(matches.size() > 3);
    Numbers members;
    for (const Numbers& match : matches) members.insert(members.end(), match.begin(), match.end());
    const auto counts_up_to = [&](u64 x, u32 modulus) {
      Numbers counts(modulus);
      for (const Numbers& match : matches) {
        const u64 n = query.start_of(match.front());
        counts[n % modulus] += n + query.reach <= x ? 1 : 0;
      }
      return counts;
    };

    for (const Resources& resources : {on(cpu), on(team)}) {
      CAPTURE(query.options(), resources.engines.size());
      const Scheduler scheduler(resources);
      CHECK((listed(scheduler, query, range) == members));
      CHECK(count_matches(scheduler, query, range) == matches.size());
      CHECK((sum_of(scheduler, query, range).low == std::reduce(members.begin(), members.end())));
      CHECK(count_residues(scheduler, query, range, 12) == counts_up_to(range.stop, 12));
      // The first step ends within the tuplets at 1,091,257.
      for (const auto& [step, modulus] : {std::pair{1'091'260U, 1U}, {200'000, 12}}) {
        u64 rows = 0;
        count_every(scheduler, query, range, step, modulus,
                    [&, width = step, classes = modulus](u64 x, std::span<const u64> counts) {
                      CHECK(x == std::min(++rows * width, range.stop));
                      CHECK(std::ranges::equal(counts, counts_up_to(x, classes)));
                    });
        CHECK(rows == divide_up(range.stop, step));
      }
      for (const u64 n : {std::size_t{1}, matches.size() / 2, matches.size()}) {
        CHECK(std::ranges::equal(find_nth(scheduler, query, {n, range.start - 1}), matches[n - 1]));
        CHECK(std::ranges::equal(find_nth(scheduler, query, {n, range.stop + 1, true}),
                                 matches[matches.size() - n]));
      }
    }
  }
}

TEST_CASE("masks leave the primes of a class, with or without a factor in common with the wheel") {
  const Engine engine = cpu_engine();
  for (const Range range : {Range{0, 2'100'000}, Range{kMaxU64 - 30'000, kMaxU64}}) {
    const Numbers primes = listed(engine, {}, range);
    for (const ResidueClass own :
         {ResidueClass{2, 0}, {3, 2}, {4, 1}, {7, 3}, {25, 5}, {251, 250}, {256, 3}}) {
      CAPTURE(range.start, own.modulus);
      Numbers expected;
      std::ranges::copy_if(primes, std::back_inserter(expected),
                           [&](u64 prime) { return prime % own.modulus == own.residue; });
      const auto finder =
          start_on_host(engine, Window::of(Selection().within(own), range), {.lists = true});
      Numbers found;
      finder->list({range}, {[&](std::span<const u64> more) {
                     found.insert(found.end(), more.begin(), more.end());
                   }});
      CHECK((found == expected));
      CHECK(finder->count({range}) == expected.size());
    }
  }
}

TEST_CASE("long steps are counted one by one, with the same rows") {
  const Engine engine = cpu_engine();
  const Range range{5, 100'000'000};
  for (const auto& [query, modulus] : {std::pair{Selection::of_tuplets(2), 1U},
                                       {Selection().within({4, 1}), 1},
                                       {Selection(), 7}}) {
    u64 rows = 0;
    // 30,000,167 and 30,000,169 are twins.
    count_every(engine, query, range, 30'000'168, modulus,
                [&, &sought = query](u64 x, std::span<const u64> counts) {
                  CHECK(std::ranges::equal(
                      counts, count_residues(engine, sought, {range.start, x}, counts.size())));
                  ++rows;
                });
    CHECK(rows == 4);
  }
}

TEST_CASE("a lookup in the bits of a sieve finds members that lie far apart") {
  const Selection query = Selection::of_pattern({{3, 10'000'000}, {3, 2}});
  const Range range{0, 12'000'000};
  CHECK((listed(wrapped_engine(25'000'000), query, range) == listed(cpu_engine(), query, range)));
}

TEST_CASE("verify names a match that an engine misses or makes up") {
  const Selection cousins = Selection::of_pattern({{1, 0}, {1, 4}});
  const auto first_fault = [&](u64 flipped) {
    const verify::Comparison found =
        verify::check_range({wrapped_engine(700, flipped), {}, false, cousins}, {0, 3000}, false);
    REQUIRE(found.failed_checks == 2);  // the list and the count
    return found.mismatches.front().subject + " " + found.mismatches.front().fault;
  };
  CHECK(contains(first_fault(103), "(103, 107) a match that the engine misses"));
  CHECK(contains(first_fault(143), "(139, 143) listed by the engine"));
}

TEST_CASE("a plan's memory is bounded for any range, and fits a cap") {
  const auto members = patterns::index_patterns(
                           Window::of(Selection::of_pattern({{1, 0}, {2, 1}}), {0, kMaxU64 / 2}))
                           .at(0);
  for (const u64 stop : {u64{1} << 30, u64{1} << 45, members.indices.stop}) {
    for (const u64 cap : {8 * kMiB, kMaxU64}) {
      const patterns::Plan plan =
          patterns::plan_sieve(members.members, {0, stop}, {.lists = true},
                               patterns::cpu_machine(cpu::make_engine(16, cap)));
      CHECK(prime_count_bound(plan.depth) * 24 < std::min(cap, patterns::kMostRootBytes));
      CHECK(plan.batch_survivors * 16 < std::min(cap, 256 * kMiB));
    }
  }
  const Selection query = Selection::of_tuplets(7);
  const auto count = [&](u64 cap) {
    return count_matches(cpu::make_engine(2, cap), query, {0, 999'999'999});
  };
  CHECK(count(named_mebibytes(message_of<MachineError>([&] { count(1000); })) * kMiB) == 103);
}

}  // namespace
}  // namespace warpsieve::test
