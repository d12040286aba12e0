#include "api/solver.hpp"

#include <utility>

#include "api/small_questions.hpp"
#include "math/primality/is_prime.hpp"
#include "platform/threads.hpp"
#include "questions/export/export_table.hpp"
#include "questions/nth/filtered_search.hpp"
#include "schedule/cluster.hpp"
#include "sieve/cpu/cpu_engine.hpp"
#include "sieve/gpu_access.hpp"

namespace warpsieve {
namespace {

// What one CPU thread needs to write a match, beyond finding it.
constexpr double kNanosecondsToPrint = 1;

// A list that goes to a callback or an array.
constexpr Takes kNarrowList{
    .question = "this list", .wide_range = false, .first = true, .checkpoint = false};

}  // namespace

Destination Solver::expecting(Destination destination, u64 least_bytes, u64 header_bytes) {
  if (auto* const target = std::get_if<files::Target>(&destination)) {
    target->least_bytes = least_bytes;
    target->header_bytes = header_bytes;
  }
  return destination;
}

JobFiles::JobFiles(const Request& request, const std::optional<Destination>& destination,
                   bool is_follower) {
  const files::Target* const target =
      destination ? std::get_if<files::Target>(&*destination) : nullptr;
  if (request.checkpoint && destination && target == nullptr)
    throw RequestError("a pipe or a terminal cannot be resumed; with --checkpoint, give -o FILE");
  if (is_follower) return;

  if (request.checkpoint) {
    checkpoint_.emplace(*request.checkpoint,
                        target != nullptr ? std::optional(*target) : std::nullopt);
    output_ = [this](std::span<const u8> bytes) { checkpoint_->output()->append(bytes); };
  } else if (target != nullptr) {
    output_ = file_.emplace(*target).sink();
  } else if (destination) {
    output_ = std::get<files::ByteSink>(*destination);
  }
}

void JobFiles::finish() {
  if (checkpoint_) checkpoint_->finish();
  if (file_) file_->commit();
}

// Holds the solver for one call, and closes that call's files.
class Solver::Turn {
 public:
  explicit Turn(Solver& solver) : solver_(solver) {
    if (solver.is_busy_.exchange(true))
      throw RequestError("a sieve serves one call at a time; use another in a callback or thread");
    solver.report_.method = Method::kSieve;
    solver.report_.plan = "direct";
    solver.own_kernel_ = nullptr;
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

  ~Turn() {
    const std::lock_guard lock(solver_.files_mutex_);
    solver_.files_.reset();
    solver_.is_busy_ = false;
  }

 private:
  Solver& solver_;
  Heartbeat silence_;  // of a job whose callback makes this call
};

u64 ExportShape::bytes_for(Range range) const {
  const tables::Header header{.layout = layout, .range = range};
  return is_raw ? header.bit_bytes() : header.file_bytes();
}

Range Solver::coverage() {
  return has_table() ? engines_.table()->header().range : Range{0, kMaxU64};
}

bool Solver::save_checkpoint() {
  const std::lock_guard lock(files_mutex_);
  return files_ && files_->checkpoint() != nullptr && files_->checkpoint()->save();
}

void Solver::restore_callers_gpu() const {
  if (callers_gpu_ && current_gpu() != *callers_gpu_) open_gpu(*callers_gpu_);
}

void Solver::note_engine(const Engine& engine) {
  report_.engine = engine.name;
  report_.kernel = own_kernel_ != nullptr             ? own_kernel_
                   : report_.method == Method::kSieve ? engine.source->kernel()
                                                      : "gourdon";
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

void Solver::require_own_kernel() const {
  if (engines_.options().kernel == KernelChoice::kAuto) return;
  throw RequestError(
      "--kernel names a sieve of all primes below 2^64, and this job has its own; drop it");
}

Workload Solver::factoring(Range range) const {
  if (has_table()) throw RequestError("a table holds no factors; leave out --table");
  return {[=](u32 threads) { return factoring_seconds(range, threads); },
          [=](const Engine& gpu) { require_room_to_factor(gpu, range); }};
}

Workload Solver::matching(const Selection& selection, WideRange range, const Usage& usage,
                          double nanoseconds_per_match) {
  if (range.start > range.stop) return {};
  const u128 greatest = greatest_member(selection, range);
  // A table refuses a wide job here, before its first window has given any result.
  if (greatest > kMaxU64 && has_table())
    Coverage{coverage(), *engines_.options().table}.require({range.start, greatest});
  Workload work = finding(selection, range, usage, nanoseconds_per_match);
  note_primality(greatest);
  return work;
}

Workload Solver::finding(const Selection& selection, WideRange range, const Usage& usage,
                         double nanoseconds_per_match) const {
  if (!is_narrow(selection, range) || !has_bits(Window::of(selection, {}))) require_own_kernel();
  const auto seconds = [=](u32 threads) {
    const Engine cpu = cpu::make_engine(threads);
    return estimate_over_windows(selection, range, [&](const Window& window) {
      const double matches = nanoseconds_per_match > 0 ? expected_matches(window) : 0;
      return plan_matches(cpu, window, usage).seconds() +
             1e-9 * nanoseconds_per_match * matches / threads;
    });
  };
  const auto require_room = [=](const Engine& gpu) {
    estimate_over_windows(selection, range, [&](const Window& window) {
      plan_matches(gpu, window, usage).require_room();
      return 0;
    });
  };
  return {seconds, require_room};
}

Workload Solver::searching(const Selection& selection, WideRange starts, bool downwards,
                           u64 wanted) const {
  const u128 first = downwards ? starts.stop : starts.start;
  Workload work = finding(selection.by_first(), {first, first}, {});
  work.cpu_seconds = [=, cap = engines_.options().memory_bytes](u32 threads) {
    const Engine cpu = cpu::make_engine(threads, cap);
    return FilteredSearch(cpu, selection, starts, downwards).likely_seconds(wanted);
  };
  return work;
}

std::optional<First> Solver::first_of(const Request& request) {
  if (!request.first) return std::nullopt;
  return First{*request.first, [this](u128 greatest) { note_primality(greatest); }};
}

Workload Solver::listing(const Request& request, const Selection& selection, double nanoseconds) {
  if (!request.first) return matching(selection, request.range, {.lists = true}, nanoseconds);
  const std::optional<WideRange> starts =
      request.is_empty() ? std::nullopt : selection.starts_in(request.range);
  if (!starts) return {};
  if (selection.is_filtered()) return searching(selection, *starts, false, *request.first);
  // A rare match is sought in stretches that each hold only a part of one.
  const Selection by_first = selection.by_first();
  const u64 matches = std::min(*request.first, kMaxU64 / 4) * (*request.first <= 16 ? 4 : 1);
  return finding(by_first, stretch_to_list(by_first, *starts, matches), {.lists = true},
                 nanoseconds);
}

void Solver::run(const Workload& work, const Request& request,
                 const std::optional<Destination>& destination,
                 const std::function<void(const Scheduler&)>& body) {
  const Turn turn(*this);
  if (request.is_empty()) return;
  {
    // A file is refused before CUDA starts.
    auto files = std::make_unique<JobFiles>(request, destination, is_follower());
    const std::lock_guard lock(files_mutex_);
    files_ = std::move(files);
  }

  Resources resources = engines_.choose(work);
  const bool shares_gpu = engines_.options().is_guest && resources.engines.front()->gpu;
  callers_gpu_ = shares_gpu ? std::optional(current_gpu()) : std::nullopt;
  resources.checkpoint = files_->checkpoint();
  Progress latest;
  const ProgressSink report = [&](Progress progress) { request.progress(latest = progress); };
  if (request.progress) resources.progress = guarded(report);

  const Scheduler scheduler(resources);
  const auto note_work = [&] {
    note_engine(scheduler.engine());
    report_.plan = scheduler.plan().empty() ? "nothing left to do" : scheduler.plan();
    report_.spot_checks += scheduler.spot_checks();
    report_.check_seconds += scheduler.check_seconds();
  };
  try {
    body(scheduler);
  } catch (const Cancelled&) {
    note_work();  // for a caller that has ended the job because it has enough
    throw;
  }
  if (resources.progress && latest.done < 1) resources.progress({1, latest.resumed});
  files_->finish();
  note_work();
}

void Solver::with_engine(const Workload& work, const std::function<void(const Engine&)>& use) {
  const Turn turn(*this);
  const Resources resources = engines_.choose(work);
  run_aside_if(resources.spares_calling_thread, [&] { use(*resources.engines.front()); });
  note_engine(*resources.engines.front());
}

void Solver::list(const Request& request, const NumberSink& sink) {
  const std::optional<Range> narrow = request.range.narrow();
  if (narrow && is_plain(request) && words_covering(*narrow) <= kMostNarrowWords)
    return with_engine({}, [&](const Engine& engine) { list_narrow(engine, *narrow, sink); });
  const Selection selection = request.checked(kNarrowList);
  solve(listing(request, selection), request, [&](const Scheduler& scheduler) {
    list_matches(scheduler, selection, narrow.value(), guarded(sink), first_of(request));
  });
}

void Solver::list_wide(const Request& request, const WideNumberSink& sink) {
  const Selection selection =
      request.checked({.question = "a list", .first = true, .checkpoint = false});
  solve(listing(request, selection), request, [&](const Scheduler& scheduler) {
    list_matches(scheduler, selection, request.range, guarded(sink), first_of(request));
  });
}

void Solver::list_bits(const Request& request, const BitSink& sink) {
  const Range range = request.checked_range("a list of bits", false);
  solve(sieving(range, Need::kBits), request,
        [&](const Scheduler& scheduler) { warpsieve::list_bits(scheduler, range, guarded(sink)); });
}

void Solver::fill_device_list(const Request& request, DeviceList& list) {
  const Selection selection =
      request.checked({.question = "a list on a GPU", .wide_range = false, .checkpoint = false});
  solve({.needs_current_gpu = true}, request, [&](const Scheduler& scheduler) {
    warpsieve::fill_device_list(scheduler, selection, request.range.narrow().value(), list);
  });
}

void Solver::factor(const Request& request, const FactorSink& sink) {
  const Range range = request.checked_range("factors", false);
  solve(factoring(range), request,
        [&](const Scheduler& scheduler) { factor_range(scheduler, range, guarded(sink)); });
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

u64 Solver::write_list(const Request& request, RowFormat format, bool has_header,
                       Destination destination) {
  const Selection selection =
      request.checked({.question = "list", .big_range = true, .first = true});
  if (request.is_empty()) return 0;
  const ListShape shape{format, has_header, first_of(request)};
  if (request.base) {
    const auto write = [&](const Scheduler& scheduler) {
      return write_big_list(scheduler, big::Walk{*request.base}, *request.range.narrow(), shape,
                            files_->output());
    };
    return solve(past_128_bits(), request, write, destination);
  }
  const u64 least_bytes = least_list_bytes(selection, request.range, shape);
  const auto write = [&](const Scheduler& scheduler) {
    return warpsieve::write_list(scheduler, selection, request.range, shape, files_->output());
  };
  return solve(listing(request, selection, kNanosecondsToPrint), request, write,
               expecting(std::move(destination), least_bytes,
                         format == RowFormat::kNpy ? kNpyHeaderBytes : 0));
}

u64 Solver::export_table(const Request& request, ExportShape shape, Destination destination) {
  const Range range = request.checked_range("export");
  if (request.is_empty()) throw RequestError("a table's range may not be empty");
  const auto write = [&](const Scheduler& scheduler) -> u64 {
    if (!shape.is_raw)
      return tables::export_table(scheduler, range, shape.layout, files_->output());
    tables::export_bits(scheduler, range, shape.layout, files_->output());
    return 0;
  };
  return solve(sieving(range, Need::kBits), request, write,
               expecting(std::move(destination), shape.bytes_for(range)));
}

void Solver::write_factors(const Request& request, FactorStyle style, Destination destination) {
  const Range range = request.checked_range("factors");
  const auto write = [&](const Scheduler& scheduler) {
    warpsieve::write_factors(scheduler, range, files_->output(), style);
  };
  solve(factoring(range), request, write,
        expecting(std::move(destination),
                  least_factors_bytes(range) / (style.has_exponents ? 2 : 1)));
}

}  // namespace warpsieve
