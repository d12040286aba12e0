#include <fmt/format.h>

#include <algorithm>

#include "kernels/lists/lists.hpp"
#include "sieve/gpu/gpu_sieve.hpp"
#include "sieve/gpu_access.hpp"

namespace warpsieve {

namespace gpu {
namespace {

class GpuSource final : public PrimeSource {
 public:
  explicit GpuSource(std::shared_ptr<Context> context) : context_(std::move(context)) {}

  std::unique_ptr<PreparedSieve> prepare(Range range, Need need) override {
    return std::make_unique<GpuSieve>(*context_, range, need);
  }

  void test(std::span<const u64> numbers, std::span<u8> answers) override {
    test_batches(numbers, answers);
  }

  void test_wide(std::span<const u128> numbers, std::span<u8> answers) override {
    test_batches(numbers, answers);
  }

  std::string kernel() const override {
    if (context_->has_sieved_pattern) return "pattern";
    const auto& widths = context_->width_by_kernel;
    const auto widest =
        std::ranges::max_element(widths, {}, [](const auto& use) { return use.second; });
    const Kernel most_used =
        widest != widths.end() ? widest->first : usual_kernel(context_->kernel);
    return fmt::format("mod{}", modulus_of(most_used));
  }

 private:
  template <class Number>
  void test_batches(std::span<const Number> numbers, std::span<u8> answers) const {
    context_->select();
    const Stream stream;
    DeviceBuffer<Number> batch(
        std::min<u64>(context_->tuning.staging_bytes / sizeof(Number), numbers.size()));
    const DeviceBuffer<u8> batch_answers(batch.size());
    for (u64 first = 0; first < numbers.size(); first += batch.size()) {
      const u64 size = std::min(batch.size(), numbers.size() - first);
      batch.upload(numbers.subspan(first, size), stream.handle());
      test_numbers<Number>({batch.data(), size}, batch_answers.data(), context_->limits,
                           stream.handle());
      copy_bytes(&answers[first], batch_answers.data(), size, stream.handle());
    }
  }

  std::shared_ptr<Context> context_;
};

}  // namespace

Engine make_engine(const DeviceLimits& limits, const Tuning& tuning, KernelChoice kernel,
                   std::optional<u64> memory_cap) {
  const auto context = std::make_shared<Context>(limits, tuning, kernel, memory_cap);
  return {.name = "gpu",
          .memory_cap = memory_cap,
          .kernel = kernel,
          .source = std::make_shared<GpuSource>(context),
          .gpu = context};
}

}  // namespace gpu

int count_gpus() { return gpu::device_count(); }

std::vector<gpu::DeviceDescription> describe_gpus() {
  std::vector<gpu::DeviceDescription> devices(gpu::device_count());
  int index = 0;
  for (auto& device : devices) device = gpu::describe_device(index++);
  return devices;
}

int current_gpu() { return gpu::current_device(); }

void open_gpu(int device) { gpu::open_device(device); }

Engine make_gpu_engine(u32 threads, std::optional<u64> memory_cap, KernelChoice kernel) {
  gpu::require_kernel_code();
  Engine engine = gpu::make_engine(gpu::current_device_limits(), {}, kernel, memory_cap);
  engine.threads = threads;
  return engine;
}

}  // namespace warpsieve
