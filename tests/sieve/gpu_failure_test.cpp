// What happens on machines that the shim can pretend to be.
#include <set>

#include "api/solver.hpp"
#include "conditions/condition.hpp"
#include "formulas/gourdon/gourdon.hpp"
#include "matches/matches.hpp"
#include "matches/sieve/wheel_sieve.hpp"
#include "math/primality/is_prime.hpp"
#include "math/seed_primes.hpp"
#include "platform/limits.hpp"
#include "questions/gaps/gaps.hpp"
#include "schedule/cluster.hpp"
#include "shim/machine.hpp"
#include "sieve/cpu/cpu_engine.hpp"
#include "sieve/gpu/context.hpp"
#include "sieve/gpu_access.hpp"
#include "support/answers.hpp"
#include "support/catch.hpp"
#include "support/child.hpp"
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

std::string engine_for(const SolverOptions& options, Range range) {
  return EnginePool(options).choose(sieving(range, Need::kCount)).engines.front()->name;
}

// It only says which of its machine's ranks this is.
class NumberedRank final : public Cluster {
 public:
  explicit NumberedRank(u32 rank) : rank_(rank) {}

  Place place() const override { return {.rank_on_machine = rank_}; }
  void send(u32 /*rank*/, std::vector<u8> /*bytes*/) override {}
  std::optional<Message> receive() override { return std::nullopt; }
  void finish() override {}
  void abort(int /*status*/) override {}

 private:
  u32 rank_;
};

TEST_CASE("without a usable GPU, auto takes the CPU and gpu says why") {
  for (const auto& [machine, reason] : std::vector<std::pair<shim::Machine, std::string>>{
           {{.driver_version = 0}, "no NVIDIA driver is installed"},
           {{.driver_version = 11080}, "supports CUDA 11.8, but this build needs CUDA 13"},
           {{.devices = 0}, "no NVIDIA GPU is visible"},
           {{.capability = 61}, "too old: it has compute capability 6.1"},
           {{.has_kernel_code = false}, "no code for this GPU"}}) {
    const Pretending pretending(machine);
    CHECK(engine_for({}, kLongJob) == "cpu");
    CHECK(contains(message_of<MachineError>([] { engine_for({EngineChoice::kGpu}, kLongJob); }),
                   reason));
  }
}

TEST_CASE("auto says why it passes over a GPU that is there, and what to do") {
  const auto warnings_on = [](const shim::Machine& machine) {
    const Pretending pretending(machine);
    std::string said;
    EnginePool pool({.warn = [&](const std::string& text) { said += text + "|"; }});
    for (int job = 0; job < 2; ++job) pool.choose(sieving(kLongJob, Need::kCount));
    return said;
  };
  for (const auto& [machine, advice] : std::vector<std::pair<shim::Machine, std::string>>{
           {{.driver_version = 11080}, "needs CUDA 13\nUpdate the driver.|"},
           {{.capability = 61}, "7.5 (Turing) is needed|"},
           {{.capability = 86, .has_kernel_code = false}, "-DCMAKE_CUDA_ARCHITECTURES=86.|"},
           {{.is_taken = true}, "whether another process holds it or its memory.|"}}) {
    const std::string said = warnings_on(machine);
    CHECK(said.starts_with("using the CPU instead of the GPU: "));
    CHECK(contains(said, advice));
    CHECK(std::ranges::count(said, '|') == 1);
  }
  for (const shim::Machine& machine : {shim::Machine{}, {.driver_version = 0}, {.devices = 0}})
    CHECK(warnings_on(machine).empty());
}

