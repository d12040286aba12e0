// The public C++ interface, on whichever processor the test program has.

#include <map>
#include <thread>
#include <utility>

#include "support/folder.hpp"
#include "support/oracle.hpp"
#include "support/platform.hpp"
#include "support/wide.hpp"
#include "verify/oracles.hpp"
#include "warpsieve/warpsieve.hpp"

namespace warpsieve::test {
namespace {

using Numbers = std::vector<u64>;

constexpr u128 kPast = u128{1} << 64;

static_assert(std::ranges::input_range<PrimeRange> &&
              std::ranges::input_range<decltype(primes(0, 9).reversed())>);
static_assert(std::is_same_v<decltype(Sieve().count(0, 9)), u64> &&
              std::is_same_v<decltype(Sieve().count(0, u128{9})), u128>);

SieveOptions options() { return {.processor = processor_under_test()}; }

Numbers collect(const auto& range) {
  Numbers numbers;
  for (const auto prime : range) numbers.push_back(prime);
  return numbers;
}

Numbers narrow_primes_by_gmp(Range range) {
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
  sieve.for_each(10, 20, noting_batches(seen), {.tuplet = 4});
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
    const Numbers expected = narrow_primes_by_gmp(range);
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
  CHECK(sieve.sum_of(Summand::kLogarithm, 8, 7).digits == "0");
  CHECK(sieve.sum_residues(Summand::kValue, 8, 7, 3).size() == 3);
  CHECK((sieve.race(8, 7, 4, 1, 3, noting_pairs(seen)) == 0 && seen.empty()));
  CHECK((sieve.goldbach_histogram(8, 7).empty() && collect(primes(8, 7, {.tuplet = 2})).empty()));
}

TEST_CASE("a wrong request is refused before any work") {
  const CallOptions eager{.progress = [](double /*done*/) { return false; }};
  Sieve sieve(options());
  CHECK(contains(message_of<MachineError>([&] { sieve.to_vector(0, kMaxU64, eager); }),
                 "MiB are free"));
  CHECK_THROWS_AS(sieve.to_vector(0, 100'000'000'000'000, eager), MachineError);
  CHECK_THROWS_AS(sieve.to_vector(0, kMaxU128, eager), MachineError);
  CHECK_THROWS_AS(sieve.count_tuplets(0, 9, 13), RequestError);
  CHECK_THROWS_AS(sieve.count_residues(0, 9, 0, eager), RequestError);
  CHECK_THROWS_AS(sieve.count_residues(0, 9, (u64{1} << 32) + 4, eager), RequestError);
  CHECK_THROWS_AS(sieve.count_every(0, 9, 0, {}, eager), RequestError);
  CHECK_THROWS_AS(sieve.nth(0, eager), RequestError);
  CHECK_THROWS_AS(sieve.nth_before(5, 10), RequestError);
  CHECK_THROWS_AS(sieve.for_each_gap_by_merit(0, 9, -1, {}, eager), RequestError);
  CHECK_THROWS_AS(Sieve({.devices = {-1}}), RequestError);
}

TEST_CASE("an option that a call cannot take is refused by name") {
  Sieve sieve(options());
  const auto refusal = [&](const CallOptions& given) {
    return message_of<RequestError>([&] { sieve.count(0, 99, given); });
  };
  CHECK(contains(refusal({.tuplet = 2, .method = Method::kCombinatorial}), "tuplet and method"));
  CHECK(contains(refusal({.pattern = {{1, 0}}, .tuplet = 2}), "tuplet and pattern"));
  CHECK(contains(refusal({.mod = 4}), "give residue"));
  CHECK(contains(refusal({.residue = 1}), "give mod"));
  CHECK(contains(refusal({.by_first = true}), "give tuplet"));
  CHECK(contains(refusal({.tuplet = 0}), "tuplet is 0"));
  CHECK(contains(refusal({.from_zero = true}), "from_zero"));
  CHECK_THROWS_AS(sieve.goldbach_histogram(0, 99, {.tuplet = 2}), RequestError);
  CHECK_THROWS_AS(sieve.factor(0, 99, {}, {.mod = 4, .residue = 1}), RequestError);
  CHECK_THROWS_AS(primes(0, 99, {.checkpoint = "c"}).begin(), RequestError);
  CHECK_THROWS_AS(primes(0, 99, {.progress = [](double) { return true; }}).begin(), RequestError);
}

TEST_CASE("no argument and no result is truncated") {
  Sieve sieve(options());
  CHECK(sieve.count(0, 1e6) == 78'498);
  CHECK_THROWS_AS(sieve.count(-1, 9), RequestError);
  CHECK_THROWS_AS(sieve.count(0, 9.5), RequestError);
  CHECK_THROWS_AS(sieve.count(0, 1e23), RequestError);
  CHECK_THROWS_AS(sieve.nth(kMaxU128), RequestError);
  CHECK_THROWS_AS(sieve.prime_factors(kPast + 6), RequestError);
  CHECK_THROWS_AS(sieve.factor(0, kPast + 6, {}), RequestError);
  CHECK_THROWS_AS(sieve.race(0, kPast + 6, 4, 1, 3, {}), RequestError);
  CHECK_THROWS_AS(sieve.goldbach_histogram(0, kPast + 6), RequestError);
  CHECK_THROWS_AS(sieve.to_device(0, kPast + 6, {}, nullptr), RequestError);
  CHECK_THROWS_AS(sieve.export_table(0, kPast + 6, Folder() / "t"), RequestError);
  CHECK_THROWS_AS(primes(0, kPast + 6).begin(), RequestError);

  CHECK_THROWS_AS(sieve.nth(1, kLastPrime), RequestError);
  CHECK((sieve.nth(1, u128{kLastPrime}) == kPast + 13));

  // For an n of 1, the members are twice 2^127 - 1, and 2.
  const CallOptions high{.pattern = {{kMaxU128 / 2, 0}, {kMaxU128 / 2, 0}, {1, 1}}};
  CHECK(sieve.count(1, 1, high) == 1);
  CHECK_THROWS_AS(sieve.to_vector(1, 1, high), RequestError);
  CHECK_THROWS_AS(primes(1, 1, high).begin(), RequestError);
  CHECK_THROWS_AS(sieve.sum(1, 1, high), RequestError);
  const Sum256 sum = sieve.sum(1, u128{1}, high);
  CHECK((sum.high == 1 && sum.low == 0));
}

TEST_CASE("progress rises to 1, a call can be cancelled, and the sieve goes on working") {
  std::vector<double> reports;
  std::size_t allowed = 1;
  const CallOptions watched{.progress = [&](double done) {
    reports.push_back(done);
    return reports.size() < allowed;
  }};
  Sieve sieve(options());
  CHECK_THROWS_AS(sieve.count(0, 1'000'000, watched), Cancelled);
  CHECK(reports.back() < 1);
  allowed = 1000;
  CHECK_THROWS_AS(sieve.for_each(
                      100'000, 900'000, [](Sieve::Batch) { throw 5; }, watched),
                  int);
  CHECK(sieve.count(0, 1'000'000, watched) == 78'498);
  CHECK((std::ranges::is_sorted(reports) && reports.back() == 1));
}

TEST_CASE("the progress of nth reaches 1, however small n is") {
  for (const u64 n : {1, 1000, 100'000}) {
    std::vector<double> reports;
    Sieve(options()).nth(
        n, {.progress = [&](double done) { return reports.emplace_back(done) <= 1; }});
    REQUIRE_FALSE(reports.empty());
    CHECK((std::ranges::is_sorted(reports) && reports.back() == 1));
  }
}

TEST_CASE("a call from the sieve's own callback throws, and the sieve goes on working") {
  Sieve sieve(options());
  CHECK_THROWS_AS(sieve.for_each(0, 99, [&](Sieve::Batch) { sieve.count(0, 9); }), RequestError);
  CHECK_THROWS_AS(sieve.factor(0, 99, [&](u64, Sieve::Batch) { sieve.nth(9); }), RequestError);
  const CallOptions meddling{.progress = [&](double /*done*/) { return sieve.count(0, 9) == 4; }};
  CHECK_THROWS_AS(sieve.sum(0, 99, meddling), RequestError);
  CHECK(sieve.count(0, 99) == 25);
}

TEST_CASE("each method gives the same counts, with a double check too") {
  for (const Method method : {Method::kAuto, Method::kSieve, Method::kCombinatorial}) {
    Sieve sieve(options());
    CallOptions asked{.method = method, .double_check = method != Method::kAuto};
    CHECK((sieve.count(100, u128{1'000'000}, asked) == 78'473));
    CHECK(sieve.nth(100'000, asked) == 1'299'709);
    if (method != Method::kSieve)
      CHECK_THROWS_AS(sieve.count(0, u128{1} << 100, asked), RequestError);
    asked.tuplet = 2;
    if (method == Method::kCombinatorial) {
      CHECK_THROWS_AS(sieve.count(0, 1000, asked), RequestError);
    } else {
      CHECK(sieve.count(0, 1000, asked) == 35);
    }
  }
  CHECK_THROWS_AS(Sieve().count(0, 9, {.method = Method{3}}), RequestError);
}

TEST_CASE("a batch of numbers is tested") {
  Sieve sieve(options());
  std::vector<u8> answers(4, 7);
  sieve.are_prime(Numbers{1, 2, kStrongPseudoprimes.back(), kLastPrime}, answers);
  CHECK(answers == std::vector<u8>{0, 1, 0, 1});
  CHECK_THROWS_AS(sieve.are_prime(Numbers{2}, answers), RequestError);
  sieve.are_prime(std::vector<u128>{kPast + 13, 2, kPast + 2, 1}, answers);
  CHECK(answers == std::vector<u8>{1, 1, 0, 0});
  CHECK((sieve.is_prime(kPast + 13) && !sieve.is_prime(kPast + 2)));
}

TEST_CASE("a cancelled call resumes from its checkpoint") {
  const Folder folder;
  Sieve sieve(options());
  const CallOptions saved{.checkpoint = folder / "c"};
  CallOptions impatient = saved;
  impatient.progress = [](double done) { return done < 0.9; };
  CHECK_THROWS_AS(sieve.nth(200'000, impatient), Cancelled);
  CHECK(
      contains(message_of<RequestError>([&] { sieve.nth(5, saved); }), "another job: 'nth 200000"));
  CHECK(contains(message_of<RequestError>([&] { sieve.to_vector(0, 9, saved); }),
                 "cannot be resumed"));
  CHECK(sieve.nth(200'000, saved) == 2'750'159);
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

TEST_CASE("a pattern, a tuplet and a class apply to the one call that is given them") {
  Sieve sieve(options());
  const CallOptions germain{.pattern = {{1, 0}, {2, 1}}};
  CHECK(sieve.count(0, 1'000'000, germain) == 7746);  // OEIS A092816
  CHECK(sieve.count(0, u128{1000}, germain) == 37);
  CHECK(sieve.to_vector(0, 11, germain) == Numbers{2, 5, 3, 7, 5, 11, 11, 23});
  CHECK(sieve.sum(0, 3, germain) == 17);
  CHECK((sieve.nth(5, germain) == 23 && sieve.nth_before(2, 23, germain) == 5));
  CHECK(sieve.count_residues(0, 30, 4, germain) == Numbers{0, 2, 1, 3});
  Numbers rows;
  sieve.count_every(0, 30, 20, noting_pairs(rows), germain);
  CHECK(rows == Numbers{20, 4, 30, 6});
  CHECK(sieve.gaps(0, 99, germain).back().size == 30);  // from 53 to 83
  CHECK_THROWS_AS(sieve.count(0, 99, {.pattern = germain.pattern, .tuplet = 2}), RequestError);
  CHECK_THROWS_AS(sieve.for_each(0, kMaxU64, {}, germain), RequestError);
  CHECK_THROWS_AS(sieve.count(0, kMaxU128, germain), RequestError);
  CHECK_THROWS_AS(sieve.count(0, 99, {.pattern = {{0, 7}}}), RequestError);

  const CallOptions shifted{.pattern = {{1, 3}, {1, 5}}};
  CHECK((sieve.nth(1, shifted) == 0 && sieve.nth(1, 0, shifted) == 2));
  CHECK(sieve.count(0, 100, {.tuplet = 6, .by_first = true}) == 2);

  const CallOptions sevens{.mod = 10, .residue = 7};
  CHECK(sieve.to_vector(0, 50, sevens) == Numbers{7, 17, 37, 47});
  CHECK(sieve.count(0, 200, {.tuplet = 2, .mod = 10, .residue = 7}) == 4);
  CHECK(sieve.gaps(0, 100, sevens).back().size == 30);
  CHECK_THROWS_AS(sieve.export_table(0, 99, Folder() / "t", false, sevens), RequestError);
  CHECK_THROWS_AS(sieve.count(0, 99, {.mod = 10, .residue = 10}), RequestError);
  CHECK(sieve.count(0, 100) == 25);
}

using WideNumbers = std::vector<u128>;

// A selection, and its matches by a test of each n.
struct PlainSelection {
  CallOptions options;
  std::vector<LinearForm> forms;

  WideNumbers members_of(u128 n) const {
    WideNumbers members;
    for (const auto [a, b] : forms) members.push_back(a * n + b);
    return members;
  }

  WideNumbers starts_in(u128 start, u128 stop) const {
    const u128 reach = options.tuplet && !options.by_first ? forms.back().b : 0;
    WideNumbers starts;
    for (u128 n = start; n + reach <= stop; ++n) {
      const auto is_prime = [&](LinearForm form) {
        return verify::is_prime_by_gmp(form.a * n + form.b);
      };
      if (n % options.mod.value_or(1) == options.residue.value_or(0) &&
          std::ranges::all_of(forms, is_prime))
        starts.push_back(n);
    }
    return starts;
  }

  WideNumbers members_in(u128 start, u128 stop) const {
    WideNumbers all;
    for (const u128 n : starts_in(start, stop))
      std::ranges::copy(members_of(n), back_inserter(all));
    return all;
  }
};

std::vector<PlainSelection> plain_selections() {
  return {{{}, {{1, 0}}},
          {{.mod = 4, .residue = 1}, {{1, 0}}},
          {{.tuplet = 2}, {{1, 0}, {1, 2}}},
          {{.pattern = {{1, 0}, {2, 1}}, .mod = 4, .residue = 3}, {{1, 0}, {2, 1}}}};
}

template <class Number>
void check_bins(Sieve& sieve, const PlainSelection& plain, Number start, Number stop) {
  constexpr u64 kModulus = 7;
  constexpr u64 kStep = 10'000;
  const CallOptions& asked = plain.options;

  // Each row has its x, and then a total for each residue or one for all.
  const auto expected_rows = [&](u64 modulus, bool is_sum) {
    WideNumbers rows;
    for (u128 x = start; x != stop;) {
      x = std::min<u128>((x / kStep + 1) * kStep, stop);
      WideNumbers totals(modulus);
      for (const u128 n : plain.starts_in(start, x)) {
        for (const u128 term : is_sum ? plain.members_of(n) : WideNumbers{1})
          totals[n % modulus] += term;
      }
      rows.push_back(x);
      rows.insert(rows.end(), totals.begin(), totals.end());
    }
    return rows;
  };
  WideNumbers rows;
  const auto note_counts = [&](Number x, Sieve::Batch counts) {
    rows.push_back(x);
    rows.insert(rows.end(), counts.begin(), counts.end());
  };
  const auto note_sums = [&](Number x, std::span<const DecimalSum> sums) {
    rows.push_back(x);
    for (const DecimalSum& sum : sums) rows.push_back(wide(sum.digits));
  };
  const auto take_rows = [&] { return std::exchange(rows, {}); };
  const auto last_row = [](const WideNumbers& all) {
    return WideNumbers(all.end() - kModulus - 1, all.end());
  };

  const WideNumbers counts = expected_rows(kModulus, false);
  sieve.count_residues_every(start, stop, kModulus, kStep, note_counts, asked);
  CHECK((take_rows() == counts));
  note_counts(stop, sieve.count_residues(start, stop, kModulus, asked));
  CHECK((take_rows() == last_row(counts)));
  const auto note_count = [&](Number x, Number count) { rows.insert(rows.end(), {x, count}); };
  sieve.count_every(start, stop, kStep, note_count, asked);
  CHECK((sieve.count(start, stop, asked) == rows.back()));
  CHECK((take_rows() == expected_rows(1, false)));

  const WideNumbers sums = expected_rows(kModulus, true);
  sieve.sum_residues_every(Summand::kValue, start, stop, kModulus, kStep, note_sums, asked);
  CHECK((take_rows() == sums));
  note_sums(stop, sieve.sum_residues(Summand::kValue, start, stop, kModulus, asked));
  CHECK((take_rows() == last_row(sums)));
  const auto note_sum = [&](Number x, const DecimalSum& sum) { note_sums(x, {&sum, 1}); };
  sieve.sum_every(Summand::kValue, start, stop, kStep, note_sum, asked);
  CHECK((wide(sieve.sum_of(Summand::kValue, start, stop, asked).digits) == rows.back()));
  CHECK((take_rows() == expected_rows(1, true)));
}

template <class Number>
void check_gaps(Sieve& sieve, const PlainSelection& plain, Number start, Number stop) {
  constexpr u64 kLeast = 30;
  const WideNumbers starts = plain.starts_in(start, stop);
  std::map<u128, BasicGap<u128>> sizes;
  WideNumbers large;
  WideNumbers records;
  for (std::size_t i = 0; i + 1 < starts.size(); ++i) {
    const u128 size = starts[i + 1] - starts[i];
    if (size >= kLeast) large.insert(large.end(), {size, starts[i]});
    if (sizes.empty() || size > sizes.rbegin()->first)
      records.insert(records.end(), {size, starts[i]});
    ++sizes.try_emplace(size, BasicGap<u128>{size, 0, starts[i]}).first->second.count;
  }
  const auto is_same = [](const BasicGap<Number>& found, const auto& entry) {
    const auto [size, count, first_prime] = entry.second;
    return found.size == size && found.count == count && found.first_prime == first_prime;
  };
  CHECK(std::ranges::equal(sieve.gaps(start, stop, plain.options), sizes, is_same));

  WideNumbers seen;
  const auto note = [&](Number size, Number n) { seen.insert(seen.end(), {size, n}); };
  sieve.for_each_gap(start, stop, kLeast, note, plain.options);
  CHECK((std::exchange(seen, {}) == large));
  sieve.for_each_record_gap(start, stop, note, plain.options);
  CHECK((seen == records));
}

template <class Number>
void check_every_call(Number start, Number stop) {
  Sieve sieve(options());
  for (const PlainSelection& plain : plain_selections()) {
    CAPTURE(plain.forms.size(), plain.options.mod.value_or(1));
    const WideNumbers starts = plain.starts_in(start, stop);
    REQUIRE(starts.size() >= 3);
    CHECK(std::ranges::equal(sieve.to_vector(start, stop, plain.options),
                             plain.members_in(start, stop)));
    CHECK((sieve.nth(2, static_cast<Number>(starts[0]), plain.options) == starts[2]));
    CHECK((sieve.nth_before(2, static_cast<Number>(starts[2]), plain.options) == starts[0]));
    check_bins(sieve, plain, start, stop);
    check_gaps(sieve, plain, start, stop);
  }
}

TEST_CASE("every selection works with every call, with bounds of 64 bits") {
  check_every_call<u64>(0, 25'000);
}

TEST_CASE("every selection works with every call, with bounds of 128 bits") {
  check_every_call<u128>(kPast + 1000, kPast + 26'000);
}

TEST_CASE("a lazy range gives a selection's members, either way and across its stretches") {
  SieveOptions small = options();
  small.threads = 1;
  for (const PlainSelection& plain : plain_selections()) {
    const WideNumbers expected = plain.members_in(4, 100'000);
    const PrimeRange lazy = primes(4, 100'000, plain.options, small);
    CHECK(std::ranges::equal(collect(lazy), expected));
    CHECK(std::ranges::equal(collect(lazy.reversed()),
                             WideNumbers(expected.rbegin(), expected.rend())));
  }
  CHECK(collect(primes(0, 18, {.tuplet = 2})) == Numbers{3, 5, 5, 7, 11, 13});
  CHECK(*primes(0, kMaxU64, {.pattern = {{2, 1}, {1, 0}}}).begin() == 5);
}

TEST_CASE("a race takes sets of classes and any selection, and can start with the lead from zero") {
  constexpr u64 kStop = 30'000;
  Sieve sieve(options());
  for (const PlainSelection& plain : plain_selections()) {
    for (const u64 start : {0, 500}) {
      Numbers expected;
      i64 lead = 0;
      i64 leader = 0;
      for (const u128 n : plain.starts_in(0, kStop)) {
        lead += n % 5 == 1 || n % 5 == 4 ? 1 : n % 5 == 0 ? 0 : -1;
        if (lead == 0 || lead * leader > 0) continue;
        leader = lead;
        if (n >= start) expected.insert(expected.end(), {static_cast<u64>(n), lead > 0 ? 1U : 2U});
      }
      CallOptions asked = plain.options;
      asked.from_zero = start != 0;
      Numbers changes;
      CHECK(sieve.race(start, kStop, 5, {1, 4}, {2, 3}, noting_pairs(changes), asked) == lead);
      CHECK(changes == expected);
    }
  }
  Numbers changes;
  sieve.race(26'000, 27'000, 4, 1, 3, noting_pairs(changes), {.from_zero = true});
  CHECK(changes == Numbers{26'861, 1, 26'879, 3});
}

TEST_CASE("the library gives totals at many points, and estimates") {
  Sieve sieve(options());
  const std::array<u128, 3> points{100, 0, 10};
  CHECK((sieve.count_at(0, points) == std::vector<u128>{25, 0, 4}));
  CHECK((sieve.count_at(3, points, 2, {.tuplet = 2}) == std::vector<u128>{0, 8, 0, 0, 0, 2}));
  CHECK(sieve.count_at(0, {}).empty());
  const std::vector<DecimalSum> squares = sieve.sum_at(Summand::kSquare, 0, points);
  CHECK(squares.at(0).digits + " " + squares.at(2).digits == "65796 87");
  CHECK(li(10).digits == "6.1655995048");
  CHECK(riemann_r(10).digits == "4.5645831410");
  CHECK(warpsieve::expected_count(0, 1e9, {.tuplet = 2}).digits.starts_with("3425308.1"));
  CHECK_THROWS_AS(li(1), RequestError);
}

}  // namespace
}  // namespace warpsieve::test
