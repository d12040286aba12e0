#include "questions/functions/value_kernels.hpp"
#include "questions/functions/values.hpp"
#include "sieve/functions/gpu_marks.hpp"

namespace warpsieve::functions {
namespace {

// A launch adds up to so many pieces.
constexpr u64 kStopsAtOnce = 1 << 16;
constexpr u64 kCounts = kMostDivisors + 2;

class GpuValues final : public Values {
 public:
  GpuValues(gpu::Context& context, const ValueJob& job)
      : job_(job),
        limits_(context.limits),
        bytes_(value_bytes(job.function, job.range.stop)),
        marks_(context, job.function, {job.range, 1, job.tuning},
               {kStopsAtOnce * (sizeof(u64) + sizeof(LimbTotal)) + kCounts * sizeof(u32),
                job.fills_device ? 0.0 : bytes_}),
        values_(job.fills_device ? 0 : most_numbers() * bytes_) {}

  u64 most_numbers() const override { return marks_.most_rows(); }
  std::string plan() const override { return "sieve of prime powers"; }

  void fill(Range chunk, void* values) override {
    sieve(chunk, job_.fills_device ? values : values_.data());
    gpu::synchronize(stream());
    if (job_.fills_device) return;
    gpu::Downloader& downloader = marks_.workspace().downloader();
    const u64 bytes = (chunk.stop - chunk.start + 1) * bytes_;
    const u64 share = downloader.staging_bytes();
    const auto find = [&](u64 piece, void* /*room*/, gpu::StreamHandle /*stream*/) {
      return DeviceSpan<const u8>{values_.data() + piece * share,
                                  std::min(share, bytes - piece * share)};
    };
    downloader.download(divide_up(bytes, share), find, [&](u64 piece, std::span<const u8> own) {
      std::ranges::copy(own, static_cast<u8*>(values) + piece * share);
    });
  }

  std::vector<i128> add_up(Range chunk, std::span<const u64> stops) override {
    if (stops_.size() == 0) {
      stops_ = gpu::DeviceBuffer<u64>(kStopsAtOnce);
      totals_ = gpu::DeviceBuffer<LimbTotal>(kStopsAtOnce);
    }
    sieve(chunk, values_.data());
    std::vector<i128> sums;
    for (u64 start = chunk.start; !stops.empty();) {
      const std::span own = stops.first(std::min<u64>(kStopsAtOnce, stops.size()));
      std::vector<LimbTotal> totals(own.size());
      stops_.upload(own, stream());
      gpu::zero_bytes(totals_.data(), own.size() * sizeof(LimbTotal), stream());
      launch_sums({values_.data() + (start - chunk.start) * bytes_, bytes_, {start, own.back()}},
                  stops_.data(), static_cast<u32>(own.size()), totals_.data(), limits_, stream());
      gpu::copy_bytes(totals.data(), totals_.data(), own.size() * sizeof(LimbTotal), stream());
      for (const LimbTotal& total : totals) sums.push_back(static_cast<i128>(total.value()));
      start = own.back() + 1;
      stops = stops.subspan(own.size());
    }
    return sums;
  }

  void count(Range chunk, Histogram& histogram) override {
    std::vector<u32> counts(bytes_ == 1 ? 65 : kCounts);
    if (counts_.size() == 0) counts_ = gpu::DeviceBuffer<u32>(counts.size());
    counts_.zero(stream());
    sieve(chunk, values_.data());
    launch_counts({values_.data(), bytes_, chunk}, counts_.data(), limits_, stream());
    gpu::copy_bytes(counts.data(), counts_.data(), counts_.bytes(), stream());
    for (u64 index = 0; index < counts.size(); ++index) {
      if (counts[index] != 0) histogram.counts[static_cast<i64>(index) - 1] += counts[index];
    }
  }

 private:
  gpu::StreamHandle stream() const { return marks_.stream(); }

  void sieve(Range chunk, void* values) {
    const SieveLaunch launch =
        marks_.start_chunk(chunk.start, static_cast<u32>(chunk.stop - chunk.start + 1));
    launch_values(job_.function, job_.range.stop, launch, values, stream());
  }

  ValueJob job_;
  gpu::DeviceLimits limits_;
  u32 bytes_;
  DeviceMarks marks_;
  gpu::DeviceBuffer<u8> values_;
  gpu::DeviceBuffer<u64> stops_;
  gpu::DeviceBuffer<LimbTotal> totals_;
  gpu::DeviceBuffer<u32> counts_;
};

}  // namespace

std::unique_ptr<Values> start_on_gpu(gpu::Context& context, const ValueJob& job) {
  return std::make_unique<GpuValues>(context, job);
}

void zero_on_gpu(void* memory, u64 bytes, CudaStream stream) {
  gpu::zero_bytes(memory, bytes, stream);
  gpu::synchronize(stream);
}

}  // namespace warpsieve::functions
