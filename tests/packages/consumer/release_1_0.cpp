// Compiled against the headers of 1.0 and run with today's library. It uses every function that
// they declare, and every structure that passes between the two.
#include <cstdio>
#include <cstdlib>
#include <warpsieve/warpsieve.hpp>

namespace {

using Numbers = std::vector<std::uint64_t>;

void expect(bool holds, const char* what) {
  if (holds) return;
  std::printf("%s differs\n", what);
  std::exit(1);
}

void check_counts(warpsieve::Sieve& sieve) {
  expect(sieve.count(0, 1000) == 168, "count");
  expect(sieve.count_tuplets(0, 1000, 2) == 35, "count_tuplets");
  expect(sieve.count_residues(0, 100, 4) == Numbers{0, 11, 1, 13}, "count_residues");
  expect(sieve.sum(0, 100) == 1060, "sum");
  expect(sieve.nth(100) == 541 && sieve.nth_before(2, 100) == 89, "nth");
  expect(sieve.is_prime(97) && !sieve.is_prime(91), "is_prime");
  const warpsieve::Gap widest = sieve.gaps(0, 200).back();
  expect(widest.size == 14 && widest.count == 1 && widest.first_prime == 113, "gaps");
}

void check_callbacks(warpsieve::Sieve& sieve) {
  Numbers seen;
  const auto add_pair = [&](std::uint64_t a, std::uint64_t b) { seen.insert(seen.end(), {a, b}); };
  const auto add = [&](auto batch) { seen.insert(seen.end(), batch.begin(), batch.end()); };
  sieve.count_every(0, 100, 50, add_pair);
  sieve.for_each_gap(0, 200, 14, add_pair);
  sieve.for_each(90, 101, add);
  sieve.for_each_tuplet(10, 14, 2, add);
  sieve.factor(12, 12, [&](std::uint64_t /*number*/, auto factors) { add(factors); });
  expect(seen == Numbers{50, 15, 100, 25, 14, 113, 97, 101, 11, 13, 2, 2, 3}, "callbacks");
}

}  // namespace

int main() {
  bool goes_on = true;
  const warpsieve::Options options{
      warpsieve::Processor::kCpu, {}, 2, 64 << 20, [&](double /*done*/) { return goes_on; }};
  warpsieve::Sieve sieve(options);
  check_counts(sieve);
  check_callbacks(sieve);

  sieve.export_table(0, 1000, "release_1_0.wst", true);
  warpsieve::Sieve table = warpsieve::Sieve::from_table("release_1_0.wst", options);
  check_counts(table);

  Numbers walked;
  for (const auto prime : warpsieve::primes(0, 1000, options)) walked.push_back(prime);
  expect(walked == table.to_vector(0, 1000), "primes");

  goes_on = false;
  try {
    sieve.count(0, 100'000'000'000);
  } catch (const warpsieve::Cancelled&) {
    std::puts("all calls agree");
  }
}
