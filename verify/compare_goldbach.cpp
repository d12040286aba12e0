// Tries the primes in order for each even number, with none of the search's code.
#include <fmt/format.h>

#include <map>

#include "questions/goldbach/goldbach.hpp"
#include "verify/compare_answers.hpp"
#include "verify/oracles.hpp"
#include "verify/plain_answers.hpp"

namespace warpsieve::verify {
namespace {

constexpr u64 kComparedNumbers = 2'000'000;

// Answers from the oracle's bits within a range, and asks GMP outside it.
class PlainPrimes {
 public:
  PlainPrimes(const Engine& oracle, Range range)
      : range_(range), is_prime_(range.stop - range.start + 1) {
    read_bits(oracle, {range}, [&](const PrimeBits& bits) {
      for (u32 word = 0; word < bits.size(); ++word) {
        for_each_one(bits.words[word],
                     [&](u32 bit) { is_prime_[bits.number_at(word, bit) - range.start] = true; });
      }
    });
  }

  bool contains(u64 number) const {
    return number > 5 && range_.contains(number) ? is_prime_[number - range_.start]
                                                 : is_prime_by_gmp(number);
  }

 private:
  Range range_;
  std::vector<bool> is_prime_;
};

}  // namespace

void compare_goldbach(const Engine& engine, const Engine& oracle, Range range,
                      Comparison& comparison) {
  range.start = range.stop - std::min(range.stop - range.start, kComparedNumbers - 1);
  const PlainPrimes primes(oracle, range);
  std::vector<u64> tried{2};
  std::map<u64, LeastPrimeClass> classes;
  Digest expected_records;
  for (u64 half = std::max<u64>(divide_up(range.start, 2U), 2); half <= range.stop / 2; ++half) {
    std::size_t index = 0;
    while (!primes.contains(2 * half - tried[index])) {
      if (++index < tried.size()) continue;
      for (tried.push_back(tried.back() + 1); !is_prime_by_gmp(tried.back());) ++tried.back();
    }
    const u64 prime = tried[index];
    if (classes.empty() || prime > classes.rbegin()->first)
      expected_records.add({u128{2} * half, prime});
    ++classes.try_emplace(prime, LeastPrimeClass{prime, 0, 2 * half}).first->second.count;
  }

  Digest records;
  list_goldbach_records(engine, range, [&](u128 number, u128 prime) {
    records.add({number, prime});
  });
  comparison.record(fmt::format("goldbach {} {}", range.start, range.stop), records.text(),
                    expected_records.text());

  Digest found;
  Digest expected;
  for (const LeastPrimeClass& row : goldbach_histogram(engine, range))
    found.add({row.prime, row.count, row.first_number});
  for (const auto& [prime, row] : classes) expected.add({prime, row.count, row.first_number});
  comparison.record(fmt::format("goldbach {} {} --histogram", range.start, range.stop),
                    found.text(), expected.text());
}

}  // namespace warpsieve::verify
