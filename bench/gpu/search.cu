#include "bench/gpu/baselines.hpp"
#include "bench/gpu/benchmarks.hpp"
#include "bench/gpu/harness.cuh"

namespace warpsieve::bench {
namespace {

// A tiny job is timed as the mean of many, queued together.
template <class Work>
double milliseconds_each(u64 queries, Work work) {
  const int calls = queries < 100'000 ? 100 : 1;
  return milliseconds([&] {
           for (int call = 0; call < calls; ++call) work();
         }) /
         calls;
}

// Ascending within each group, and over a range that random queries often hit.
struct Grouped {
  u64 keys;
  constexpr u64 operator()(u64 i) const { return i % 32 * keys / 8 + scramble(i) % (keys / 8); }
};

struct RandomBelow {
  u64 limit;
  constexpr u64 operator()(u64 i) const { return scramble(~i) % limit; }
};

void compare_sorted(u32 query_power, u32 key_power) {
  const DeviceBuffer<u64> keys(u64{1} << key_power);
  const DeviceBuffer<u64> queries(u64{1} << query_power);
  const DeviceBuffer<u32> expected(queries.size());
  const DeviceBuffer<u32> bounds(queries.size());
  const DeviceBuffer<std::byte> scratch(
      search_scratch_bytes(keys.size(), KeyOrder::kSorted, queries.size()));
  fill(keys, Random{1});
  fill(queries, Random{2});
  thrust_sort(keys.span());
  const double baseline = milliseconds_each(
      queries.size(), [&] { thrust_lower_bound(keys.span(), queries.span(), expected.data()); });
  const double ours = milliseconds_each(queries.size(), [&] {
    lower_bounds(keys.span(), KeyOrder::kSorted, queries.span(), bounds.span(), scratch.span(),
                 nullptr);
  });
  require_equal(bounds, expected);
  print_row(power_of_two(query_power) + " queries in " + power_of_two(key_power) + " sorted keys",
            baseline, ours);
}

void compare_grouped(u32 query_power, u32 key_power) {
  const DeviceBuffer<u64> keys(u64{1} << key_power);
  const DeviceBuffer<u64> room(keys.size());
  const DeviceBuffer<u64> queries(u64{1} << query_power);
  const DeviceBuffer<u8> expected(queries.size());
  const DeviceBuffer<u8> found(queries.size());
  const DeviceBuffer<std::byte> scratch(
      search_scratch_bytes(keys.size(), KeyOrder::kGroupsOf32, queries.size()));
  fill(keys, Grouped{keys.size()});
  fill(queries, RandomBelow{4 * keys.size()});
  const double baseline = milliseconds_each(queries.size(), [&] {
    thrust_sort_and_search(keys.span(), queries.span(), expected.data(), room.data());
  });
  const double ours = milliseconds_each(queries.size(), [&] {
    find_members(keys.span(), KeyOrder::kGroupsOf32, queries.span(), found.span(), scratch.span(),
                 nullptr);
  });
  require_equal(found, expected);
  print_row(power_of_two(query_power) + " queries in " + power_of_two(key_power) + " grouped keys",
            baseline, ours);
}

}  // namespace

void run_search() {
  print_heading("search", "Thrust");
  for (const u32 key_power : {10, 14, 20, 26}) compare_sorted(26, key_power);
  compare_sorted(10, 14);
  compare_grouped(0, 6);
  compare_grouped(10, 14);
  compare_grouped(3, 26);
  compare_grouped(7, 22);
  compare_grouped(10, 22);
  compare_grouped(16, 24);
  compare_grouped(26, 14);
  compare_grouped(26, 26);
}

}  // namespace warpsieve::bench
