#include "kernels/sort/sort.hpp"

#include <algorithm>
#include <random>

#include "support/catch.hpp"
#include "support/device_arrays.hpp"
#include "support/devices.hpp"
#include "support/platform.hpp"

namespace warpsieve::test {
namespace {

using Keys = std::vector<u32>;

void check_sort(u32 rows, u64 columns, const gpu::DeviceLimits& limits) {
  CAPTURE(rows, columns, limits.shared_bytes_per_block);
  std::mt19937 random(rows + columns);
  Keys matrix(rows * columns);
  Keys expected = matrix;
  for (u64 column = 0; column < columns; ++column) {
    // Some columns have few values, among them 0 and the largest.
    Keys keys(rows);
    for (u32& key : keys) key = column % 3 == 1 ? random() % 4 - 2 : random() >> column % 3 * 9;
    for (u32 row = 0; row < rows; ++row) matrix[row * columns + column] = keys[row];
    std::sort(keys.data(), keys.data() + rows);
    for (u32 row = 0; row < rows; ++row) expected[row * columns + column] = keys[row];
  }
  const gpu::DeviceBuffer<u32> on_device = upload(matrix);
  gpu::sort_columns(gpu::Matrix<u32>{on_device.data(), rows, columns}, limits, nullptr);
  CHECK((download(on_device) == expected));
  sort_columns(matrix, rows, columns);
  CHECK((matrix == expected));
}

TEST_CASE("short columns are sorted at every length") {
  for (u32 rows = 0; rows <= 70; ++rows) {
    for (const u64 columns : {0, 1, 131}) check_sort(rows, columns, gpu::current_device_limits());
  }
}

TEST_CASE("a short column of 64-bit keys is sorted at every length") {
  std::mt19937_64 random(3);
  for (u32 rows = 1; rows <= 70; ++rows) {
    std::vector<u64> keys(rows);
    std::ranges::generate(keys, std::ref(random));
    const gpu::DeviceBuffer<u64> on_device = upload(keys);
    gpu::sort_columns(gpu::Matrix<u64>{on_device.data(), rows, 1}, gpu::current_device_limits(),
                      nullptr);
    std::ranges::sort(keys);
    CHECK((download(on_device) == keys));
  }
}

TEST_CASE("long columns are sorted, in one pass or several") {
  std::mt19937 random(7);
  for (const u32 kib : {5, 48, 227}) {
    for (u32 power = 128; power <= 65536; power *= 2) {
      for (const u32 rows :
           {power / 2 + 1, power - u32(random() % (power / 2)), power - power / 65536}) {
        const bool is_large = !on_whole_gpu() && power > 4096;
        check_sort(rows, 1 + random() % (is_large ? 3 : 20), with_shared_kib(kib));
      }
    }
  }
  check_sort(65535, 9, gpu::current_device_limits());
}

TEST_CASE("a wrong matrix is refused untouched") {
  const gpu::DeviceBuffer<u32> matrix = upload(Keys(65536, 1));
  const auto refusal = [&](u64 rows, u64 columns) {
    return message_of<RequestError>([&] { sort_columns(matrix.span(), rows, columns, nullptr); });
  };
  CHECK(contains(refusal(3, 5), "65536 keys are not a matrix of 3 rows and 5 columns"));
  CHECK(contains(refusal(2, (u64{1} << 63) + 32768), "not a matrix"));
  CHECK(contains(refusal(65536, 1), "must be 0 to 65535"));
}

}  // namespace
}  // namespace warpsieve::test