TEST_CASE("auto takes the GPU only for a job that repays its start") {
  CHECK(engine_for({}, kLongJob) == "gpu");
  CHECK(engine_for({}, {0, 1'000'000}) == "cpu");
  CHECK(engine_for({}, {kMaxU64 - 10'000, kMaxU64}) == "cpu");
  CHECK(engine_for({.kernel = KernelChoice::kMod6}, {0, 1'000'000}) == "gpu");
}

TEST_CASE("a GPU that was named and is missing is an error") {
  CHECK(contains(message_of<MachineError>([] {
                   engine_for({.devices = {0, 3}}, kLongJob);
                 }),
                 "no GPU 3"));
}

TEST_CASE("each GPU gets an engine, and each rank takes one GPU in turn") {
  const Pretending pretending({.devices = 3});
  const auto devices_of = [](SolverOptions options) {
    options.engine = EngineChoice::kGpu;
    EnginePool pool(options);
    std::vector<int> devices;
    for (const Engine* const engine : pool.choose({}).engines) {
      engine->gpu->select();
      devices.push_back(gpu::current_device());
    }
    return devices;
  };
  CHECK(devices_of({}) == std::vector{0});
  CHECK(devices_of({.devices = {2, 1}}) == std::vector{2, 1});
  CHECK(devices_of({.takes_all_devices = true}) == std::vector{0, 1, 2});
  NumberedRank second(2);
  NumberedRank fourth(4);
  CHECK(devices_of({.cluster = &fourth}) == std::vector{1});
  CHECK(devices_of({.devices = {2, 0}, .cluster = &second}) == std::vector{2});

  // The shim refuses a launch on a stream of another device than the thread's.
  Solver all({.engine = EngineChoice::kGpu, .takes_all_devices = true});
  CHECK(all.count({{0, 10'000'000}}) == 664'579);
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
    Sieve sieve({.processor = Processor::kGpu, .devices = devices});
    CHECK(sieve.count(0, 1'000'000, {.progress = note_and_meddle}) == 78'498);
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

TEST_CASE("the library creates no context on a GPU that it was not given") {
  const Pretending pretending({.devices = 2});
  {
    Sieve sieve({Processor::kGpu, {1}});
    CHECK(
        sieve.to_vector(0, 1'000'000, {.progress = [](double /*done*/) { return true; }}).size() ==
        78'498);
    CHECK(*primes(100'000, 200'000, {Processor::kGpu, {1}}).begin() == 100'003);
  }
  CHECK(shim::machine().devices_with_context == 0b10);
}

TEST_CASE("a child that was forked after CUDA started takes the CPU, or says why it cannot") {
  Solver named({EngineChoice::kGpu});
  REQUIRE(named.count({{0, 1'000'000}}) == 78'498);
  CHECK(holds_in_child([&] {
    const std::string refusal = message_of<MachineError>([&] { named.count({{0, 99}}); });
    return engine_for({}, kLongJob) == "cpu" && refusal.find("forked") != std::string::npos;
  }));
}

TEST_CASE("auto says so and takes the CPU if the GPU's memory is taken") {
  const Pretending pretending({.memory_bytes = 100 * kMiB});
  std::string remark;
  CHECK(engine_for({.warn = [&](const std::string& text) { remark = text; }},
                   {kMaxU64 - 200'000'000'000, kMaxU64 - 100'000'000'000}) == "cpu");
  CHECK(contains(remark, "using the CPU instead of the GPU: "));
  CHECK(contains(remark, "are free"));
}

TEST_CASE("a GPU that shares the host's memory may use what the host can reclaim") {
  const Pretending pretending({.is_integrated = true, .memory_bytes = kMiB});
  CHECK(gpu::free_device_bytes() <= kMiB);
  CHECK(make_gpu_engine(1).gpu->usable_bytes(50 * kMiB, 0) >= 50 * kMiB);
  // It leaves an eighth of that to the system. What is free may change a little meanwhile.
  CHECK(make_gpu_engine(1).gpu->usable_bytes(0, 0) < free_host_bytes() / 16 * 15);
}

TEST_CASE("a launch or an allocation that fails at any point is an error, and frees everything") {
  for (const auto knob : {&shim::Machine::failing_launch, &shim::Machine::failing_allocation}) {
    std::size_t failures = 0;
    for (bool has_failed = true; has_failed; failures += has_failed ? 1 : 0) {
      const Pretending pretending({});
      try {
        EnginePool pool({.engine = EngineChoice::kGpu, .devices = {0, 0}});
        const Scheduler gpus(pool.choose({}));
        shim::machine().*knob = failures + 1;
        const u64 twins = count_matches(gpus, Selection::of_tuplets(2), {0, 1'000'000});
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
  const Engine gpu = make_gpu_engine(1);
  CHECK(contains(message_of<MachineError>([&] {
                   gpu.source->prepare({0, kMaxU64}, Need::kCount);
                 }),
                 "and only 199 MiB are free"));
  check_count(gpu, {0, 1'000'000});
}

TEST_CASE("the cap holds at every moment, and everything is freed") {
  const Pretending pretending({});
  {
    const Engine gpu = make_gpu_engine(1, 4 * kMiB, KernelChoice::kMod6);
    check_count(gpu, {kHighJob.start / 10, kHighJob.start / 10 + 3'000'000});
    check_count(gpu, kHighJob);
  }
  CHECK(shim::machine().peak_allocated_bytes > 2 * kMiB);
  CHECK(shim::machine().peak_allocated_bytes <= 4 * kMiB);
  CHECK(shim::machine().allocated_bytes == 0);
  CHECK(shim::machine().open_streams == 0);
}

TEST_CASE("the formula's slabs and tiles stay within the memory that it names") {
  const gourdon::Parameters parameters{100'000'000'000, 300'000, 300'000, 70'000, 10'000};
  for (const gourdon::Weight weight : {gourdon::Weight{}, {1, 5}}) {
    const Pretending pretending({});
    const u64 cap = gourdon::gpu_needs(parameters, weight, 1).most();
    CHECK((gourdon::weighted_pi(make_gpu_engine(1, cap), parameters, weight) ==
           gourdon::weighted_pi(cpu::make_engine(1), {parameters.x, 9000, 9000}, weight)));
    CHECK(shim::machine().peak_allocated_bytes <= cap);
  }
}

TEST_CASE("a wide range far out is planned as a complete sieve, within any memory") {
  using namespace patterns;
  Machine machine = gpu_machine(make_gpu_engine(1));
  machine.workers = 132;
  machine.longest_segment = 1'800'000;
  machine.listed_segments = 2048;
  const auto plan_for = [&](u128 start, u64 width) {
    return plan_sieve({{{start, 1}}}, {0, width}, {}, machine);
  };
  for (const u64 gibibytes : {1, 8, 80}) {
    machine.usable_bytes = gibibytes * kGiB;
    const Plan plan = plan_for(u128{1} << 76, 1'000'000'000'000);
    CHECK(plan.listed_depth > u64{1} << 38);
    CHECK(plan.sweep_width % plan.chunk_width == 0);
    CHECK(plan.far.root_bytes + plan.far.sieve_bytes + plan.hit_bytes +
              prime_store_bytes(plan.stored_depth()) <
          machine.usable_bytes);
    CHECK(plan_for(u128{1} << 76, 10'000'000).listed_depth == 0);
  }
  // No sieved range is thus ever labelled as probable.
  CHECK(plan_for(kFirstUnproved, 1'000'000'000'000'000).listed_depth == 0);
}

constexpr Range kFarJob{u64{1} << 38, (u64{1} << 38) + 999'999};

// It makes the primes beyond 100,000 afresh for each half of the job.
std::unique_ptr<patterns::IndexSieve> make_far_sieve(const Engine& engine) {
  using namespace patterns;
  const Machine machine = gpu_machine(engine);
  return make_wheel_sieve(engine, index_patterns(Window::of({}, kFarJob)).at(0),
                          {.wheel_limit = 7,
                           .table_limit = kLeastTableLimit,
                           .depth = kSeedLimit,
                           .listed_depth = square_root(kFarJob.stop),
                           .hit_bytes = 4 * kMiB,
                           .sweep_width = 500'000,
                           .far = {100'000, 0, kMiB, 64 * kMiB},
                           .workers = machine.workers,
                           .longest_segment = 8192,
                           .chunk_width = 500'000,
                           .batch_segments = machine.listed_segments});
}

TEST_CASE("far primes need only their own memory, while another process takes more and more") {
  const Pretending pretending({.rival_bytes = 200 * kMiB});
  const Range indices = patterns::index_patterns(Window::of({}, kFarJob)).at(0).indices;
  const Engine engine = make_gpu_engine(1);
  CHECK(make_far_sieve(engine)->count({indices}) == expected_count(kFarJob));
}

TEST_CASE("far primes that differ from those of the sweep before stop the job") {
  const Pretending pretending({});
  const Engine engine = make_gpu_engine(1);
  const Range indices = patterns::index_patterns(Window::of({}, kFarJob)).at(0).indices;
  const auto sieve = make_far_sieve(engine);
  const Range first = indices.first(500'000);
  sieve->count({first});
  const std::size_t before = shim::machine().launches;
  sieve->count({indices.after(first).value()});
  // The near roots, the far ones of the chunk, and the segments follow the last far primes.
  shim::machine().lost_launch = shim::machine().launches - before - 3;
  CHECK(contains(message_of<WrongResult>([&] { sieve->count({first}); }), "other primes"));
}

// Each would otherwise leave a loop that never ends.
TEST_CASE("lost sieving primes and slices out of order stop the job") {
  const Pretending pretending({});
  const Engine engine = make_gpu_engine(1);
  const std::shared_ptr<gpu::Workspace> workspace = engine.gpu->workspace();
  const gpu::Stream stream;
  shim::machine().lost_launch = 2;  // the sieve of the primes, which follows the seeds' own launch
  CHECK_THROWS_AS(workspace->primes.prepare({1'000'000}, stream), WrongResult);

  const std::array<u32, 3> places{0, kMaxU32 - 1, kMaxU32};
  const gpu::DeviceBuffer<u32> starts(places, stream.handle());
  CHECK_THROWS_AS(
      workspace->downloader().download_slices({starts.data(), starts.size()}, 1, {}, {}),
      WrongResult);
}

TEST_CASE("sieving primes are kept between jobs") {
  const Pretending pretending({});
  const Engine gpu = make_gpu_engine(1);
  gpu.source->prepare(kHighJob, Need::kCount);
  const std::size_t launches = shim::machine().launches;
  gpu.source->prepare(kHighJob, Need::kCount);
  gpu.source->prepare({0, kHighJob.start / 100}, Need::kCount);
  CHECK(launches > 0);
  CHECK(shim::machine().launches == launches);
}

TEST_CASE("a search that finds nothing still shows lost marks and a lost launch in its checksum") {
  const Engine engine = make_gpu_engine(1);
  const WideRange low(1'000'000'000, 1'000'300'000);
  const WideRange far(u128{1} << 70, (u128{1} << 70) + 300'000);
  const auto count = [&](const Selection& selection, WideRange range) {
    return [=, &engine] { return count_matches(engine, selection, range); };
  };
  const auto gaps = [&](WideRange range) {
    return [=, &engine] {
      u128 found = 0;
      list_gaps(engine, {}, range, {1500}, [&](u128 /*gap*/, u128 /*prime*/) { ++found; });
      return found;
    };
  };
  const Selection wieferich{
      .where = std::make_shared<conditions::Condition>("powmod(2, p-1, p^2) == 1")};
  struct Search {
    std::function<u128()> run;
    bool loses_marks;
  };
  for (const Search& search : {Search{count(wieferich, low), false},
                               {gaps(far), false},
                               {gaps(low), true},
                               {count(Selection::of_tuplets(6), far), true}}) {
    const auto checksum = [&] {
      shim::marks = shim::machine().launches = 0;
      engine.take_checksum();
      CHECK(search.run() == 0);
      return engine.take_checksum().value();
    };
    const u64 sound = checksum();
    REQUIRE(checksum() == sound);
    if (search.loses_marks) {
      shim::first_lost_mark = shim::marks / 2;
    } else {
      shim::machine().lost_launch = shim::machine().launches;
    }
    const u64 spoiled = checksum();
    shim::first_lost_mark = kMaxU64;
    CHECK(spoiled != sound);
  }
}

}  // namespace
}  // namespace warpsieve::test
