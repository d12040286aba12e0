// The library's primes in device memory.
#include "kernels/runtime/stream.hpp"
#include "support/device_arrays.hpp"
#include "support/platform.hpp"
#include "warpsieve/warpsieve.hpp"

namespace warpsieve::test {
namespace {

TEST_CASE("a range's primes are left on the device, after the stream's earlier work") {
  const gpu::Stream stream;
  Sieve sieve;
  const u64 width = on_real_gpu() ? 10'000'000'000 : 3'000'000;
  const u64 high = on_real_gpu() ? 1'000'000'000'000'000'000 : 5'000'000'000;
  for (const Range range : {Range{0, width}, Range{3, 3}, Range{high, high + width},
                            Range{kMaxU64 - 5000, kMaxU64}, Range{kMaxU64 - 5, kMaxU64}}) {
    CAPTURE(range.start);
    std::vector<u64> expected = Sieve({Processor::kCpu}).to_vector(range.start, range.stop);
    gpu::DeviceBuffer<u64> primes(expected.size() + 1);
    primes.zero(stream.handle());
    CHECK(sieve.to_device(range.start, range.stop, {primes.data(), expected.size()},
                          stream.handle()) == expected.size());
    expected.push_back(0);
    CHECK((download(primes) == expected));
  }
}

TEST_CASE("an array that is too short is refused, and nothing is written past it") {
  const auto primes = upload(std::vector<u64>(78'498));
  Sieve sieve;
  for (const std::size_t size : {0, 78'497}) {
    CHECK(contains(message_of<RequestError>([&] {
                     sieve.to_device(0, 1'000'000, {primes.data(), size}, nullptr);
                   }),
                   "the range has at least"));
    CHECK(download(primes).at(size) == 0);
  }
  CHECK(sieve.to_device(0, 1'000'000, primes.span(), nullptr) == primes.size());
}

}  // namespace
}  // namespace warpsieve::test
