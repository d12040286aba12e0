// The quick searches for gaps, against the complete one, GMP and the published maximal gaps.
#include "math/primality/is_prime.hpp"
#include "questions/gaps/gap_finder.hpp"
#include "questions/gaps/gaps.hpp"
#include "sieve/cpu/cpu_engine.hpp"
#include "support/platform.hpp"
#include "support/published.hpp"
#include "support/wide.hpp"

namespace warpsieve::test {
namespace {

using namespace gaps;

struct GapEnds {
  u128 prime = 0;
  u128 next = 0;

  bool operator==(const GapEnds&) const = default;
};
using Gaps = std::vector<GapEnds>;

Engine usual_engine() { return engines_under_test().front().engine; }

GapQuery query_for(WideRange starts, u64 least) {
  if (starts.narrow()) return {Window::of({}, *starts.narrow()), least, kMaxU128};
  const Range indices{0, static_cast<u64>(starts.stop - starts.start)};
  return {{{}, indices, indices, starts.start}, least, kMaxU128};
}

// By default, in all of the query's window.
Gaps found_by(const GapFinder& finder, const GapQuery& query, std::optional<Range> indices = {}) {
  Gaps all;
  finder.find({indices.value_or(query.window.indices)}, [&](std::span<const gaps::Gap> more) {
    for (const auto [index, size] : more)
      all.push_back({query.window.start_at(index), query.window.start_at(index) + size});
  });
  return all;
}

Gaps listed(const Engine& engine, WideRange range, u64 least) {
  Gaps all;
  list_gaps(engine, {}, range, {least}, [&](u128 size, u128 prime) {
    all.push_back({prime, prime + size});
  });
  return all;
}

// With a modulus, that class is sieved first. The CPU can do so only for large gaps, and would
// take long past 2^64.
SearchPlan forced_plan(const Engine& engine, WideRange range, u32 least, u32 modulus,
                       u64 plane_bytes = kMiB) {
  const bool takes_class = engine.gpu || (range.narrow() && least > kCpuClassWheel);
  SearchPlan plan{.least = least,
                  .modulus = takes_class ? modulus : 0,
                  .list_capacity = 1U << 16,
                  .walks = 1 + least / 2 % 3};
  if (plan.modulus == 0) return plan;
  if (engine.cpu) {
    plan.sieve = plan_class_on_cpu(engine, range, modulus).value();
    return plan;
  }
  plan.sieve = plan_sieve(patterns::Members{{class_from(range.start, modulus)}},
                          {0, static_cast<u64>((range.stop - range.start) / modulus)},
                          {.plane_bytes = plane_bytes}, patterns::gpu_machine(engine));
  return plan;
}

TEST_CASE("each published maximal gap is found in a window around it") {
  const Engine engine = usual_engine();
  const auto rows = published_rows("maximal-gaps");
  REQUIRE(rows.size() == 85);
  for (const auto& row : rows) {
    CAPTURE(row[0]);
    const GapEnds gap{wide(row[2]), wide(row[2]) + wide(row[1])};
    const auto size = static_cast<u32>(gap.next - gap.prime);
    const u64 reach = on_whole_gpu() ? 2'000'000'000 : engine.gpu ? 2000 : 100'000;
    const Gaps found =
        listed(engine, {gap.prime - std::min<u128>(gap.prime, reach), gap.next + 10}, size);
    CHECK((!found.empty() && found.front() == gap));
    if (gap.prime < 1U << 24) continue;

    const WideRange starts(gap.prime - 20'000, gap.prime + 20'000);
    const GapQuery query = query_for(starts, size);
    for (const u32 modulus : {0, 10}) {
      if (modulus != 0 && !on_whole_gpu() && (engine.gpu || gap.prime >> 52 != 0)) continue;
      const SearchPlan plan = forced_plan(engine, starts, size, modulus);
      CHECK((found_by(make_quick_finder(engine, query, plan), query) == Gaps{gap}));
    }
  }
}

TEST_CASE("the quick search finds what the complete one does, wherever its units meet") {
  const Engine engine = usual_engine();
  const Engine cpu = cpu::make_engine(2);
  std::mt19937_64 random(21);
  u64 total = 0;
  for (u32 round = 0; round < (on_whole_gpu() ? 120 : 36); ++round) {
    const u32 modulus = std::array{0, 6, 10, 0, 14, 30}[round % 6];
    const u32 bits = 24 + random() % (modulus == 0 || !engine.gpu ? 100 : on_whole_gpu() ? 44 : 12);
    const u128 start = (u128{1} << bits) + random() % 1'000'000;
    const auto least =
        static_cast<u32>(round < 3        ? 2 + round
                         : round % 9 == 0 ? 2 + random() % 999
                                          : bits * (2 + random() % 4) + random() % 2);
    const WideRange starts(start, start + (bits > 64 ? 20'000 : 300'000) + random() % 10'000);
    CAPTURE(round, modulus, bits, least);

    const GapQuery query = query_for(starts, least);
    const Gaps expected = found_by(make_complete_finder(cpu, query), query);
    const GapFinder quick = make_quick_finder(
        engine, query, forced_plan(engine, starts, least, modulus, round % 4 == 0 ? 400 : kMiB));
    CHECK((found_by(quick, query) == expected));
    total += expected.size();
    if (expected.size() < 3) continue;

    // The units meet just before, at or within a gap.
    const GapEnds middle = expected[expected.size() / 2];
    const u128 last =
        middle.prime - 1 + random() % 3 * (round % 2 == 0 ? 1 : (middle.next - middle.prime) / 2);
    const Range head = query.window.indices.first(static_cast<u64>(last - start) + 1);
    Gaps joined = found_by(quick, query, head);
    for (const GapEnds gap : found_by(quick, query, query.window.indices.after(head).value()))
      joined.push_back(gap);
    CHECK((joined == expected));
  }
  CHECK(total > 10'000);
}

TEST_CASE_IF(on_cpu(),
             "the CPU's sieve of one class finds the same gaps, with and without buckets") {
  cpu::Settings small;
  small.tuning.segment_bytes = small.tuning.block_bytes = 2048;
  small.tuning.dense_limit = 1000;
  small.tuning.least_bitmap_bytes = small.tuning.most_bitmap_bytes = 64 * kKiB;
  const Engine whole = usual_engine();
  u64 total = 0;
  for (const auto& [start, least] : {std::pair{u64{1} << 44, 212U},
                                     {u64{1} << 50, 300},
                                     {4'302'400'000 - 20'000'000, 212},
                                     {2'614'941'710'599 - 30'000'000, 640}}) {
    const Range starts{start, start + 40'000'000};
    const GapQuery query = query_for(starts, least);
    const Gaps expected = found_by(make_complete_finder(whole, query), query);
    REQUIRE(!expected.empty());
    total += expected.size();
    for (const Engine& engine : {cpu::make_engine(2), cpu::make_engine(3, {}, small)}) {
      for (const u32 modulus : {6, 10, 14, 30}) {
        CAPTURE(start, modulus, engine.threads);
        const GapFinder quick =
            make_quick_finder(engine, query, forced_plan(engine, starts, least, modulus));
        const Range head{start, static_cast<u64>(expected.front().prime) + modulus % 4};
        Gaps found = found_by(quick, query, head);
        std::ranges::copy(found_by(quick, query, starts.after(head).value()),
                          std::back_inserter(found));
        CHECK((found == expected));
      }
    }
  }
  CHECK(total > 500);
}

TEST_CASE_IF(on_cpu(), "the CPU sieves one class past 2^64, where that repays it") {
  const Engine engine = cpu::make_engine(2);
  const u128 prime = wide("18470057946260698231");  // which starts the maximal gap of 1,552
  CHECK(plan_search(engine, {prime, prime + 100'000'000'000}, 1000).value().modulus != 0);
  CHECK(plan_search(engine, {prime, prime + 1'000'000}, 1000).value().modulus == 0);

  const WideRange starts(prime - 3'000'000, prime + 3'000'000);
  const GapQuery query = query_for(starts, 300);
  const SearchPlan by_walks{.least = 300};
  SearchPlan by_class{.least = 300, .modulus = 6};
  by_class.sieve = plan_class_on_cpu(engine, starts, by_class.modulus).value();
  const Gaps found = found_by(make_quick_finder(engine, query, by_class), query);
  CHECK(std::ranges::count(found, GapEnds{prime, prime + 1552}) == 1);
  CHECK(found.size() > 20);
  CHECK((found == found_by(make_quick_finder(engine, query, by_walks), query)));
}

TEST_CASE("a strong pseudoprime hides no gap") {
  const Engine engine = usual_engine();
  for (const char* const digits : {"25326001", "3215031751", "3825123056546413051",
                                   "318665857834031151167461", "3317044064679887385961981"}) {
    CAPTURE(digits);
    const u128 pseudoprime = wide(digits);
    REQUIRE(pass_strong_test<Montgomery128>(pseudoprime)[0]);
    const GapEnds gap{primes_by_gmp({pseudoprime - 1000, pseudoprime}).back(),
                      primes_by_gmp({pseudoprime, pseudoprime + 1000}).front()};
    const auto size = static_cast<u32>(gap.next - gap.prime);
    const WideRange starts(gap.prime, pseudoprime);
    const GapQuery query = query_for(starts, size);
    CHECK((found_by(make_quick_finder(engine, query, forced_plan(engine, starts, size, 0)),
                    query) == Gaps{gap}));
  }
}

TEST_CASE("gaps and their records are right across 2^64, and up to the last prime") {
  const Engine engine = usual_engine();
  const u128 edge = u128{1} << 64;
  for (const WideRange range :
       {WideRange(edge - 150'000, edge + 60'000), {kMaxU128 - 5000, kMaxU128}}) {
    const std::vector<u128> primes = primes_by_gmp(range);
    Gaps large;
    Gaps records;
    for (std::size_t i = 1; i < primes.size(); ++i) {
      const u128 size = primes[i] - primes[i - 1];
      if (size >= 72) large.push_back({primes[i - 1], primes[i]});
      if (records.empty() || size > records.back().next - records.back().prime)
        records.push_back({primes[i - 1], primes[i]});
    }
    CHECK((listed(engine, range, 72) == large));
    Gaps found;
    list_record_gaps(engine, {}, range, [&](u128 size, u128 prime) {
      found.push_back({prime, prime + size});
    });
    CHECK((found == records));
  }
}

TEST_CASE_IF(on_whole_gpu(), "a GPU's search for records finds the published ones") {
  Gaps found;
  list_record_gaps(usual_engine(), {}, {0, 10'000'000'000'000}, [&](u128 size, u128 prime) {
    found.push_back({prime, prime + size});
  });
  Gaps published;
  for (const auto& row : published_rows("maximal-gaps")) {
    if (row[2].size() <= 13) published.push_back({wide(row[2]), wide(row[2]) + wide(row[1])});
  }
  CHECK((found == published));
}

}  // namespace
}  // namespace warpsieve::test
