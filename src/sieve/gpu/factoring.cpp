#include "sieve/gpu/factoring.hpp"

#include "kernels/factors/factor.hpp"

namespace warpsieve::gpu {
namespace {

constexpr u64 kRows = 1 + factors::kMostSievedFactors;  // the first holds the counts

}  // namespace

const u64 Factoring::kBytesPerNumber = kRows * sizeof(u32) + 1;

Factoring::Factoring(u32 segment_size, const DeviceLimits& limits)
    : limits_(limits),
      columns_(kRows * segment_size),
      starts_(divide_up(segment_size, kWarpSize) + 1) {}

void Factoring::write(Range segment, const PrimeStore& primes, Downloader& downloader,
                      const TextSink& sink) {
  const auto size = static_cast<u32>(segment.stop - segment.start + 1);
  const FactorTable table{segment.start, size, columns_.data(), columns_.data() + size};
  zero_bytes(columns_.data(), kRows * size * sizeof(u32), stream_.handle());
  fill_factor_table(table, primes.packed(), primes.count_up_to(square_root(segment.stop)), limits_,
                    stream_.handle());
  measure_factor_lines(table, starts_.data(), limits_, stream_.handle());
  stream_.synchronize();
  downloader.download_slices(
      {starts_.data(), table.slices() + 1}, 1,
      [&](u32 begin, u32 end, void* room, StreamHandle stream) {
        write_factor_lines(table, starts_.data(), begin, end, static_cast<char*>(room), stream);
      },
      [&](u64 /*piece*/, std::span<const u8> text) {
        sink({reinterpret_cast<const char*>(text.data()), text.size()});
      });
}

}  // namespace warpsieve::gpu
