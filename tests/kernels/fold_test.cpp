#include "kernels/bits/fold.hpp"

#include <numeric>
#include <random>

#include "sieve/host_folds.hpp"
#include "support/catch.hpp"
#include "support/device_arrays.hpp"

namespace warpsieve::test {
namespace {

// The engine takes quicker ways to these, but a new fold relies on the general code.
TEST_CASE("both processors fold bits as a loop over their numbers does") {
  const Range range{1'000'000'007, 1'002'000'000};
  const u64 origin = range.start / 240 * 240;
  std::vector<u64> words(words_covering(range));
  std::vector<u64> numbers;
  std::mt19937_64 random(1);
  for (u64 number = origin, bit = 0; number <= range.stop; ++number) {
    if (std::gcd(number, 30) != 1) continue;
    if (number >= range.start && random() % 2 == 0) {
      words[bit / 64] |= u64{1} << bit % 64;
      numbers.push_back(number);
    }
    ++bit;
  }
  const gpu::DeviceBuffer<u64> on_device = upload(words);

  const auto check = [&](const Fold& fold, u64 total, u32 modulus) {
    const FoldResult on_host = fold_on_host({range, words.data()}, fold, 2);
    const auto summary = upload(std::vector<Summary>(1));
    const auto counters = upload(std::vector<u32>(on_host.counters.size()));
    gpu::fold_bits({range, on_device.data()}, fold, {summary.data(), counters.data(), nullptr},
                   gpu::current_device_limits(), nullptr);
    for (const FoldResult& found :
         {on_host, FoldResult{range, download(summary).front(), download(counters)}}) {
      CHECK(found.summary.primes == numbers.size());
      CHECK(found.summary.total == total);
      CHECK(found.ends() == Range{numbers.front(), numbers.back()});
      if (modulus == 0) continue;
      std::vector<i64> surplus(modulus);
      for (u64 i = 0; i < found.counters.size(); ++i) surplus[i % modulus] += found.counters[i];
      for (const u64 number : numbers) --surplus[number % modulus];
      CHECK(std::ranges::count(surplus, 0) == modulus);
    }
  };
  check(SumOffsets{}, std::accumulate(numbers.begin(), numbers.end(), 0 - origin * numbers.size()),
        0);
  for (const u32 modulus : {7, 999'983}) check(CountResidues{{}, modulus}, 0, modulus);
}

}  // namespace
}  // namespace warpsieve::test
