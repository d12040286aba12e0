#include "kernels/bits/fold.hpp"

#include <random>

#include "sieve/host_folds.hpp"
#include "support/catch.hpp"
#include "support/device_arrays.hpp"

namespace warpsieve::test {
namespace {

// The engine takes quicker ways to these, but a new fold relies on the general kernel.
TEST_CASE("the general kernel folds bits as the host does") {
  const Range range{1'000'000'007, 1'002'000'000};
  std::vector<u64> words(words_covering(range));
  std::ranges::generate(words, std::mt19937_64(1));
  clear_outside(range, words.data());
  const gpu::DeviceBuffer<u64> on_device = upload(words);

  for (const Fold& fold :
       std::vector<Fold>{SumOffsets{}, CountResidues{{}, 7}, CountResidues{{}, 999'983},
                         CountMasked{{}, {0x0f0f, u64{5} << 60}}}) {
    CAPTURE(fold.index());
    const FoldResult expected = fold_on_host({range, words.data()}, fold, 1);
    const auto summary = upload(std::vector<Summary>(1));
    const auto counters = upload(std::vector<u32>(expected.counters.size()));
    gpu::fold_bits({range, on_device.data()}, fold, {summary.data(), counters.data(), nullptr},
                   gpu::current_device_limits(), nullptr);
    const FoldResult found{range, download(summary).front(), download(counters)};
    CHECK(found.summary.primes == expected.summary.primes);
    CHECK(found.summary.total == expected.summary.total);
    CHECK(found.ends() == expected.ends());
    CHECK((found.counters == expected.counters));
  }
}

}  // namespace
}  // namespace warpsieve::test
