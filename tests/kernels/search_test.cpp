#include "kernels/search/search.hpp"

#include <algorithm>
#include <random>

#include "support/catch.hpp"
#include "support/device_arrays.hpp"
#include "support/devices.hpp"
#include "support/platform.hpp"

namespace warpsieve::test {
namespace {

using gpu::DeviceBuffer;
using Numbers = std::vector<u64>;

// Few enough values that keys repeat and queries are often found, at both ends of the 64 bits.
Numbers draw(u64 count, u64 values, std::mt19937_64& random) {
  Numbers numbers(count);
  for (u64& number : numbers) number = random() % (values + 2) - values / 2 - 1;
  return numbers;
}

void check_search(u64 key_count, KeyOrder order, u64 query_count, const gpu::DeviceLimits& limits) {
  CAPTURE(key_count, order, query_count, limits.shared_bytes_per_block);
  std::mt19937_64 random(key_count + query_count);
  Numbers keys = draw(key_count, key_count, random);
  const Numbers queries = draw(query_count, key_count + 2, random);
  Numbers sorted = keys;
  std::ranges::sort(sorted);
  for (u64 first = 0; first < key_count; first += 32) {
    std::sort(&keys[first], &keys[first] + std::min<u64>(32, key_count - first));
  }
  if (order == KeyOrder::kSorted) keys = sorted;

  std::vector<u32> bounds;
  std::vector<u8> found;
  Numbers replaced;
  std::vector<u32> places;
  for (const u64 query : queries) {
    bounds.push_back(std::lower_bound(sorted.begin(), sorted.end(), query) - sorted.begin());
    found.push_back(std::binary_search(sorted.begin(), sorted.end(), query) ? 1 : 0);
    replaced.push_back(found.back() != 0 ? kMaxU64 : query);
    places.push_back(found.back() != 0 ? bounds.back() : kMaxU32);
  }

  const DeviceBuffer<u64> device_keys = upload(keys);
  const DeviceBuffer<u64> device_queries = upload(queries);
  const DeviceBuffer<u32> device_bounds(query_count);
  const DeviceBuffer<u8> device_found(query_count);
  const DeviceBuffer<u8> scratch(gpu::search_scratch_bytes(key_count, order, query_count, limits));
  CHECK(scratch.size() <= (key_count + query_count) * 8 * 115 / 100);
  const gpu::Search job{device_keys.span(), order, device_queries.span()};
  gpu::search(job, gpu::WriteBound{device_bounds.data()}, scratch.data(), limits, nullptr);
  gpu::search(job, gpu::WriteFound{device_found.data()}, scratch.data(), limits, nullptr);
  gpu::search(job, gpu::ReplaceFound{device_queries.data()}, scratch.data(), limits, nullptr);
  CHECK((download(device_bounds) == bounds));
  CHECK((download(device_found) == found));
  CHECK((download(device_queries) == replaced));

  const DeviceBuffer<u64> entries = upload(queries);
  gpu::search({device_keys.span(), order, entries.span()},
              gpu::ReplaceAndPlace{entries.data(), device_bounds.data()}, scratch.data(), limits,
              nullptr);
  CHECK((download(entries) == replaced));
  CHECK((download(device_bounds) == places));
  CHECK((download(device_keys) == keys));

  std::vector<u32> host_bounds(query_count);
  std::vector<u8> host_found(query_count);
  Numbers host_replaced = queries;
  lower_bounds(keys, order, queries, host_bounds);
  find_members(keys, order, queries, host_found);
  replace_found(keys, order, host_replaced);
  CHECK((host_bounds == bounds && host_found == found && host_replaced == replaced));
}

TEST_CASE("small searches agree with the standard library") {
  for (const KeyOrder order : {KeyOrder::kSorted, KeyOrder::kGroupsOf32}) {
    for (const u64 keys : {0, 1, 31, 32, 33, 64, 1000, 16384}) {
      for (const u64 queries : {0, 1, 9, 200}) {
        check_search(keys, order, queries, gpu::current_device_limits());
      }
    }
  }
}

TEST_CASE("many queries agree with the standard library, at each height of the tree") {
  for (const u32 kib : {1, 48, 227}) {
    gpu::DeviceLimits limits = with_shared_kib(kib);
    limits.multiprocessors = 2;
    for (const u64 keys : {0, 1, 63, 64, 65, 519, 4096, 4097, 16384, 16385, 40'007}) {
      check_search(keys, KeyOrder::kSorted, 9 * limits.threads_per_block + 901, limits);
    }
  }
}

TEST_CASE("grouped keys are shared among blocks, or sorted, when that pays") {
  const gpu::DeviceLimits limits = with_shared_kib(48);
  const u64 keys = on_whole_gpu() ? 1'000'003 : 70'001;
  CHECK(gpu::search_scratch_bytes(keys, KeyOrder::kGroupsOf32, 10, limits) == 80);
  check_search(keys, KeyOrder::kGroupsOf32, 10, limits);
  const u64 queries = on_whole_gpu() ? 600'000 : 16000;
  CHECK(gpu::search_scratch_bytes(keys, KeyOrder::kGroupsOf32, queries, limits) > 8 * keys);
  check_search(keys, KeyOrder::kGroupsOf32, queries, limits);
}

TEST_CASE("many grouped keys are searched for among fewer queries, once those are sorted") {
  const gpu::DeviceLimits limits = with_shared_kib(48);
  for (const u64 queries : {4001, on_whole_gpu() ? 60'000 : 4096}) {
    const u64 keys = on_whole_gpu() ? 1'000'003 : 70'001;
    CHECK(gpu::search_scratch_bytes(keys, KeyOrder::kGroupsOf32, queries, limits) ==
          16 * queries + 8);
    check_search(keys, KeyOrder::kGroupsOf32, queries, limits);
  }
}

TEST_CASE("queries found in any group become -1") {
  Numbers keys;
  for (const u64 first : {2, 95, 1}) {
    for (u64 i = 0; i < 32; ++i) keys.push_back(first + 2 * i);
  }
  const DeviceBuffer<u64> device_keys = upload(keys);
  const DeviceBuffer<u64> queries = upload(Numbers{7, 75, 95, 106});
  replace_found(device_keys.span(), KeyOrder::kGroupsOf32, queries.span(), {}, nullptr);
  CHECK(download(queries) == Numbers{kMaxU64, 75, kMaxU64, 106});
}

TEST_CASE("a search refuses wrong shapes and too little scratch before it reads or writes") {
  const auto refusal = [](u64 keys, u64 queries, u64 answers) {
    return message_of<RequestError>([&] {
      lower_bounds({nullptr, keys}, KeyOrder::kSorted, {nullptr, queries}, {nullptr, answers}, {},
                   nullptr);
    });
  };
  CHECK(contains(refusal(5, 3, 2), "3 queries, but 2 answers"));
  CHECK(contains(refusal(u64{1} << 32, 3, 3), "the number of keys"));
  const u64 needed = search_scratch_bytes(1 << 24, KeyOrder::kSorted, 1 << 24);
  CHECK(contains(refusal(1 << 24, 1 << 24, 1 << 24), "needs " + std::to_string(needed) + " bytes"));
}

}  // namespace
}  // namespace warpsieve::test
