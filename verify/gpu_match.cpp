// The audit's search and scatter, on the GPU.
#include <algorithm>

#include "kernels/scatter/scatter.hpp"
#include "kernels/search/search.hpp"
#include "sieve/gpu/context.hpp"
#include "verify/audit.hpp"

namespace warpsieve::verify {

void match_on_gpu(gpu::Context& context, std::span<const u64> primes, std::span<u64> entries,
                  std::span<u32> listed) {
  using namespace gpu;
  context.select();
  const DeviceLimits& limits = context.limits;
  const u64 batch_size = context.tuning.staging_bytes / sizeof(u64);
  const Stream own_stream;
  StreamHandle stream = own_stream.handle();

  DeviceBuffer<u64> keys(primes.size());
  DeviceBuffer<u32> words(listed.size());
  DeviceBuffer<u64> batch(std::min<u64>(batch_size, entries.size()));
  const DeviceBuffer<u32> places(batch.size());
  const DeviceBuffer<u64> dropped(1);
  const DeviceBuffer<std::byte> scratch(
      std::max(gpu::search_scratch_bytes(keys.size(), KeyOrder::kSorted, batch.size(), limits),
               gpu::scatter_scratch_bytes(batch.size(), keys.size(), limits)));
  keys.upload(primes, stream);
  words.zero(stream);
  for (u64 first = 0; first < entries.size(); first += batch.size()) {
    const std::span<u64> own =
        entries.subspan(first, std::min(batch.size(), entries.size() - first));
    batch.upload(own, stream);
    search({keys.span(), KeyOrder::kSorted, {batch.data(), own.size()}},
           ReplaceAndPlace{batch.data(), places.data()}, scratch.data(), limits, stream);
    gpu::scatter_bits({places.data(), own.size()}, {words.data(), keys.size(), dropped.data()},
                      scratch.span(), limits, stream);
    copy_bytes(own.data(), batch.data(), own.size_bytes(), stream);
  }
  copy_bytes(listed.data(), words.data(), words.bytes(), stream);
}

}  // namespace warpsieve::verify
