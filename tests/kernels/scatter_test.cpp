#include "kernels/scatter/scatter.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <random>

#include "kernels/scatter/plan.hpp"
#include "support/catch.hpp"
#include "support/device_arrays.hpp"
#include "support/devices.hpp"
#include "support/platform.hpp"

namespace warpsieve::test {
namespace {

using gpu::DeviceBuffer;
using Words = std::vector<u32>;

Words indices_like(const std::string& kind, u64 count, u64 bits, std::mt19937_64& random) {
  const std::map<std::string, std::function<u64(u64)>> kinds{
      {"random", [&](u64) { return random() % bits; }},
      {"sorted", [&](u64 i) { return i * bits / count; }},
      {"all equal", [&](u64) { return bits - 1; }},
      {"hot band", [&](u64 i) { return random() % (i % 10 == 0 ? bits : bits / 500 + 1); }},
      {"Zipf", [&](u64) { return random() % bits >> random() % 24; }},
      {"strided", [&](u64 i) { return i * 96 % bits; }},
      {"some too large", [&](u64) { return random() % (bits + bits / 4 + 1); }},
      {"sorted past the end", [&](u64 i) { return bits + i - count / 2; }}};
  const auto& index_at = kinds.at(kind);
  Words indices(count);
  for (u64 i = 0; i < count; ++i) indices[i] = static_cast<u32>(index_at(i));
  return indices;
}

void check_scatter(const Words& indices, u64 bits, u64 scratch_bytes,
                   const gpu::DeviceLimits& limits, u32 skipped = 0) {
  Words expected(divide_up(bits, 32U) + 1, 0x80000100);
  Words by_host = expected;
  const DeviceBuffer<u32> words = upload(expected);
  const std::span<const u32> used = std::span(indices).subspan(skipped);
  for (const u32 index : used) {
    if (index < bits) expected[index / 32] |= 1U << index % 32;
  }
  const u64 too_large = std::ranges::count_if(used, [&](u32 index) { return index >= bits; });

  const DeviceBuffer<u32> device_indices = upload(indices);
  const DeviceBuffer<u64> out_of_range(1);
  const DeviceBuffer<std::byte> scratch(scratch_bytes);
  gpu::scatter_bits({device_indices.data() + skipped, used.size()},
                    {words.data(), bits, out_of_range.data()}, scratch.span(), limits, nullptr);
  CHECK((download(words) == expected));
  CHECK(download(out_of_range)[0] == too_large);
  CHECK(scatter_bits(used, by_host, bits) == too_large);
  CHECK((by_host == expected));
}

TEST_CASE("a scatter sets the bits of every kind of input, and keeps the others") {
  std::mt19937_64 random(1);
  for (const gpu::DeviceLimits& limits : {with_shared_kib(8), gpu::current_device_limits()}) {
    for (const u64 bits : {u64{1}, u64{70'001}, on_whole_gpu() ? u64{300'000'007} : 9'000'007}) {
      const u64 count = gpu::ScatterPlan(bits, limits).least_pass_size() + random() % 5000;
      const u64 scratch = gpu::ScatterPlan(bits, limits).scratch_bytes(count);
      CHECK(gpu::scatter_scratch_bytes(count, bits, limits) <= count * 4 * 115 / 100);
      for (const std::string kind : {"random", "sorted", "all equal", "hot band", "Zipf", "strided",
                                     "some too large", "sorted past the end"}) {
        CAPTURE(limits.shared_bytes_per_block, bits, kind);
        check_scatter(indices_like(kind, count, bits, random), bits, scratch, limits);
      }
    }
  }
}

TEST_CASE("a scatter works with any scratch, and from any address") {
  std::mt19937_64 random(2);
  const gpu::DeviceLimits limits = with_shared_kib(48);
  constexpr u64 kBits = 3'000'000;
  const u64 count = 7 * gpu::ScatterPlan(kBits, limits).least_pass_size() / 2;
  const Words indices = indices_like("some too large", count, kBits, random);
  const u64 wanted = gpu::scatter_scratch_bytes(count, kBits, limits);
  REQUIRE(wanted > 4 * count);
  u32 skipped = 0;
  for (const u64 scratch : {wanted, wanted * 2 / 5, u64{1000}, u64{0}}) {
    CAPTURE(scratch);
    check_scatter(indices, kBits, scratch, limits, ++skipped);
  }
}

TEST_CASE("a scatter reaches the last bit of a large bitset") {
  std::mt19937_64 random(3);
  const u64 bits = u64{1} << (on_whole_gpu() ? 32 : 24);
  Words indices = indices_like("random", bits / 60, bits, random);
  indices[5] = static_cast<u32>(bits - 1);
  for (const gpu::DeviceLimits& limits : {with_shared_kib(48), gpu::current_device_limits()}) {
    check_scatter(indices, bits, gpu::scatter_scratch_bytes(indices.size(), bits, limits), limits);
  }
}

TEST_CASE("a scatter takes empty input, and refuses wrong shapes before writing") {
  check_scatter({}, 100, 0, gpu::current_device_limits());
  check_scatter({0, 7}, 0, 0, gpu::current_device_limits());

  const DeviceBuffer<u32> indices = upload(Words{1, 2});
  const DeviceBuffer<u32> words = upload(Words{0, 0});
  const DeviceBuffer<u64> out_of_range = upload(std::vector<u64>{77});
  const auto refusal = [&](u64 bits, u64* counter, Scratch scratch) {
    return message_of<RequestError>(
        [&] { scatter_bits(indices.span(), words.span(), bits, counter, scratch, nullptr); });
  };
  CHECK(contains(refusal(65, out_of_range.data(), {}), "has 2 elements, but needs 3"));
  CHECK(contains(refusal((u64{1} << 32) + 1, out_of_range.data(), {}), "0 to 4294967296"));
  CHECK(contains(refusal(64, nullptr, {}), "out_of_range"));
  CHECK(contains(
      refusal(64, out_of_range.data(), {reinterpret_cast<std::byte*>(words.data() + 1), 4}),
      "aligned"));
  CHECK(download(words) == Words{0, 0});
  CHECK(download(out_of_range)[0] == 77);
}

void check_runs(const Words& keys, Banding banding, const Words& grouped,
                const std::vector<u16>& run_ends) {
  for (u64 tile = 0; tile < banding.tiles(keys.size()); ++tile) {
    const u64 first = tile * banding.tile_size;
    std::vector<Words> expected(banding.bands);
    for (u64 i = first; i < std::min<u64>(keys.size(), first + banding.tile_size); ++i) {
      if (keys[i] >> banding.shift < banding.bands) {
        expected[keys[i] >> banding.shift].push_back(keys[i]);
      }
    }
    const u32* run = &grouped[first];
    for (u32 band = 0; band < banding.bands; ++band) {
      const u32* end = &grouped[first] + run_ends[tile * banding.bands + band];
      REQUIRE(std::is_permutation(run, end, expected[band].begin(), expected[band].end()));
      run = end;
    }
  }
}

TEST_CASE("grouping alone orders each tile by band") {
  std::mt19937_64 random(4);
  for (const Banding banding : {Banding{100, 25, 1024}, Banding{4096, 20, 3072}, {37, 31, 2048}}) {
    const Words keys = indices_like("random", 7001, u64{1} << 32, random);
    Words grouped(banding.tiles(keys.size()) * banding.tile_size);
    std::vector<u16> run_ends(banding.tiles(keys.size()) * banding.bands);
    const DeviceBuffer<u32> device_keys = upload(keys);
    const DeviceBuffer<u32> device_grouped = upload(grouped);
    const DeviceBuffer<u16> device_ends = upload(run_ends);
    group_by_band(device_keys.span(), banding, device_grouped.span(), device_ends.span(), nullptr);
    check_runs(keys, banding, download(device_grouped), download(device_ends));
    group_by_band(keys, banding, grouped, run_ends);
    check_runs(keys, banding, grouped, run_ends);

    run_ends.pop_back();
    CHECK_THROWS_AS(group_by_band(keys, banding, grouped, run_ends), RequestError);
    CHECK_THROWS_AS(group_by_band(keys, {1, 0, 1000}, grouped, run_ends), RequestError);
  }
}

}  // namespace
}  // namespace warpsieve::test
