#include "sieve/gpu/list_work.hpp"

#include <algorithm>

#include "kernels/lists/lists.hpp"
#include "kernels/runtime/memory.hpp"
#include "kernels/scatter/scatter.hpp"
#include "kernels/search/search.hpp"

namespace warpsieve::gpu {

void ListWork::test(std::span<const u64> numbers, std::span<u8> answers) const {
  DeviceBuffer<u64> batch(std::min(batch_size, numbers.size()));
  const DeviceBuffer<u8> batch_answers(batch.size());
  for (u64 first = 0; first < numbers.size(); first += batch.size()) {
    const u64 size = std::min(batch.size(), numbers.size() - first);
    batch.upload(numbers.subspan(first, size), stream);
    test_numbers({batch.data(), size}, batch_answers.data(), limits, stream);
    copy_bytes(&answers[first], batch_answers.data(), size, stream);
  }
}

void ListWork::match(std::span<const u64> primes, std::span<u64> entries,
                     std::span<u32> listed) const {
  DeviceBuffer<u64> keys(primes.size());
  DeviceBuffer<u32> words(listed.size());
  DeviceBuffer<u64> batch(std::min(batch_size, entries.size()));
  const DeviceBuffer<u32> places(batch.size());
  const DeviceBuffer<u64> dropped(1);
  const DeviceBuffer<std::byte> scratch(
      std::max(search_scratch_bytes(keys.size(), KeyOrder::kSorted, batch.size(), limits),
               scatter_scratch_bytes(batch.size(), keys.size(), limits)));
  keys.upload(primes, stream);
  words.zero(stream);
  for (u64 first = 0; first < entries.size(); first += batch.size()) {
    const std::span<u64> own =
        entries.subspan(first, std::min(batch.size(), entries.size() - first));
    batch.upload(own, stream);
    search({keys.span(), KeyOrder::kSorted, {batch.data(), own.size()}},
           ReplaceAndPlace{batch.data(), places.data()}, scratch.data(), limits, stream);
    scatter_bits({places.data(), own.size()}, {words.data(), keys.size(), dropped.data()},
                 scratch.span(), limits, stream);
    copy_bytes(own.data(), batch.data(), own.size_bytes(), stream);
  }
  copy_bytes(listed.data(), words.data(), words.bytes(), stream);
}

}  // namespace warpsieve::gpu
