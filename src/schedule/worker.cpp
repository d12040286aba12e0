#include "schedule/worker.hpp"

#include <fmt/format.h>

#include <cmath>
#include <future>
#include <limits>
#include <random>
#include <system_error>

#include "platform/files/checksum.hpp"
#include "platform/threads.hpp"

namespace warpsieve {
namespace {

// A unit with this much output keeps the host's cores busy, so checks then rest in between.
constexpr double kBusyOutputBytes = 8 * kMiB;
constexpr double kRestPerCheck = 100;
// Many short checks cover more places than a few long ones.
constexpr double kLongestCheckSeconds = 20;
// A unit is shortened for a check by at most this factor.
constexpr double kMostShortening = 1024;

struct Abandoned {};

// What a unit gave, in a form that is small enough to keep.
struct Fingerprint {
  void add_output(std::span<const u8> bytes) {
    output.add(bytes);
    output_bytes += bytes.size();
  }

  bool matches(const Fingerprint& other) const {
    return part == other.part && output.value() == other.output.value();
  }

  std::string describe(const PackedPhase& phase) const {
    if (output_bytes != 0) return fmt::format("output with checksum {:016x}", output.value());
    const std::string number = phase.describe(part);
    return !number.empty() ? number : fmt::format("checksum {:016x}", files::checksum_of(part));
  }

  files::Bytes part;
  u64 output_bytes = 0;
  files::RunningChecksum output;
};

// Works some of one worker's units out again on the CPU, one at a time and beside the job. The
// units are those that the job really uses. A difference throws WrongResult from a later call.
class SpotChecker {
 public:
  SpotChecker(const PackedPhase& phase, const SpotCheckPolicy& policy, std::atomic<u64>& passed)
      : phase_(phase), policy_(policy), passed_(passed), next_check_(policy.first_after_seconds) {}

  SpotChecker(const SpotChecker&) = delete;
  SpotChecker& operator=(const SpotChecker&) = delete;
  ~SpotChecker() { stop_.request_stop(); }

  bool is_enabled() const { return policy_.make_checker && phase_.spec.cost.cpu_seconds; }

  // Told of each unit's first index, for estimating the time left.
  void note_start(u64 index) { first_index_ = first_index_.value_or(index); }

  // If a check is due, the weight that the next unit should have for it: at most `most`.
  // `remaining` are the indices after the worker's last unit.
  std::optional<double> plan(Range remaining, double most) {
    if (!is_enabled()) return std::nullopt;
    if (check_.valid() && check_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
      finish();
    if (check_.valid() || age_.seconds() < next_check_) return std::nullopt;

    const PhaseSpec& spec = phase_.spec;
    if (!checker_) checker_ = policy_.make_checker(spec.cost.check_memory_bytes);
    const double affordable = affordable_seconds(remaining);
    for (double weight = most; weight * kMostShortening >= most; weight /= 2) {
      const Range unit = spec.aligned(spec.cost.prefix(remaining, weight), remaining);
      double seconds = 0;
      try {
        seconds = spec.cost.cpu_seconds(unit, *checker_);
      } catch (const MachineError&) {
        return std::nullopt;  // the host has too little memory for a check
      }
      const bool is_host_busy = spec.output.bytes_per_index * unit.width() > kBusyOutputBytes;
      if (is_host_busy && policy_.margin != 0 && age_.seconds() < kRestPerCheck * seconds) break;
      if (seconds <= std::min(affordable, std::max(kLongestCheckSeconds, age_.seconds())))
        return weight;
    }
    return std::nullopt;
  }

  void start(Range unit, Fingerprint claimed, const std::string& engine) {
    const auto check = [this, unit, claimed = std::move(claimed), engine] {
      const Stopwatch stopwatch;
      const ProgressCallback stop_if_asked = [this](Range /*done*/) {
        if (stop_.stop_requested()) throw Abandoned();
      };
      const Heartbeat heartbeat([&] { stop_if_asked({}); });
      Fingerprint found;
      found.part =
          phase_.start(*checker_, unit).run({unit, stop_if_asked, [&](std::span<const u8> bytes) {
                                               found.add_output(bytes);
                                             }});
      if (!found.matches(claimed)) {
        throw WrongResult(fmt::format("a self-check failed from {} to {}: {} gave {}, and {} {}",
                                      unit.start, unit.stop, engine, claimed.describe(phase_),
                                      checker_->name, found.describe(phase_)));
      }
      ++passed_;
      return found.output_bytes > kBusyOutputBytes ? kRestPerCheck * stopwatch.seconds() : 0;
    };
    try {
      check_ = std::async(std::launch::async, check);
    } catch (const std::system_error&) {
      // The system has no thread to spare, as with --threads 1. The job goes on unchecked.
    }
  }

  // Waits for the check that is under way.
  void finish() {
    if (!check_.valid()) return;
    const double rest_seconds = check_.get();
    next_check_ = age_.seconds() + rest_seconds;
  }

 private:
  double affordable_seconds(Range remaining) const {
    if (policy_.margin == 0) return std::numeric_limits<double>::infinity();
    const CostModel& cost = phase_.spec.cost;
    const double seconds_left = age_.seconds() * cost.weight(remaining) /
                                cost.weight({first_index_.value_or(0), remaining.start});
    return seconds_left / policy_.margin;
  }

  const PackedPhase& phase_;
  const SpotCheckPolicy& policy_;
  std::atomic<u64>& passed_;
  std::optional<Engine> checker_;

  Stopwatch age_;
  std::optional<u64> first_index_;
  double next_check_;

  std::stop_source stop_;
  std::future<double> check_;  // gives the seconds to rest; last, so that it ends first
};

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
