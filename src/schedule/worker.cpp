#include "schedule/worker.hpp"

#include <cmath>
#include <random>

#include "platform/threads.hpp"
#include "schedule/spot_checker.hpp"

namespace warpsieve {
namespace {

// Long enough that the pause between two units costs nothing, and short enough to lose in a crash.
constexpr double kUnitSeconds = 2;

// If nothing is saved or shared, a GPU's first unit can be about a second long. A short job is then
// one unit, and never lets the device run dry.
constexpr double kFirstUnitWhenAlone = 128;

// Runs units on one engine. They double in size until they take long enough.
class UnitRunner {
 public:
  UnitRunner(const Engine& engine, const Assignment& assignment, double first_size)
      : spec_(assignment.phase.spec),
        engine_(engine.name),
        worker_(assignment.phase.start(engine, spec_.indices)),
        checker_(assignment.phase, assignment.spot_checks, assignment.passed_checks),
        wanted_(first_size * worker_.efficient_weight),
        remaining_(spec_.indices) {}

  // The size for the next unit, which is a short one if that is to be checked.
  SizeHint hint() {
    const double least = worker_.efficient_weight;
    const std::optional<double> checked =
        remaining_ ? checker_.plan(*remaining_, least) : std::nullopt;
    checks_next_ = checked.has_value();
    return {checked.value_or(wanted_), least};
  }

  files::Bytes run(const WorkUnit& unit) {
    remaining_ = Range{unit.indices.start, spec_.indices.stop}.after(unit.indices);
    checker_.note_start(unit.indices.start);
    if (checks_next_) return run_and_check(unit);

    const Stopwatch stopwatch;
    files::Bytes part = worker_.run(unit);
    const double timely = spec_.cost.weight(unit.indices) * unit_seconds() / stopwatch.seconds();
    const double least = worker_.efficient_weight;
    wanted_ = std::max(std::floor(std::min(timely, 2 * wanted_) / least), 1.0) * least;
    return part;
  }

  void finish_checks() { checker_.finish(); }

 private:
  // Checks fall between units. Random lengths keep a pattern in the work from hiding a fault.
  double unit_seconds() {
    if (!checker_.is_enabled()) return kUnitSeconds;
    return kUnitSeconds * std::uniform_real_distribution(0.25, 0.75)(random_);
  }

  files::Bytes run_and_check(const WorkUnit& unit) {
    Fingerprint claimed;
    const auto output = [&](std::span<const u8> bytes) {
      claimed.add_output(bytes);
      if (unit.output) unit.output(bytes);
    };
    claimed.part = worker_.run({unit.indices, unit.progress, output, unit.bookmarker});
    checker_.start(unit.indices, claimed, engine_);
    return claimed.part;
  }

  const PhaseSpec& spec_;
  std::string engine_;
  Worker<files::Bytes> worker_;
  SpotChecker checker_;
  double wanted_;
  std::optional<Range> remaining_;  // after this worker's last unit
  bool checks_next_ = false;
  std::minstd_rand random_{std::random_device()()};
};

}  // namespace

Order serve(const Link& link, const Engine& engine, const Assignment& assignment) {
  const PhaseSpec& spec = assignment.phase.spec;
  const Heartbeat heartbeat(link.tick);
  UnitRunner runner(engine, assignment, 1);
  link.send({Report::Kind::kReady, assignment.number, spec.describe(), runner.hint()});

  Order order = link.receive();
  for (; order.kind == Order::Kind::kUnit; order = link.receive()) {
    UnitResult result{order.unit};
    Bookmarker bookmarker{
        order.bookmarks.value_or(Bookmarks()), [&](const Bookmarks& marks) {
          link.send(
              {.kind = Report::Kind::kUnderWay, .phase = assignment.number, .bookmarks = marks});
        }};
    WorkUnit unit{.indices = order.unit, .bookmarker = order.bookmarks ? &bookmarker : nullptr};
    if (link.tick) unit.progress = [&](Range /*done*/) { link.tick(); };
    if (spec.output.sink) {
      result.output.reserve(static_cast<u64>(spec.output.bytes_per_index * order.unit.width()));
      unit.output = [&](std::span<const u8> bytes) {
        result.output.insert(result.output.end(), bytes.begin(), bytes.end());
      };
    }
    result.part = runner.run(unit);
    link.send({Report::Kind::kDone, assignment.number, {}, runner.hint(), std::move(result)});
  }
  runner.finish_checks();
  link.send({Report::Kind::kLeaving, assignment.number});
  return order;
}

void work_alone(const Engine& engine, const Assignment& assignment, WorkQueue& queue,
                const ProgressCallback& progress) {
  files::ByteSink output;
  if (assignment.phase.spec.output.sink)
    output = [&](std::span<const u8> bytes) { queue.take_output(bytes); };

  UnitRunner runner(engine, assignment, queue.has_checkpoint() ? 1 : kFirstUnitWhenAlone);
  try {
    while (const std::optional<Range> unit = queue.assign(runner.hint())) {
      const std::optional<Bookmarks> marks = queue.bookmarks_of(*unit);
      Bookmarker bookmarker{marks.value_or(Bookmarks()),
                            std::bind_front(&WorkQueue::keep_bookmarks, &queue, *unit)};
      queue.accept({*unit, runner.run({*unit, progress, output, marks ? &bookmarker : nullptr})});
    }
    runner.finish_checks();
  } catch (const WrongResult& fault) {
    queue.note_fault(fault);
    throw;
  }
  queue.close();
}

}  // namespace warpsieve
