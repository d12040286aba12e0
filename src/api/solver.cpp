#include "api/solver.hpp"

#include <utility>
#include "api/small_questions.hpp"

#include "matches/sieve_phase.hpp"
#include "math/primality/is_prime.hpp"
#include "platform/threads.hpp"
#include "questions/export/export_table.hpp"
#include "questions/list/host_list.hpp"
#include "schedule/cluster.hpp"

namespace warpsieve {
namespace {

[[noreturn]] void refuse_second_call() {
  throw RequestError("a sieve serves one call at a time; use another in a callback or thread");
}

void refuse_checkpoint(const Controls& controls) {
  if (!controls.checkpoint) return;
  throw RequestError(
      "results that go to a callback or an array cannot be resumed; clear the checkpoint");
}

// So that a disk that is too small is refused before any work.
Destination expecting(Destination destination, u64 least_bytes, u64 header_bytes = 0) {
  if (auto* const target = std::get_if<files::Target>(&destination)) {
    target->least_bytes = least_bytes;
    target->header_bytes = header_bytes;
  }
  return destination;
}

Workload factoring(Range range) {
  return {[=](u32 threads) { return factoring_seconds(range, threads); },
          [=](const Engine& gpu) { require_room_to_factor(gpu, range); }};
}

}  // namespace

// Holds the solver for one call, and shows that call's checkpoint to save_checkpoint().
class Solver::Turn {
 public:
  explicit Turn(Solver& solver) : solver_(solver) {
    if (solver.is_busy_.exchange(true)) refuse_second_call();
    solver.report_.method = Method::kSieve;
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

  ~Turn() {
    show(nullptr);
    files_.reset();
    solver_.is_busy_ = false;
  }

  JobFiles& open(const Controls& controls, const std::optional<Destination>& destination) {
    files_.emplace(controls, destination, solver_.is_follower());
    show(files_->checkpoint());
    return *files_;
  }

 private:
  void show(checkpoints::Checkpoint* checkpoint) {
    const std::lock_guard lock(solver_.checkpoint_mutex_);
    solver_.checkpoint_ = checkpoint;
  }

  Solver& solver_;
  Heartbeat silence_;  // of a job whose callback makes this call
  std::optional<JobFiles> files_;
};

u64 ExportShape::bytes_for(Range range) const {
  const tables::Header header{.layout = layout, .range = range};
  return is_raw ? header.bit_bytes() : header.file_bytes();
}

Range Solver::coverage() {
  return has_table() ? engines_.table()->header().range : Range{0, kMaxU64};
}

void Solver::require_idle() const {
  if (is_busy_) refuse_second_call();
}

bool Solver::save_checkpoint() {
  const std::lock_guard lock(checkpoint_mutex_);
  return checkpoint_ != nullptr && checkpoint_->save();
}

void Solver::note_engine(const Engine& engine) {
  report_.engine = engine.name;
  report_.kernel = report_.method == Method::kSieve ? engine.source->kernel() : "gourdon";
  report_.startup_seconds = engines_.startup_seconds();
}

void Solver::note_primality(u128 greatest_prime) {
  if (greatest_prime < kFirstUnproved || std::exchange(report_.is_probable, true)) return;
  const auto& notify = engines_.options().notify;
  if (notify && !is_follower())
    notify("primes above 3.3e24 are probable: they have passed the Baillie-PSW test");
}

bool Solver::is_follower() const {
  const Cluster* const cluster = engines_.options().cluster;
  return cluster != nullptr && !cluster->is_root();
}

void Solver::run(const Choose& choose, const Controls& controls,
                 const std::optional<Destination>& destination,
                 const std::function<void(const Job&)>& body) {
  Turn turn(*this);
  JobFiles& files = turn.open(controls, destination);  // so a file is refused before CUDA starts
  Resources resources = choose();
  const CallersDevice caller(engines_.options().is_guest && resources.engines.front()->gpu);
  resources.checkpoint = files.checkpoint();

  Progress latest;
  const auto report_progress = [&](Progress progress) { controls.progress(latest = progress); };
  if (controls.progress) resources.progress = caller.guard(report_progress);

  const Scheduler scheduler(resources);
  body({scheduler, files.output(), caller});
  if (resources.progress && latest.done < 1) resources.progress({1, latest.resumed});
  files.finish();
  note_engine(scheduler.engine());
  report_.spot_checks += scheduler.spot_checks();
}

void Solver::with_engine(const Workload& work, const std::function<void(const Engine&)>& use) {
  const Turn turn(*this);
  const Resources resources = engines_.choose(work);
  run_aside_if(resources.spares_calling_thread, [&] { use(*resources.engines.front()); });
  note_engine(*resources.engines.front());
}

void Solver::list(Range range, const Selection& query, const NumberSink& sink,
                  const Controls& controls) {
  refuse_checkpoint(controls);
  if (query.is_primes() && words_covering(range) <= kMostNarrowWords && is_plain(controls))
    return with_engine({}, [&](const Engine& engine) { list_narrow(engine, range, sink); });
  solve(matching_all(query, range, true), controls,
        [&](const Job& job) { list_matches(job.scheduler, query, range, job.caller.guard(sink)); });
}

void Solver::list_wide(WideRange range, const Selection& query, const WideNumberSink& sink,
                       const Controls& controls) {
  refuse_checkpoint(controls);
  solve(matching_all(query, range, true), controls, [&](const Job& job) {
    list_wide_matches(job.scheduler, query, range, job.caller.guard(sink));
  });
}

void Solver::list_bits(Range range, const BitSink& sink, const Controls& controls) {
  refuse_checkpoint(controls);
  solve(sieving(range, Need::kBits), controls, [&](const Job& job) {
    warpsieve::list_bits(job.scheduler, range, job.caller.guard(sink));
  });
}

std::vector<Lead> Solver::race(Range range, const Race& race, const PairSink& change,
                               const Controls& controls) {
  return solve(sieving(range, Need::kBits), controls, [&](const Job& job) {
    return run_race(job.scheduler, range, race, job.caller.guard(change));
  });
}

void Solver::list_goldbach_records(Range range, const PairSink& row, const Controls& controls) {
  solve(sieving(range, Need::kBits, kNanosecondsForGoldbachRecords), controls, [&](const Job& job) {
    warpsieve::list_goldbach_records(job.scheduler, range, job.caller.guard(row));
  });
}

std::vector<LeastPrimeClass> Solver::goldbach_histogram(Range range, const Controls& controls) {
  return solve(sieving(range, Need::kBits, kNanosecondsForGoldbachHistogram), controls,
               [&](const Job& job) { return warpsieve::goldbach_histogram(job.scheduler, range); });
}

void Solver::require_no_table() const {
  if (has_table()) throw RequestError("a table holds no factors; leave out --table");
}

void Solver::factor(Range range, const FactorSink& sink, const Controls& controls) {
  refuse_checkpoint(controls);
  require_no_table();
  solve(factoring(range), controls,
        [&](const Job& job) { factor_range(job.scheduler, range, job.caller.guard(sink)); });
}

void Solver::fill_device_list(Range range, DeviceList& list, const Controls& controls) {
  refuse_checkpoint(controls);
  run([&] { return engines_.on_current_gpu(); }, controls, {},
      [&](const Job& job) { warpsieve::fill_device_list(job.scheduler, range, list); });
}

void Solver::test(std::span<const u64> numbers, std::span<u8> answers) {
  constexpr double kSecondsPerTest = 150e-9;
  with_engine({[&](u32 threads) { return kSecondsPerTest * numbers.size() / threads; }},
              [&](const Engine& engine) { engine.source->test(numbers, answers); });
}

void Solver::test_wide(std::span<const u128> numbers, std::span<u8> answers) {
  // The narrow tests are quicker, most of all on a GPU.
  if (std::ranges::all_of(numbers, [](u128 number) { return number <= kMaxU64; }))
    return test(std::vector<u64>(numbers.begin(), numbers.end()), answers);
  constexpr double kSecondsPerTest = 800e-9;
  with_engine({[&](u32 threads) { return kSecondsPerTest * numbers.size() / threads; }},
              [&](const Engine& engine) { engine.source->test_wide(numbers, answers); });
  for (std::size_t i = 0; i < numbers.size(); ++i) note_primality(answers[i] != 0 ? numbers[i] : 0);
}

void Solver::factor(std::span<const u64> numbers, const FactorSink& sink) {
  with_engine({}, [&](const Engine& engine) { factor_each(numbers, engine.threads, sink); });
  report_.kernel = "rho";
}

u64 Solver::write_list(WideRange range, const ListShape& shape, Destination destination,
                       const Controls& controls) {
  const u64 least_bytes = least_list_bytes(range, shape);
  return solve(
      shape.query.is_primes() && range.narrow()
          ? sieving(*range.narrow(), Need::kBits, kNanosecondsToPrint)
          : matching_all(shape.query, range, true),
      controls,
      [&](const Job& job) {
        return warpsieve::write_list(job.scheduler, range, shape, job.output);
      },
      expecting(std::move(destination), least_bytes, list_header_bytes(shape.format)));
}

u64 Solver::export_table(Range range, ExportShape shape, Destination destination,
                         const Controls& controls) {
  const auto write = [&](const Job& job) -> u64 {
    if (!shape.is_raw) return tables::export_table(job.scheduler, range, shape.layout, job.output);
    tables::export_bits(job.scheduler, range, shape.layout, job.output);
    return 0;
  };
  return solve(sieving(range, Need::kBits), controls, write,
               expecting(std::move(destination), shape.bytes_for(range)));
}

void Solver::write_factors(Range range, Destination destination, const Controls& controls) {
  require_no_table();
  solve(
      factoring(range), controls,
      [&](const Job& job) { warpsieve::write_factors(job.scheduler, range, job.output); },
      expecting(std::move(destination), least_factors_bytes(range)));
}

}  // namespace warpsieve
