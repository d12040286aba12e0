// The scheduler alone, on phases that have nothing to do with primes.
#include <cmath>
#include <deque>
#include <mutex>
#include <utility>

#include "schedule/checkpoints/checkpoint.hpp"
#include "schedule/coordinator.hpp"
#include "schedule/phase.hpp"
#include "support/catch.hpp"
#include "support/engines.hpp"
#include "support/folder.hpp"

namespace warpsieve::test {
namespace {

using serialization::pack;
using serialization::unpack;

// A phase that adds up one term for each index.
template <class Total, class Term>
Phase<Total> series(const std::string& id, Range indices, Term term) {
  const auto run = [term](const WorkUnit& unit) {
    Total sum{};
    for (u64 index = unit.indices.start; index <= unit.indices.stop; ++index) sum += term(index);
    if (unit.progress) unit.progress(unit.indices);
    return sum;
  };
  return {{id, indices}, [run](const Engine&, Range) { return Worker<Total>{run}; }};
}

TEST_CASE("a stored flag is 0 or 1") {
  CHECK(unpack<bool>(files::Bytes{1}));
  CHECK_THROWS_AS(unpack<bool>(files::Bytes{7}), DataError);
  CHECK_THROWS_AS(unpack<std::optional<u8>>(files::Bytes{2}), DataError);
}

TEST_CASE("signed, wide and fractional totals pass through workers and checkpoints whole") {
  const Folder folder;
  const std::vector<Engine> team = engines_with_chunks({1, 1});
  const auto totals_on = [&](Resources resources) {
    checkpoints::Checkpoint checkpoint(folder / "c", {});
    resources.checkpoint = &checkpoint;
    const Scheduler scheduler(resources);
    scheduler.name_job("two series", Range{});
    auto wide = series<i128>("wide", {1, 1000}, [](u64 n) { return -(i128{n} << 100); });
    wide.spec.share = 0.5;
    const i128 first = scheduler.run(wide);
    return std::pair{first,
                     scheduler.run(series<double>("eighths", {1, 999}, [](u64) { return 0.125; }))};
  };
  for (const double share : {0.2, 0.7})
    CHECK_THROWS_AS(totals_on(interrupted_after(share, on(team))), Interrupted);
  for (int run = 0; run < 2; ++run)
    CHECK((totals_on(on(team)) == std::pair{-(i128{500'500} << 100), 124.875}));
}

TEST_CASE("units and progress follow the cost of the indices, and not their number") {
  // The first ten indices are half of the work.
  auto phase = series<u64>("uneven", {0, 10'009}, [](u64) { return 1; });
  phase.spec.cost.weight = [](Range range) {
    return range.width() +
           999.0 * (std::min<u64>(range.stop + 1, 10) - std::min<u64>(range.start, 10));
  };
  CHECK(phase.spec.cost.prefix({0, 10'009}, 2500) == Range{0, 1});
  CHECK(phase.spec.cost.prefix({10, 10'009}, 2500) == Range{10, 2509});
  CHECK(phase.spec.cost.prefix({3, 10'009}, 1) == Range{3, 3});

  const Folder folder;
  const Engine engine = cpu_engine();
  checkpoints::Checkpoint checkpoint(folder / "c", {});
  std::vector<double> reports;
  const Scheduler scheduler(
      {.engines = {&engine}, .checkpoint = &checkpoint, .progress = [&](Progress progress) {
         reports.push_back(progress.done);
       }});
  CHECK(scheduler.run(phase) == 10'010);
  CHECK((reports.front() == 0.05 && reports.back() == 1));
}

TEST_CASE("any phase with a cost in seconds is spot-checked") {
  Phase<u64> phase{{"names", {0, 99}}, [](const Engine& engine, Range) {
                     return Worker<u64>{[&](const WorkUnit&) { return engine.name.size(); }};
                   }};
  phase.spec.cost.cpu_seconds = [](Range, const Engine&) { return 0; };
  const Engine engine = wrapped_engine(1);
  CHECK(
      contains(message_of<WrongResult>([&] { Scheduler(checked_at_once(on(engine))).run(phase); }),
               "wrapped gave 7, and cpu 3"));
}

// A packed phase whose results are not looked at.
PackedPhase idle_phase(const PhaseSpec& spec) {
  return {spec, {}, [](std::span<const u8>) {}, [] { return files::Bytes(); }};
}

TEST_CASE("the queue holds a few units and little output, however long the phase") {
  const PhaseSpec spec{.indices = {0, kMaxU64}, .output = {.bytes_per_index = 1}};
  const PackedPhase phase = idle_phase(spec);
  WorkQueue queue(phase, 2, nullptr);
  queue.hold_output();
  std::vector<Range> open;
  while (const auto unit = queue.assign({1e17, 1})) open.push_back(*unit);
  REQUIRE(open.size() == 8);
  CHECK(open.back().stop <= kGiB + 8);

  CHECK_FALSE(queue.accept({open[1]}));
  CHECK_FALSE(queue.assign({}));
  CHECK(queue.accept({open[0]}) == Range{0, open[1].stop});
  CHECK(queue.assign({})->start == open.back().stop + 1);
}

TEST_CASE("each worker gets the weight that it asks for, until the end is near") {
  const PhaseSpec spec{.indices = {0, 239'999}, .grain = 240};
  const PackedPhase phase = idle_phase(spec);
  WorkQueue queue(phase, 2, nullptr);
  CHECK(queue.assign({480, 240}) == Range{0, 479});
  CHECK(queue.assign({4800, 240}) == Range{480, 5279});
  CHECK(queue.assign({1e19, 240})->width() < 60'000);
  const Range unit{0, 479};
  queue.accept({unit});
  CHECK_THROWS_AS(queue.accept({unit}), WrongResult);
}

// Rank 0's view of one other rank, which answers its first unit with the reports that it is given,
// and then falls silent.
class ScriptedRank final : public Cluster {
 public:
  ScriptedRank(const PhaseSpec& spec, std::vector<Report::Kind> answers)
      : answers_(std::move(answers)), reports_{{Report::Kind::kReady, 1, spec.describe()}} {}

  Place place() const override { return {0, 2}; }
  void send(u32 /*rank*/, std::vector<u8> bytes) override {
    for (const Report::Kind kind : std::exchange(answers_, {}))
      reports_.push_back({kind, 1, {}, {}, {unpack<Order>(bytes).unit}});
  }
  std::optional<Message> receive() override {
    if (reports_.empty()) return std::nullopt;
    Message message{1, pack(reports_.front())};
    reports_.pop_front();
    return message;
  }
  void finish() override {}
  void abort(int /*status*/) override {}

 private:
  std::vector<Report::Kind> answers_;
  std::deque<Report> reports_;
};

TEST_CASE("a rank that drops a unit, or answers twice, is caught") {
  using enum Report::Kind;
  const PhaseSpec spec{"test", {0, 9999}};
  const PackedPhase phase = idle_phase(spec);
  CheckLog checks;
  for (const auto& answers : {std::vector{kLeaving}, std::vector{kDone, kDone}}) {
    ScriptedRank rank(spec, answers);
    WorkQueue queue(phase, 2, nullptr);
    CHECK(contains(message_of<WrongResult>([&] {
                     coordinate({}, &rank, {phase, 1, {}, checks}, queue);
                   }),
                   "rank 1 did not answer exactly once for "));
  }
}

TEST_CASE("the unit of a rank that has stopped goes to another worker") {
  const auto phase = series<u64>("test", {1, 1000}, [](u64 n) { return n; });
  const Engine engine = cpu_engine();
  ScriptedRank rank(phase.spec, {});
  rank.patience_seconds = 0.05;
  CHECK(Scheduler({{&engine}, &rank}).run(phase) == 500'500);
  CHECK(rank.silent_ranks == std::set<u32>{1});
}

}  // namespace
}  // namespace warpsieve::test
