// How a worker checks its own units, with an engine that only pretends to be a GPU.
#include <filesystem>

#include "schedule/checkpoints/checkpoint.hpp"
#include "schedule/phase.hpp"
#include "sieve/wrong_result.hpp"
#include "support/catch.hpp"
#include "support/engines.hpp"
#include "support/folder.hpp"

namespace warpsieve::test {
namespace {

constexpr u64 kIndices = 100'000;

// It counts the indices.
struct PretendGpu {
  PretendGpu() {
    engine.second_route = [](u32 /*threads*/, Engine::Route /*route*/) {
      return Engine{.is_second_route = true};
    };
    engine.take_checksum = [this] { return runs == run_with_other_checksum ? 1 : 0; };
  }

  Phase<u64> phase() {
    PhaseSpec spec{"indices", {1, kIndices}};
    spec.cost.cpu_seconds = [](Range /*indices*/, const Engine& /*cpu*/) { return 1; };
    return {spec, [this](const Engine& own, Range /*indices*/) {
              if (own.is_second_route && !has_room) throw MachineError("no room");
              CHECK(worker_alive.expired());
              const auto alive = std::make_shared<int>();
              worker_alive = alive;
              const auto run = [this, alive, &own](const WorkUnit& unit) {
                const u64 size = unit.indices.stop - unit.indices.start + 1;
                if (unit.progress) unit.progress(unit.indices);
                (own.is_second_route ? done_by_second : done) += size;
                return size + (own.is_second_route ? 0 : bias + (++runs == wrong_run ? 1 : 0));
              };
              return Worker<u64>{run, 1};
            }};
  }

  u64 run() { return Scheduler(checked_on_gpu(on(engine))).run(phase()); }

  Engine engine{.name = "gpu"};
  u64 runs = 0;
  u64 done = 0;
  u64 done_by_second = 0;
  std::weak_ptr<int> worker_alive;

  u64 wrong_run = 0;
  u64 run_with_other_checksum = kMaxU64;
  u64 bias = 0;
  bool has_room = true;
};

TEST_CASE("a sound GPU passes its own checks, with or without room for a second route") {
  for (const bool has_room : {true, false}) {
    PretendGpu gpu;
    gpu.has_room = has_room;
    CHECK(gpu.run() == kIndices);
    CHECK(gpu.done > kIndices);
    CHECK((gpu.done_by_second != 0) == has_room);
  }
}

TEST_CASE("a repeat catches a passing fault, and a second route catches a lasting one") {
  const auto failure_of = [](const auto& spoil) {
    PretendGpu gpu;
    spoil(gpu);
    return message_of<WrongResult>([&] { gpu.run(); });
  };
  for (const u64 run : {1, 2}) {
    CHECK(contains(failure_of([&](PretendGpu& gpu) { gpu.wrong_run = run; }), "a repeat"));
    CHECK(contains(failure_of([&](PretendGpu& gpu) { gpu.run_with_other_checksum = run; }),
                   "of its search"));
  }
  CHECK(contains(failure_of([](PretendGpu& gpu) { gpu.bias = 1; }),
                 "gpu gave 2, and a second route 1"));
}

TEST_CASE("a young job is not checked") {
  PretendGpu gpu;
  Resources resources = on(gpu.engine);
  resources.spot_checks = {.first_after_seconds = 1e6, .gpus = 1};
  CHECK(Scheduler(resources).run(gpu.phase()) == kIndices);
  CHECK(gpu.done == kIndices);
}

TEST_CASE("a second route resumes from a checkpoint of its own") {
  const Folder folder;
  PretendGpu gpu;
  const auto run = [&](Resources resources) {
    checkpoints::Checkpoint checkpoint(folder / "job.wsc", {});
    resources.checkpoint = &checkpoint;
    const Scheduler scheduler(resources);
    u64 total = 0;
    scheduler.within_share(0.5, [&] { total += scheduler.run(gpu.phase()); });
    scheduler.take_second_route([](const Engine& first) { return first.second_route(1, {}); },
                                [&](const Scheduler& second) { total += second.run(gpu.phase()); });
    return total;
  };
  CHECK_THROWS_AS(run(interrupted_after(0.9, on(gpu.engine))), Interrupted);
  CHECK(gpu.done == kIndices);
  REQUIRE(std::filesystem::exists(folder / "job.wsc.second"));
  gpu.done = gpu.done_by_second = 0;
  CHECK(run(on(gpu.engine)) == 2 * kIndices);
  CHECK(gpu.done == 0);
  CHECK(gpu.done_by_second < kIndices);
}

}  // namespace
}  // namespace warpsieve::test
