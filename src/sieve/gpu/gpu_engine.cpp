#include <fmt/format.h>

#include <algorithm>

#include "kernels/lists/lists.hpp"
#include "kernels/sieve/trial.hpp"
#include "sieve/gpu/gpu_sieve.hpp"
#include "sieve/gpu_access.hpp"

namespace warpsieve {

namespace gpu {
namespace {

// For each multiprocessor. Proving them all prime takes about 20 ms.
constexpr double kTestsPerLaunch = 30'000;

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
    const auto timely = static_cast<u64>(kTestsPerLaunch * context_->limits.strength());
    DeviceBuffer<Number> batch(
        std::min<u64>({context_->tuning.staging_bytes / sizeof(Number), timely, numbers.size()}));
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

// A second route's segments are shorter by a quarter, so that they end at other places.
DeviceLimits second_limits(DeviceLimits limits) {
  constexpr u32 kLeastShared = 48 * kKiB;
  const u32 shared = limits.shared_bytes_per_block;
  limits.shared_bytes_per_block = std::max(shared / 4 * 3, std::min(shared, kLeastShared));
  limits.has_quick_doubles = false;
  return limits;
}

// Many of its primes fall in another tier, which marks in another way.
Tuning second_tuning(Tuning tuning) {
  tuning.dense_hits_in_bits *= 2;
  tuning.medium_hits *= 2;
  tuning.listed_above_lengths_in_bits /= 2;
  return tuning;
}

Engine engine_on(const std::shared_ptr<Context>& context);

Engine second_route_of(Context& first, u32 threads, Engine::Route route) {
  first.select();
  first.free_kept_memory();
  // It may end on a thread that has another GPU as its own.
  const auto free = [](Context* own) {
    try {
      own->select();
    } catch (const MachineError&) {
      // The job has failed already.
    }
    delete own;
  };
  const KernelChoice kernel =
      route == Engine::Route::kMostDifferent && first.kernel == KernelChoice::kAuto
          ? KernelChoice::kMod6
          : KernelChoice::kAuto;
  Engine engine = engine_on({new Context(second_limits(first.limits), second_tuning(first.tuning),
                                         kernel, first.memory_cap, &first),
                             free});
  engine.threads = threads;
  return engine;
}

Engine engine_on(const std::shared_ptr<Context>& context) {
  return {.name = "gpu",
          .memory_cap = context->memory_cap,
          .kernel = context->is_second_route ? KernelChoice::kAuto : context->kernel,
          .source = std::make_shared<GpuSource>(context),
          .gpu = context,
          .speed = context->limits.speed(),
          .is_second_route = context->is_second_route,
          .second_route =
              [context](u32 threads, Engine::Route route) {
                return second_route_of(*context, threads, route);
              },
          .take_checksum = [context] { return context->take_checksum(); }};
}

}  // namespace

Engine make_engine(const DeviceLimits& limits, const Tuning& tuning, KernelChoice kernel,
                   std::optional<u64> memory_cap) {
  return engine_on(std::make_shared<Context>(limits, tuning, kernel, memory_cap));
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

double measure_gpu() { return gpu::measure_multiprocessor_speed(); }

Engine make_gpu_engine(u32 threads, std::optional<u64> memory_cap, KernelChoice kernel,
                       double multiprocessor_speed) {
  gpu::require_kernel_code();
  gpu::DeviceLimits limits = gpu::current_device_limits();
  limits.multiprocessor_speed = multiprocessor_speed;
  Engine engine = gpu::make_engine(limits, {}, kernel, memory_cap);
  engine.threads = threads;
  return engine;
}

}  // namespace warpsieve
