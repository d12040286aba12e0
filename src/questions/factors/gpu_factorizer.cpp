#include <algorithm>

#include "questions/factors/factor.hpp"
#include "questions/factors/factorizer.hpp"
#include "sieve/gpu/context.hpp"

namespace warpsieve::factors {
namespace {

using namespace gpu;

constexpr u64 kRows = 1 + kMostSievedFactors;  // the first holds the counts
// One number's column of factors, and a word towards the offset of its slice.
constexpr u64 kBytesPerNumber = kRows * sizeof(u32) + 1;
constexpr u64 kLeastSegment = 16 * kKiB;

// Factors a range, a segment at a time.
template <class Format>
class GpuFactorizer {
 public:
  GpuFactorizer(Context& context, Range range)
      : limits_(context.limits), workspace_(context.workspace()) {
    PrimeStore& primes = workspace_->primes;
    const PrimeNeeds needs{square_root(range.stop)};
    const u64 kept =
        primes.bytes_for(needs) + Downloader::device_bytes_for(workspace_->staging_bytes);
    const u64 least =
        kept + std::max(primes.working_bytes_for(needs), kLeastSegment * kBytesPerNumber);
    const u64 room = context.usable_bytes(least, workspace_->bytes()) - kept;
    segment_size_ = std::min({room / kBytesPerNumber, context.tuning.factored_segment,
                              std::max(range.stop - range.start, kLeastSegment)});

    workspace_->free_slots();
    primes.prepare(needs, stream_);
    columns_ = DeviceBuffer<u32>(kRows * segment_size_);
    starts_ = DeviceBuffer<u32>(divide_up(segment_size_, kWarpSize) + 1);
  }

  u64 segment_size() const { return segment_size_; }

  void write(Range segment, const files::ByteSink& output) {
    using Item = typename Format::Item;
    const PrimeStore& primes = workspace_->primes;
    const auto size = static_cast<u32>(segment.stop - segment.start + 1);
    const FactorTable table{segment.start, size, columns_.data(), columns_.data() + size};
    zero_bytes(columns_.data(), kRows * size * sizeof(u32), stream_.handle());
    fill_factor_table(table, primes.packed(), primes.count_up_to(square_root(segment.stop)),
                      limits_, stream_.handle());
    measure_factors<Format>(table, starts_.data(), limits_, stream_.handle());
    stream_.synchronize();

    workspace_->downloader().download_slices(
        {starts_.data(), table.slices() + 1}, sizeof(Item),
        [&](u32 begin, u32 end, void* room, StreamHandle stream) {
          write_factors<Format>(table, starts_.data(), begin, end, static_cast<Item*>(room),
                                stream);
        },
        [&](u64 /*piece*/, std::span<const u8> bytes) { output(bytes); });
  }

 private:
  DeviceLimits limits_;
  std::shared_ptr<Workspace> workspace_;
  Stream stream_;
  u64 segment_size_ = 0;
  DeviceBuffer<u32> columns_;
  DeviceBuffer<u32> starts_;
};

}  // namespace

template <class Format>
Worker<NoResult> start_on_gpu(gpu::Context& context, Range range) {
  return segment_worker(std::make_shared<GpuFactorizer<Format>>(context, range));
}

template Worker<NoResult> start_on_gpu<NumberFormat>(gpu::Context&, Range);
template Worker<NoResult> start_on_gpu<TextFormat>(gpu::Context&, Range);

}  // namespace warpsieve::factors
