// What happens on machines that the shim can pretend to be.
#include "driver/driver.hpp"
#include "engines/select.hpp"
#include "shim/machine.hpp"
#include "support/catch.hpp"
#include "support/oracle.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::test {
namespace {

constexpr Range kLongJob{0, 10'000'000'000'000};
constexpr Range kHighJob{400'000'000'000'000, 400'000'003'000'000};

class Pretending {
 public:
  explicit Pretending(const shim::Machine& machine) { shim::machine() = machine; }
  Pretending(const Pretending&) = delete;
  Pretending& operator=(const Pretending&) = delete;
  ~Pretending() { shim::machine() = {}; }
};

TEST_CASE("without a usable GPU, auto takes the CPU and gpu says why") {
  for (const auto& [machine, reason] : std::vector<std::pair<shim::Machine, std::string>>{
           {{.driver_version = 0}, "no NVIDIA driver is installed"},
           {{.driver_version = 11080}, "supports CUDA 11.8, but this build needs CUDA 13"},
           {{.devices = 0}, "no NVIDIA GPU is visible"},
           {{.capability = 61}, "too old: it has compute capability 6.1"},
           {{.has_kernel_code = false}, "no code for this GPU"}}) {
    const Pretending pretending(machine);
    CHECK(select_engine({}, {kLongJob}).engine->name() == "cpu");
    CHECK(contains(
        message_of<MachineError>([] { select_engine({EngineChoice::kGpu}, {kLongJob}); }), reason));
  }
}

TEST_CASE("auto takes the GPU only for a job that repays its start") {
  CHECK(select_engine({}, {kLongJob}).engine->name() == "gpu");
  CHECK(select_engine({}, {{0, 1'000'000}}).engine->name() == "cpu");
  CHECK(select_engine({}, {{kMaxU64 - 10'000, kMaxU64}}).engine->name() == "cpu");
  CHECK(select_engine({.kernel = KernelChoice::kMod6}, {{0, 1'000'000}}).engine->name() == "gpu");
}

TEST_CASE("a GPU that was named and is missing is an error") {
  CHECK(contains(message_of<MachineError>([] { select_engine({.device = 3}, {kLongJob}); }),
                 "no GPU 3"));
}

TEST_CASE("a job that cannot fit in the free memory says what it needs") {
  const Pretending pretending({.memory_bytes = 200 * kMiB});
  const SelectedEngine gpu = select_engine({EngineChoice::kGpu}, {});
  CHECK(contains(message_of<MachineError>([&] {
                   gpu.engine->prepare({0, kMaxU64}, Need::kCount);
                 }),
                 "and only 199 MiB are free"));
  check_count(*gpu.engine, {0, 1'000'000});
}

TEST_CASE("the cap holds at every moment, and everything is freed") {
  const Pretending pretending({});
  {
    const SelectedEngine gpu = select_engine(
        {.engine = EngineChoice::kGpu, .kernel = KernelChoice::kMod6, .memory_bytes = 4 * kMiB},
        {});
    check_count(*gpu.engine, {kHighJob.start / 10, kHighJob.start / 10 + 3'000'000});
    check_count(*gpu.engine, kHighJob);
  }
  CHECK(shim::machine().peak_allocated_bytes > 2 * kMiB);
  CHECK(shim::machine().peak_allocated_bytes <= 4 * kMiB);
  CHECK(shim::machine().allocated_bytes == 0);
  CHECK(shim::machine().open_streams == 0);
}

TEST_CASE("sieving primes are kept between jobs") {
  const Pretending pretending({});
  const SelectedEngine gpu = select_engine({EngineChoice::kGpu}, {});
  gpu.engine->prepare(kHighJob, Need::kCount);
  const std::size_t launches = shim::machine().launches;
  gpu.engine->prepare(kHighJob, Need::kCount);
  gpu.engine->prepare({0, kHighJob.start / 100}, Need::kCount);
  CHECK(launches > 0);
  CHECK(shim::machine().launches == launches);
}

}  // namespace
}  // namespace warpsieve::test
