#include "schedule/worker.hpp"

#include <cmath>
#include <random>

#include "platform/threads.hpp"
#include "schedule/checks/cpu_checker.hpp"
#include "schedule/checks/device_checker.hpp"

namespace warpsieve {
namespace {

// Long enough that the pause between two units costs nothing, and short enough to lose in a crash.
constexpr double kUnitSeconds = 2;

// If nothing is saved or shared, a GPU's first unit can be about a second long. A short job is then
// one unit, and never lets the device run dry.
constexpr double kFirstSecondsWhenAlone = 1.28;
constexpr double kUsualEfficientSeconds = 0.01;

// Runs units on one engine. They double in size until they take long enough.
class UnitRunner {
 public:
  UnitRunner(const Engine& engine, const Assignment& assignment, double first_seconds)
      : spec_(assignment.phase.spec),
        engine_(engine.name),
        is_checked_(assignment.spot_checks.has_any()),
        on_gpu_(engine, assignment.phase, assignment.spot_checks, assignment.checks),
        on_cpu_(assignment.phase, assignment.spot_checks, assignment.checks),
        wanted_(whole(worker().efficient_weight * first_seconds /
                      std::max(worker().efficient_seconds, kUsualEfficientSeconds))),
        remaining_(spec_.indices) {}

  // The size for the next unit, which is a short one if that is to be checked.
  SizeHint hint() {
    const double least = worker().efficient_weight;
    next_check_ = Check::kNone;
    if (!remaining_) return {wanted_, least};
    if (const std::optional<double> weight = on_cpu_.plan(*remaining_, least)) {
      next_check_ = Check::kOnCpu;
      return {*weight, least};
    }
    if (const std::optional<double> weight = on_gpu_.plan(*remaining_)) {
      next_check_ = Check::kOnGpu;
      return {*weight, least};
    }
    return {wanted_, least};
  }

  files::Bytes run(const WorkUnit& unit) {
    remaining_ = Range{unit.indices.start, spec_.indices.stop}.after(unit.indices);
    on_cpu_.note_start(unit.indices.start);
    if (next_check_ == Check::kOnGpu) return on_gpu_.run_and_check(unit);
    if (next_check_ == Check::kOnCpu) {
      const Fingerprint claimed(worker(), unit);
      on_cpu_.start(claimed, engine_);
      return claimed.part;
    }

    const Stopwatch stopwatch;
    files::Bytes part = worker().run(unit);
    const double timely = spec_.cost.weight(unit.indices) * unit_seconds() / stopwatch.seconds();
    wanted_ = whole(std::min(timely, 2 * wanted_));
    return part;
  }

  void finish_checks() {
    on_gpu_.finish();
    on_cpu_.finish();
  }

 private:
  enum class Check { kNone, kOnCpu, kOnGpu };

  const Worker<files::Bytes>& worker() const { return on_gpu_.worker(); }

  double whole(double weight) const {
    const double least = worker().efficient_weight;
    return std::max(std::floor(weight / least), 1.0) * least;
  }

  // Checks fall between units. Random lengths keep a pattern in the work from hiding a fault.
  double unit_seconds() {
    if (!is_checked_) return kUnitSeconds;
    return kUnitSeconds * std::uniform_real_distribution(0.25, 0.75)(random_);
  }

  const PhaseSpec& spec_;
  std::string engine_;
  bool is_checked_;
  DeviceChecker on_gpu_;
  CpuChecker on_cpu_;
  double wanted_;
  std::optional<Range> remaining_;  // after this worker's last unit
  Check next_check_ = Check::kNone;
  std::minstd_rand random_{std::random_device()()};
};

}  // namespace

Order serve(const Link& link, const Engine& engine, const Assignment& assignment) {
  const PhaseSpec& spec = assignment.phase.spec;
  const Heartbeat heartbeat(link.tick);
  UnitRunner runner(engine, assignment, 0);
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

  UnitRunner runner(engine, assignment, queue.has_checkpoint() ? 0 : kFirstSecondsWhenAlone);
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
