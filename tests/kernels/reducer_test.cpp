
#include <numeric>
#include <random>

#include "kernels/bits/bits.hpp"
#include "ones.hpp"
#include "questions/tally/reducers.hpp"
#include "support/answers.hpp"
#include "support/catch.hpp"
#include "support/device_arrays.hpp"
#include "support/engines.hpp"
#include "support/platform.hpp"

namespace warpsieve::test {
namespace {

// The engine takes quicker ways to these, but a new reducer relies on the general code.
TEST_CASE("both processors reduce bits as a loop over their numbers does") {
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

  const PrimeBits bits{range, on_device.data()};
  const gpu::DeviceLimits limits = gpu::current_device_limits();

  const auto ends = upload(std::vector<Range>(1));
  gpu::find_ends(bits, ends.data(), limits, nullptr);
  CHECK(download(ends).front() == Range{numbers.front(), numbers.back()});

  const auto check = [&]<class R>(const R& own, const std::vector<typename R::Cell>& expected) {
    using Cell = typename R::Cell;
    std::vector<Cell> on_host;
    const ReducerOf<R> reducer([&](Range /*piece*/) { return own; },
                               [&](const Piece& /*piece*/, const R& /*own*/, const Cell* cells) {
                                 on_host.assign(cells, cells + own.size());
                               },
                               {});
    HostReduction reduction(reducer, range, 2);
    reduction.add(PrimeBits{range, words.data()});
    reduction.finish();
    CHECK((on_host == expected));

    const auto cells = upload(std::vector<Cell>(own.size()));
    reducer.queue({range, limits, cells.data(), nullptr, {bits}});
    CHECK((download(cells) == expected));
  };
  const Window window = Window::of({}, range);
  for (const u32 modulus : {1, 7, 999'983}) {
    std::vector<u64> counts(modulus);
    std::vector<WideSum> sums(modulus);
    for (const u64 number : numbers) {
      ++counts[number % modulus];
      sums[number % modulus] += {number};
    }
    const Bins bins(window, range, 0, kMaxU128, modulus);
    check(CountMatches<u64>{bins}, counts);
    check(SumMembers{bins, Summand::kValue, MemberTable(window), false, false}, sums);
  }
}

TEST_CASE("the manual's new question serves any selection, height and engine") {
  const u128 top = u128{1} << 64;
  for (const Selection& selection :
       {Selection(), Selection::of_tuplets(3), Selection().within({10, 3}),
        Selection::of_pattern({{1, 0}, {2, 1}})}) {
    for (const WideRange range : {WideRange(0, 300'000), {top - 40'000, top + 40'000}}) {
      CAPTURE(selection.options(), static_cast<u64>(range.start));
      const std::vector<u128> members = collect_matches(cpu_engine(), selection, range);
      REQUIRE(!members.empty());
      std::vector<u64> expected(129);
      for (std::size_t i = 0; i < members.size(); i += selection.size())
        ++expected[std::popcount(static_cast<u64>(members[i])) + (members[i] >= top ? 1 : 0)];
      CHECK(ones_histogram(cpu_engine(), selection, range) == expected);
      CHECK(ones_histogram(engines_under_test().front().engine, selection, range) == expected);
    }
  }
}

}  // namespace
}  // namespace warpsieve::test
