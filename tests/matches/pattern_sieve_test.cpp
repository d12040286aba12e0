// The pattern sieve on each engine, against the plain loop and the published values.
#include "kernels/sieve/list_hits.hpp"
#include "matches/matches.hpp"
#include "matches/sieve/wheel_sieve.hpp"
#include "math/primality/baillie_psw.hpp"
#include "math/seed_primes.hpp"
#include "questions/nth/nth.hpp"
#include "questions/tally/reducers.hpp"
#include "sieve/cpu/cpu_engine.hpp"
#include "sieve/gpu/context.hpp"
#include "support/answers.hpp"
#include "support/oracle.hpp"
#include "support/platform.hpp"
#include "support/published.hpp"
#include "verify/checks.hpp"
#include "verify/plain_matches.hpp"

namespace warpsieve::test {
namespace {

using namespace patterns;

// --kernel does not apply to patterns.
template <class Test>
void for_each_pattern_engine(Test test) {
  for (const NamedEngine& named : engines_under_test()) {
    INFO("engine: " << named.label);
    if (!named.label.starts_with("mod6")) test(named.engine);
  }
}

Engine usual_engine() { return engines_under_test().front().engine; }

bool is_affordable(const Engine& engine, const Selection& query, Range range) {
  const double most_seconds = on_whole_gpu() ? 30 : engine.gpu ? 0.002 : 0.15;
  return plan_matches(cpu::make_engine(1), Window::of(query, range), {}).seconds() < most_seconds;
}

std::vector<u64> listed_by(IndexSieve& sieve, Range indices) {
  std::vector<u64> found;
  sieve.list({indices}, {[&](std::span<const u64> more) {
               found.insert(found.end(), more.begin(), more.end());
             }});
  return found;
}

u64 power_of_ten(u64 exponent) { return exponent == 0 ? 1 : 10 * power_of_ten(exponent - 1); }

Pattern random_pattern(std::mt19937_64& random) {
  Pattern pattern(1 + random() % 4);
  const u64 factors = random() % 2 == 0 ? 1 : 6;
  const i64 parity = static_cast<i64>(random() % 2);
  for (LinearForm& form : pattern) {
    form.a = u128{1 + random() % factors} * (factors > 1 && random() % 8 == 0 ? 1009 : 1);
    form.b = 6 * (static_cast<i64>(random() % 20) - 5) + (form.a % 2 == 0 ? 1 : parity);
  }
  if (random() % 8 == 0) pattern.push_back(pattern.front());
  return pattern;
}

// It is not taken for a kind of tuplet, so every engine sieves it directly.
Selection of_offsets(const std::string& offsets) {
  Pattern pattern;
  for (const std::string& offset : split(offsets, ',')) pattern.push_back({1, std::stol(offset)});
  return {{pattern}, std::nullopt};
}

u64 check_against_plain_loop(const Engine& engine, const Selection& query, Range range) {
  CAPTURE(query.options(), range.start, range.stop);
  const verify::Comparison found = verify::check_range({engine, {}, true, query}, range, false);
  for (const verify::Mismatch& mismatch : found.mismatches)
    UNSCOPED_INFO(mismatch.subject << ": " << mismatch.fault);
  CHECK(found.agrees());
  return found.primes;
}

TEST_CASE("seeded patterns and classes have the matches of the plain loop") {
  for_each_pattern_engine([](const Engine& engine) {
    std::mt19937_64 random(17);
    u64 with_matches = 0;
    constexpr u64 kRounds = 50;
    for (u64 round = 0; round < kRounds; ++round) {
      const u64 modulus = random() % 3 == 0 ? 1 + random() % 200 : 1;
      const Selection query =
          Selection::of_pattern(random_pattern(random)).within({modulus, random() % modulus});
      const u64 start = round % 3 == 0 ? 0 : random() >> (14 + random() % 45);
      const u64 width = (1 + random() % (on_whole_gpu() ? 100'000 : 10'000)) * modulus;
      with_matches += check_against_plain_loop(engine, query, {start, start + width}) > 1 ? 1 : 0;
    }
    CHECK(with_matches > kRounds / 2);
  });
}

TEST_CASE("no wheel, depth, table, segment or batch changes the matches") {
  const Engine oracle = verify::make_gmp_engine(2);
  for_each_pattern_engine([&](const Engine& engine) {
    std::mt19937_64 random(18);
    const Machine machine = engine.gpu ? gpu_machine(engine) : cpu_machine(engine);
    u64 matches = 0;
    for (u32 round = 0; round < (on_whole_gpu() ? 40 : 16); ++round) {
      const Selection query{{random_pattern(random)}, std::nullopt};
      const u64 start = 200'000 + (random() >> (14 + random() % 40));
      const Range starts{start, start + 1000 + random() % 100'000};
      const std::vector<Indexing> indexings = index_patterns(Window::of(query, starts));
      if (indexings.empty()) continue;
      const Indexing& indexing = indexings.front();

      const Plan plan{
          .wheel_limit = seed_primes()[random() % 4],
          .table_limit = static_cast<u32>(kLeastTableLimit + random() % 33),
          .depth = static_cast<u32>(kLeastDepth + random() % (1U << (random() % 17))),
          .longest_period = static_cast<u32>(random() % 3000),
          .workers = static_cast<u32>(1 + random() % 3),
          .longest_segment = std::min<u32>(machine.longest_segment, 1024 << random() % 8),
          .chunk_width = 20'000 + random() % 200'000,
          .batch_segments = 1 + random() % 40,
          .seconds = 1};
      CAPTURE(query.options(), starts.start, starts.stop, round);
      std::vector<u64> expected;
      for (verify::PlainMatches plain(oracle, query, starts); plain.peek() != nullptr; plain.drop())
        expected.push_back(query.start_of(plain.peek()->front()));

      const auto sieve = make_wheel_sieve(engine, indexing, plan);
      CHECK((listed_by(*sieve, indexing.indices) == expected));
      CHECK(sieve->count({indexing.indices}) == expected.size());
      matches += expected.size();
    }
    CHECK(matches > 3000);
  });
}

TEST_CASE("a chunk resumes from its bookmarks with the same count and the same bins") {
  for_each_pattern_engine([&](const Engine& engine) {
    const Members members{{{1'000'001, 2}, {1'000'003, 2}}};
    const Range indices{0, 499'999};
    Plan plan = plan_sieve(members, indices, {.has_bins = true, .cell_bytes = 2 * sizeof(u64)},
                           (engine.gpu ? gpu_machine : cpu_machine)(engine));
    plan.wheel_limit = 7;
    plan.batch_segments = 1;
    plan.seconds_between_bookmarks = 0;
    const auto sieve = make_wheel_sieve(engine, {{}, indices, members}, plan);
    u32 batches = 0;
    Bookmarker bookmarker{{}, [&](const Bookmarks& /*marks*/) {
                            if (++batches % 4 == 0) throw std::range_error("interrupted");
                          }};
    const auto in_legs = [&](auto ask) {
      for (int leg = 0; leg < 100; ++leg) {
        try {
          return ask(Stretch{indices, {}, &bookmarker}), leg;
        } catch (const std::range_error&) {
        }
      }
      return 0;
    };
    // primesieve gives 8,169, 11,596 and 14,871 twins up to 1e6, 1.5e6 and 2e6.
    u64 count = 0;
    CHECK(in_legs([&](const Stretch& own) { count = sieve->count(own); }) > 1);
    CHECK(count == 14'871 - 8169);
    using Count = CountMatches<u64>;
    const Bins bins(Window::of({}, indices), indices, 250'000, 249'999, 1);
    const ReducerOf<Count> reducer([&](Range /*piece*/) { return Count{bins}; }, {}, {});
    files::Bytes cells;
    CHECK(in_legs([&](const Stretch& own) {
            cells.assign(2 * sizeof(u64), 0);
            sieve->reduce(own, reducer, indices, cells);
          }) > 1);
    CHECK(std::ranges::equal(files::values_in<u64>(cells),
                             std::array<u64, 2>{11'596 - 8169, 14'871 - 11'596}));
  });
}

TEST_CASE_IF(!on_cpu(), "listed roots leave the same matches, even if they overflow their room") {
  const Engine cpu = cpu::make_engine(2);
  for_each_pattern_engine([&](const Engine& engine) {
    std::mt19937_64 random(19);
    const Machine machine = gpu_machine(engine);
    const std::vector<Pattern> patterns{{{1, 0}},          {{14, 1}},          {{4620, 1}},
                                        {{1, 0}, {1, 2}},  {{1, 0}, {1, 210}}, {{1, 0}, {2, 1}},
                                        {{6, -1}, {6, 1}}, {{5, 2}, {7, 4}}};
    for (u32 round = 0; round < (on_whole_gpu() ? 6 : 1) * patterns.size(); ++round) {
      const Pattern& pattern = patterns[round % patterns.size()];
      const u64 start = ((u64{1} << (on_whole_gpu() ? 38 + round / 2 : 38)) - random() % 100'000) /
                            pattern.back().a -
                        3'000'000;
      const Indexing indexing =
          index_patterns(Window::of({{pattern}, std::nullopt}, {start, start + 2'000'000})).at(0);
      const Plan plan{
          .wheel_limit = pattern.front().a == 4620 ? 13U
                         : round % 3 == 0          ? 11U
                                                   : 7U,
          .table_limit = static_cast<u32>(kLeastTableLimit + random() % 33),
          .depth = kSeedLimit,
          .listed_depth = static_cast<u32>(
              wide_square_root(indexing.members.greatest_at(indexing.indices.stop))),
          .hit_bytes = gpu::Hits::bytes_for(0, machine.listed_segments, machine.workers),
          // Some sweeps are too wide for their room.
          .sweep_width = 4'000'000,
          .far =
              (round + round / patterns.size()) % 2 != 0
                  ? FarPlan{100'000, 100'000,
                            16 * kKiB + 8 * kKiB * machine.workers + random() % 2 * kMiB, 64 * kMiB}
                  : FarPlan{},
          .workers = machine.workers,
          .longest_segment = 8192,
          .chunk_width = (round % 4 < 2 ? 1'200'000 : 400'000) + random() % 100'000,
          .batch_segments = machine.listed_segments};
      CAPTURE(to_text(pattern), start, round);
      const std::vector<u64> expected = listed_by(
          *plan_indices(cpu, indexing, {.lists = true}).start(indexing.indices), indexing.indices);
      REQUIRE(expected.size() > 1000);
      const std::unique_ptr<IndexSieve> sieve = make_wheel_sieve(engine, indexing, plan);
      sieve->expect(indexing.indices);
      CHECK((listed_by(*sieve, indexing.indices) == expected));
    }
    // A real GPU has so many multiprocessors that their spare room holds these roots.
    CHECK((on_whole_gpu() || engine.gpu->split_chunks > 0));
  });
}

TEST_CASE("members may reach the last prime below 2^64, and a class may have 64 bits") {
  for_each_pattern_engine([](const Engine& engine) {
    const auto top = [&](const Pattern& pattern, ResidueClass residue_class, u64 width) {
      const Selection query = Selection{{pattern}, std::nullopt}.within(residue_class);
      const u64 stop = query.range_within({0, kMaxU64}).value().stop;
      return check_against_plain_loop(engine, query, {stop - std::min(stop, width), stop});
    };
    CHECK(top({{1, 0}, {1, 24}}, {}, 30'000) > 0);
    CHECK(top({{1, 0}, {2, 1}}, {}, 30'000) > 0);
    CHECK(top({{1, -1'000'000}, {1, 0}}, {}, 30'000) > 0);
    CHECK(top({{u64{1} << 50, 1}}, {}, kMaxU64) > 0);
    CHECK(top({{1, 0}}, {1'000'000'000'000'037, 5}, kMaxU64) > 0);
    CHECK(top({{1, 0}}, {u64{67} * 71 * 73 * 131 * 65'761, 2}, u64{1} << 58) > 0);
    CHECK(top({{1, 0}}, {kMaxU64, kLastPrime}, kMaxU64) == 1);
  });
}

TEST_CASE("a pattern may have 32 members") {
  // Primes above 32 leave no multiple of a smaller one, so their pattern is admissible.
  Pattern pattern;
  for (const u32 prime : seed_primes({37, 1000}).first(kMostMembers))
    pattern.push_back({1, prime - 37});
  for_each_pattern_engine([&](const Engine& engine) {
    CHECK(check_against_plain_loop(engine, Selection::of_pattern(pattern), {0, 1'000'000}) == 1);
  });
}

TEST_CASE("a pseudoprime makes no sextuplet") {
  const Selection query = of_offsets("0,4,6,10,12,16");
  for_each_pattern_engine([&](const Engine& engine) {
    u32 traps = 0;
    for (const auto& row : published_rows("false-sextuplets")) {
      if (std::stold(row[0]) >= 0x1p64L) continue;
      const u64 p = std::stoull(row[0]);
      const u64 composite = p + std::stoull(row[1]);
      REQUIRE(pass_strong_test(composite)[0]);
      const Range range{p - 5000, p + 5000};
      CHECK(count_matches(engine, query, range) == 0);
      // Without the composite, it is found.
      Selection five = query;
      std::erase(five.patterns.front(), LinearForm{1, std::stol(row[1])});
      CHECK(count_matches(engine, five, range) == 1);
      ++traps;
    }
    CHECK(traps == 5);
  });
}

TEST_CASE("patterns have their published counts") {
  const Engine engine = usual_engine();
  u32 checked = 0;
  for (const auto& row : published_rows("pattern-counts")) {
    const u64 limit = power_of_ten(std::stoull(row[4]));
    std::vector<std::pair<Selection, Range>> jobs;
    for (const std::string& offsets : split(row[1], '|')) {
      if (offsets == "p,2p+1") {
        if (limit <= kMaxU64 / 2)
          jobs.push_back({Selection::of_pattern({{1, 0}, {2, 1}}), {0, limit}});
        continue;
      }
      const Selection query = of_offsets(offsets);
      const u64 diameter = query.patterns.front().back().b;
      jobs.push_back({query, {0, limit - std::min(limit, diameter + 1)}});
    }
    if (jobs.empty() || !is_affordable(engine, jobs.front().first, jobs.front().second)) continue;
    CAPTURE(row[0], limit);
    u64 count = 0;
    for (const auto& [query, range] : jobs) count += count_matches(engine, query, range);
    CHECK(count == std::stoull(row[5]));
    ++checked;
  }
  CHECK(checked > 40);
}

TEST_CASE("long tuplets have their published counts for each number of digits") {
  const Engine engine = usual_engine();
  u32 checked = 0;
  for (const auto& row : published_rows("long-tuplets-by-decade")) {
    const Selection query = Selection::of_tuplets(std::stoul(row[0]), true);
    const u64 limit = power_of_ten(std::stoull(row[3]));
    const Range range{limit / 10, limit - 1};
    if (!is_affordable(engine, query, range)) continue;
    CAPTURE(row[0], limit);
    // The table also counts the nine primes from 7 to 37, whose pattern is inadmissible.
    const u64 inadmissible = row[0] == "9" && limit == 10 ? 1 : 0;
    CHECK(count_matches(engine, query, range) + inadmissible == std::stoull(row[4]));
    ++checked;
  }
  CHECK(checked > 20);
}

TEST_CASE("the first tuplets after powers of ten, and the first Cunningham chains, are found") {
  const Engine engine = usual_engine();
  u32 checked = 0;
  for (const auto& row : published_rows("first-tuplets")) {
    if (std::stoull(row[1]) > 19) continue;
    const u64 origin = power_of_ten(std::stoull(row[1]));
    const u64 first = origin + std::stoull(row[2]);
    const Selection query = row[0] == "6" ? of_offsets(row[3]) : Selection::of_tuplets(7);
    if (!is_affordable(engine, query, {origin, first})) continue;
    CHECK((find_nth(engine, query, {1, origin}).front() == first));
    ++checked;
  }
  // A complete chain of this length or more cannot start earlier than the first one of them all.
  u64 earliest = kMaxU64;
  auto chains = published_rows("cunningham-chains");
  std::ranges::reverse(chains);
  for (const auto& row : chains) {
    const u64 length = std::stoull(row[0]);
    if (length > 12) continue;
    earliest = std::min<u64>(earliest, std::stoull(row[1]));
    Pattern chain;
    for (u64 a = 1; chain.size() < length; a *= 2) chain.push_back({a, static_cast<i64>(a - 1)});
    const Selection query = Selection::of_pattern(chain);
    if (!is_affordable(engine, query, {0, earliest})) continue;
    CHECK((find_nth(engine, query, {1}).front() == earliest));
    ++checked;
  }
  CHECK(checked > 15);
}

}  // namespace
}  // namespace warpsieve::test
