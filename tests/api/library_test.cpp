// The public C++ interface, on whichever processor the test program has.

#include <thread>
#include <utility>

#include "support/folder.hpp"
#include "support/oracle.hpp"
#include "support/platform.hpp"
#include "verify/oracles.hpp"
#include "warpsieve/warpsieve.hpp"

namespace warpsieve::test {
namespace {

using Numbers = std::vector<u64>;

static_assert(std::ranges::input_range<PrimeRange> &&
              std::ranges::input_range<PrimeRange::Reversed>);

Options options() { return {.processor = processor_under_test()}; }

Numbers collect(const auto& range) {
  Numbers numbers;
  for (const auto prime : range) numbers.push_back(prime);
  return numbers;
}

Numbers primes_by_gmp(Range range) {
  Numbers primes;
  for (u64 offset = 0; offset <= range.stop - range.start; ++offset) {
    if (verify::is_prime_by_gmp(range.start + offset)) primes.push_back(range.start + offset);
  }
  return primes;
}

auto noting_pairs(Numbers& numbers) {
  return [&numbers](u64 first, u64 second) { numbers.insert(numbers.end(), {first, second}); };
}

auto noting_batches(Numbers& numbers) {
  return [&numbers](Sieve::Batch more) { numbers.insert(numbers.end(), more.begin(), more.end()); };
}

TEST_CASE("the library answers every question") {
  Sieve sieve(options());
  CHECK(sieve.count(0, 1'000'000) == 78'498);
  CHECK(sieve.count_tuplets(0, 1'000'000, 2) == 8169);
  CHECK(sieve.count_residues(0, 100, 4) == Numbers{0, 11, 1, 13});
  CHECK((sieve.sum(0, 2'000'000) == 142'913'828'922));
  CHECK((sieve.sum(kMaxU64 - 90, kMaxU64) == u128{kLastPrime} * 2 - 24));
  CHECK(sieve.nth(10'000) == 104'729);
  CHECK(sieve.nth(2, 7) == 13);
  CHECK(sieve.nth_before(1, kMaxU64) == kLastPrime);
  CHECK((sieve.is_prime(kLastPrime) && !sieve.is_prime(kStrongPseudoprimes.back())));
  CHECK(sieve.prime_factors(kMaxU64) == Numbers{3, 5, 17, 257, 641, 65'537, 6'700'417});
  const Gap largest = sieve.gaps(0, 1'000'000).back();
  CHECK(Numbers{largest.size, largest.count, largest.first_prime} == Numbers{114, 1, 492'113});

  Numbers seen;
  sieve.count_every(0, 1000, 500, noting_pairs(seen));
  sieve.for_each_gap(0, 1'000'000, 112, noting_pairs(seen));
  sieve.for_each_tuplet(10, 20, 4, noting_batches(seen));
  CHECK(seen == Numbers{500, 95, 1000, 168, 112, 370'261, 114, 492'113, 11, 13, 17, 19});

  std::vector<Numbers> factored;
  sieve.factor(0, 4, [&](u64 number, Sieve::Batch factors) {
    noting_batches(factored.emplace_back(1, number))(factors);
  });
  CHECK(factored == std::vector<Numbers>{{0}, {1}, {2, 2}, {3, 3}, {4, 2, 2}});
}

TEST_CASE("a vector, a callback and the lazy range all give GMP's primes, to the very end") {
  Sieve sieve(options());
  for (const Range range : {Range{0, 700'000}, Range{3, 7}, Range{24, 28}, Range{kMaxU64, kMaxU64},
                            Range{4'302'407'000, 4'302'420'000}, Range{kMaxU64 - 9000, kMaxU64}}) {
    CAPTURE(range.start);
    const Numbers expected = primes_by_gmp(range);
    Numbers called;
    sieve.for_each(range.start, range.stop, noting_batches(called));
    CHECK((called == expected));
    CHECK((sieve.to_vector(range.start, range.stop) == expected));
    const PrimeRange lazy = primes(range.start, range.stop, options());
    CHECK((collect(lazy) == expected));
    CHECK((collect(lazy.reversed()) == Numbers(expected.rbegin(), expected.rend())));
  }
}

TEST_CASE("the lazy range sieves only what is asked of it, and can start again") {
  const PrimeRange all = primes(0, kMaxU64, options());
  for (int pass = 0; pass < 2; ++pass) CHECK(*std::ranges::next(all.begin(), 9999) == 104'729);
  CHECK(*all.reversed().begin() == kLastPrime);
  CHECK(collect(primes(8, 7).reversed()).empty());
}

TEST_CASE("an empty range gives nothing") {
  Sieve sieve(options());
  Numbers seen;
  sieve.count_every(8, 7, 1, noting_pairs(seen));
  sieve.for_each_gap(8, 7, 0, noting_pairs(seen));
  sieve.for_each(8, 7, noting_batches(seen));
  sieve.factor(8, 7, [&](u64 number, Sieve::Batch /*factors*/) { seen.push_back(number); });
  CHECK(seen.empty());
  CHECK((sieve.count(kMaxU64, 0) == 0 && sieve.sum(8, 7) == 0 && sieve.gaps(8, 7).empty()));
  CHECK((sieve.to_vector(8, 7).empty() && collect(primes(8, 7)).empty()));
  CHECK(sieve.count_residues(8, 7, 2) == Numbers{0, 0});
  CHECK(sieve.to_device(8, 7, {}, nullptr) == 0);
}

TEST_CASE("a wrong request is refused before any work") {
  Options eager = options();
  eager.progress = [](double /*done*/) { return false; };
  Sieve sieve(eager);
  CHECK(contains(message_of<MachineError>([&] { sieve.to_vector(0, kMaxU64); }), "MiB are free"));
  CHECK_THROWS_AS(sieve.to_vector(0, 100'000'000'000'000), MachineError);
  CHECK_THROWS_AS(sieve.count_tuplets(0, 9, 13), RequestError);
  CHECK_THROWS_AS(sieve.count_residues(0, 9, 0), RequestError);
  CHECK_THROWS_AS(sieve.count_every(0, 9, 0, {}), RequestError);
  CHECK_THROWS_AS(sieve.nth(0), RequestError);
  CHECK_THROWS_AS(sieve.nth_before(5, 10), RequestError);
  CHECK_THROWS_AS(Sieve({.devices = {-1}}), RequestError);
}

TEST_CASE("progress rises to 1, a call can be cancelled, and the sieve goes on working") {
  std::vector<double> reports;
  std::size_t allowed = 1;
  Options watched = options();
  watched.progress = [&](double done) {
    reports.push_back(done);
    return reports.size() < allowed;
  };
  Sieve sieve(watched);
  CHECK_THROWS_AS(sieve.count(0, 1'000'000), Cancelled);
  CHECK(reports.back() < 1);
  allowed = 1000;
  CHECK_THROWS_AS(sieve.for_each(100'000, 900'000, [](Sieve::Batch) { throw 5; }), int);
  CHECK(sieve.count(0, 1'000'000) == 78'498);
  CHECK((std::ranges::is_sorted(reports) && reports.back() == 1));
}

TEST_CASE("the progress of nth reaches 1, however small n is") {
  for (const u64 n : {1, 1000, 100'000}) {
    std::vector<double> reports;
    Sieve sieve(options());
    sieve.set_progress([&](double done) { return reports.emplace_back(done) <= 1; });
    sieve.nth(n);
    REQUIRE_FALSE(reports.empty());
    CHECK((std::ranges::is_sorted(reports) && reports.back() == 1));
  }
}

TEST_CASE("a call from the sieve's own callback throws, and the sieve goes on working") {
  Sieve sieve(options());
  CHECK_THROWS_AS(sieve.for_each(0, 99, [&](Sieve::Batch) { sieve.count(0, 9); }), RequestError);
  CHECK_THROWS_AS(sieve.factor(0, 99, [&](u64, Sieve::Batch) { sieve.nth(9); }), RequestError);
  sieve.set_progress([&](double /*done*/) {
    sieve.set_progress({});
    return true;
  });
  CHECK_THROWS_AS(sieve.sum(0, 99), RequestError);
  sieve.set_progress({});
  CHECK(sieve.count(0, 99) == 25);
}

TEST_CASE("each method gives the same counts, with a double check too") {
  for (const Method method : {Method::kAuto, Method::kSieve, Method::kCombinatorial}) {
    Sieve sieve(options());
    sieve.set_method(method);
    sieve.set_double_check(method != Method::kAuto);
    CHECK((sieve.count128(100, 1'000'000) == 78'473));
    CHECK(sieve.nth(100'000) == 1'299'709);
    CHECK(sieve.count_tuplets(0, 1000, 2) == 35);
    if (method != Method::kSieve) CHECK_THROWS_AS(sieve.count128(0, u128{1} << 90), RequestError);
  }
  CHECK_THROWS_AS(Sieve().set_method(Method{3}), RequestError);
}

TEST_CASE("a batch of numbers is tested") {
  Sieve sieve(options());
  std::vector<u8> answers(4, 7);
  sieve.are_prime(Numbers{1, 2, kStrongPseudoprimes.back(), kLastPrime}, answers);
  CHECK(answers == std::vector<u8>{0, 1, 0, 1});
  CHECK_THROWS_AS(sieve.are_prime(Numbers{2}, answers), RequestError);
}

TEST_CASE("a cancelled call resumes from its checkpoint") {
  const Folder folder;
  Sieve sieve(options());
  sieve.set_checkpoint(folder / "c");
  sieve.set_progress([](double done) { return done < 0.9; });
  CHECK_THROWS_AS(sieve.nth(200'000), Cancelled);
  sieve.set_progress({});
  CHECK(contains(message_of<RequestError>([&] { sieve.nth(5); }), "another job: 'nth 200000"));
  CHECK(contains(message_of<RequestError>([&] { sieve.to_vector(0, 9); }), "cannot be resumed"));
  CHECK(sieve.nth(200'000) == 2'750'159);
  sieve.set_checkpoint({});
  CHECK(sieve.nth(5) == 11);
}

TEST_CASE("a table is written, and answers within its range") {
  const Folder folder;
  Sieve(options()).export_table(0, 1'000'000, folder / "table");
  CHECK_THROWS_AS(Sieve().export_table(0, 9, folder / "table"), RequestError);
  Sieve table = Sieve::from_table(folder / "table");
  CHECK(table.count(0, 1'000'000) == 78'498);
  CHECK(table.nth(10'000) == 104'729);
  CHECK((table.is_prime(2) && table.is_prime(999'983) && !table.is_prime(999'981)));
  CHECK_THROWS_AS(table.is_prime(1'000'003), RequestError);
  CHECK_THROWS_AS(Sieve::from_table(folder.write("other", "no table at all")), DataError);
  CHECK_THROWS_AS(Sieve::from_table(folder / "none"), MachineError);
}

TEST_CASE("separate sieves work on separate threads, and within the caller's OpenMP region") {
  constexpr u32 kThreads = 4;
  const bool is_quick = on_whole_gpu() || processor_under_test() == Processor::kCpu;
  const auto range_of = [&](u64 index) {
    return Range{(is_quick ? 1'000'000'000'000'000 : 1'000'000) * index, kMaxU64}.first(
        is_quick ? 30'000'000 : 500'000);
  };
  Numbers expected;
  for (u32 index = 0; index < kThreads; ++index)
    expected.push_back(3 * expected_count(range_of(index)));

  // One is made outside the region, where it may plan for more threads than it then gets.
  std::vector<Sieve> sieves;
  for (u32 index = 0; index < kThreads; ++index) sieves.emplace_back(options());
  Numbers found(kThreads);
  const auto work = [&](u32 index) {
    const auto [start, stop] = range_of(index);
    found[index] = sieves[index].to_vector(start, stop).size() +
                   Sieve(options()).count(start, stop) + sieves[index].count(start, stop);
  };
  {
    std::vector<std::jthread> threads;
    for (u32 index = 0; index < kThreads; ++index) threads.emplace_back(work, index);
  }
  CHECK(std::exchange(found, Numbers(kThreads)) == expected);
#pragma omp parallel for num_threads(kThreads)
  for (u32 index = 0; index < kThreads; ++index) work(index);
  CHECK(found == expected);
}

TEST_CASE(
    "a pattern, a tuplet and a class apply to a sieve's later calls, until they are cleared") {
  Sieve sieve(options());
  sieve.set_pattern({{1, 0}, {2, 1}});
  CHECK(sieve.count(0, 1'000'000) == 7746);  // OEIS A092816
  CHECK(sieve.count128(0, 1000) == 37);
  CHECK(sieve.to_vector(0, 11) == Numbers{2, 5, 3, 7, 5, 11, 11, 23});
  CHECK(sieve.sum(0, 3) == 17);
  CHECK((sieve.nth(5) == 23 && sieve.nth_before(2, 23) == 5));
  CHECK(sieve.count_residues(0, 30, 4) == Numbers{0, 2, 1, 3});
  Numbers rows;
  sieve.count_every(0, 30, 20, [&](u64 x, u64 count) { rows.insert(rows.end(), {x, count}); });
  CHECK(rows == Numbers{20, 4, 30, 6});
  CHECK_THROWS_AS(sieve.gaps(0, 99), RequestError);
  CHECK_THROWS_AS(sieve.count_tuplets(0, 99, 2), RequestError);
  CHECK_THROWS_AS(sieve.count(0, kMaxU64), RequestError);
  CHECK_THROWS_AS(sieve.count128(0, kMaxU128), RequestError);
  CHECK_THROWS_AS(sieve.set_pattern({{0, 7}}), RequestError);

  sieve.set_tuplet(6, true);
  CHECK(sieve.count(0, 100) == 2);
  sieve.set_pattern({});
  sieve.set_residue_class(10, 7);
  CHECK(sieve.to_vector(0, 50) == Numbers{7, 17, 37, 47});
  CHECK(sieve.count_tuplets(0, 200, 2) == 4);
  CHECK(sieve.gaps(0, 100).back().size == 30);
  CHECK_THROWS_AS(sieve.export_table(0, 99, Folder() / "t"), RequestError);
  CHECK_THROWS_AS(sieve.set_residue_class(10, 10), RequestError);
  sieve.set_residue_class(1, 0);
  CHECK(sieve.count(0, 100) == 25);
}

}  // namespace
}  // namespace warpsieve::test
