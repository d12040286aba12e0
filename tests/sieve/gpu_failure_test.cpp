// What happens on machines that the shim can pretend to be.
#include <set>

#include "algorithms/patterns/tuplets.hpp"
#include "api/select.hpp"
#include "kernels/runtime/device.hpp"
#include "schedule/scheduler.hpp"
#include "shim/machine.hpp"
#include "support/catch.hpp"
#include "support/oracle.hpp"
#include "warpsieve/warpsieve.hpp"

namespace warpsieve::test {
namespace {

constexpr Range kLongJob{0, 10'000'000'000'000};
constexpr Range kHighJob{400'000'000'000'000, 400'000'003'000'000};

class Pretending {
 public:
  explicit Pretending(const shim::Machine& machine) { shim::machine() = machine; }
  Pretending(const Pretending&) = delete;
  Pretending& operator=(const Pretending&) = delete;
  ~Pretending() {
    shim::machine() = {};
    gpu::use_device(0);
  }
};

TEST_CASE("without a usable GPU, auto takes the CPU and gpu says why") {
  for (const auto& [machine, reason] : std::vector<std::pair<shim::Machine, std::string>>{
           {{.driver_version = 0}, "no NVIDIA driver is installed"},
           {{.driver_version = 11080}, "supports CUDA 11.8, but this build needs CUDA 13"},
           {{.devices = 0}, "no NVIDIA GPU is visible"},
           {{.capability = 61}, "too old: it has compute capability 6.1"},
           {{.has_kernel_code = false}, "no code for this GPU"}}) {
    const Pretending pretending(machine);
    CHECK(select_engines({}, {kLongJob}).first().name() == "cpu");
    CHECK(
        contains(message_of<MachineError>([] { select_engines({EngineChoice::kGpu}, {kLongJob}); }),
                 reason));
  }
}

TEST_CASE("auto takes the GPU only for a job that repays its start") {
  CHECK(select_engines({}, {kLongJob}).first().name() == "gpu");
  CHECK(select_engines({}, {{0, 1'000'000}}).first().name() == "cpu");
  CHECK(select_engines({}, {{kMaxU64 - 10'000, kMaxU64}}).first().name() == "cpu");
  CHECK(select_engines({.kernel = KernelChoice::kMod6}, {{0, 1'000'000}}).first().name() == "gpu");
}

TEST_CASE("a GPU that was named and is missing is an error") {
  CHECK(contains(message_of<MachineError>([] {
                   select_engines({.devices = {0, 3}}, {kLongJob});
                 }),
                 "no GPU 3"));
}

TEST_CASE("each GPU gets an engine, and each rank takes one GPU in turn") {
  const Pretending pretending({.devices = 3});
  const auto devices_of = [](EngineOptions options) {
    options.engine = EngineChoice::kGpu;
    const Selection selection = select_engines(options, {});
    std::vector<int> devices;
    for (const auto& engine : selection.engines) {
      engine->attach();
      devices.push_back(gpu::current_device());
    }
    return devices;
  };
  CHECK(devices_of({}) == std::vector{0});
  CHECK(devices_of({.devices = {2, 1}}) == std::vector{2, 1});
  CHECK(devices_of({.takes_all_devices = true}) == std::vector{0, 1, 2});
  CHECK(devices_of({.device_turn = 4}) == std::vector{1});
  CHECK(devices_of({.devices = {2, 0}, .device_turn = 2}) == std::vector{2});

  // The shim refuses a launch on a stream of another device than the thread's.
  const Selection all =
      select_engines({.engine = EngineChoice::kGpu, .takes_all_devices = true}, {});
  CHECK(count_tuplets(all.crew(), {{0, 10'000'000}}, 1) == 664'579);
}

TEST_CASE("the library leaves the caller's device as it was, in callbacks too") {
  const Pretending pretending({.devices = 3});
  gpu::use_device(1);
  std::set<int> seen;
  const auto note_and_meddle = [&](auto... /*ignored*/) {
    seen.insert(gpu::current_device());
    gpu::use_device(0);
    return true;
  };
  for (const std::vector<int>& devices : {std::vector<int>{}, {2}, {2, 0}}) {
    Sieve sieve({.processor = Processor::kGpu, .devices = devices, .progress = note_and_meddle});
    CHECK(sieve.count(0, 1'000'000) == 78'498);
    sieve.for_each(0, 1'000'000, note_and_meddle);
    CHECK_THROWS(sieve.for_each(100'000, 200'000, [](Sieve::Batch) { throw 0; }));
    for (const auto prime : primes(100'000, 200'000, {Processor::kGpu, devices})) {
      static_cast<void>(prime);
      seen.insert(gpu::current_device());
    }
    seen.insert(gpu::current_device());
  }
  CHECK_THROWS_AS(Sieve({Processor::kGpu, {0, 7}}).count(0, 9), MachineError);
  seen.insert(gpu::current_device());
  CHECK(seen == std::set{1});
}

TEST_CASE("a launch or an allocation that fails at any point is an error, and frees everything") {
  for (const auto knob : {&shim::Machine::failing_launch, &shim::Machine::failing_allocation}) {
    std::size_t failures = 0;
    for (bool has_failed = true; has_failed; failures += has_failed ? 1 : 0) {
      const Pretending pretending({});
      try {
        const Selection gpus =
            select_engines({.engine = EngineChoice::kGpu, .devices = {0, 0}}, {});
        shim::machine().*knob = failures + 1;
        const u64 twins = count_tuplets(gpus.crew(), {{0, 1'000'000}}, 2);
        CHECK(twins == 8169);
        CHECK(shim::machine().*knob != 0);  // so the failure never came
        has_failed = false;
      } catch (const MachineError& error) {
        CHECK(contains(error.what(), "the GPU failed to "));
      }
      CHECK(shim::machine().allocated_bytes == 0);
    }
    CHECK(failures > 5);
  }
}

TEST_CASE("a job that cannot fit in the free memory says what it needs") {
  const Pretending pretending({.memory_bytes = 200 * kMiB});
  const Selection gpu = select_engines({EngineChoice::kGpu}, {});
  CHECK(contains(message_of<MachineError>([&] {
                   gpu.first().prepare({0, kMaxU64}, Need::kCount);
                 }),
                 "and only 199 MiB are free"));
  check_count(gpu.first(), {0, 1'000'000});
}

TEST_CASE("the cap holds at every moment, and everything is freed") {
  const Pretending pretending({});
  {
    const Selection gpu = select_engines(
        {.engine = EngineChoice::kGpu, .kernel = KernelChoice::kMod6, .memory_bytes = 4 * kMiB},
        {});
    check_count(gpu.first(), {kHighJob.start / 10, kHighJob.start / 10 + 3'000'000});
    check_count(gpu.first(), kHighJob);
  }
  CHECK(shim::machine().peak_allocated_bytes > 2 * kMiB);
  CHECK(shim::machine().peak_allocated_bytes <= 4 * kMiB);
  CHECK(shim::machine().allocated_bytes == 0);
  CHECK(shim::machine().open_streams == 0);
}

TEST_CASE("sieving primes are kept between jobs") {
  const Pretending pretending({});
  const Selection gpu = select_engines({EngineChoice::kGpu}, {});
  gpu.first().prepare(kHighJob, Need::kCount);
  const std::size_t launches = shim::machine().launches;
  gpu.first().prepare(kHighJob, Need::kCount);
  gpu.first().prepare({0, kHighJob.start / 100}, Need::kCount);
  CHECK(launches > 0);
  CHECK(shim::machine().launches == launches);
}

}  // namespace
}  // namespace warpsieve::test
