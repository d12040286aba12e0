// The one front door. All front ends put their requests to a Solver, which checks them, chooses the
// engines, opens the job's files, and runs a question on a scheduler.
#pragma once

#include <mutex>
#include <variant>

#include "api/engine_pool.hpp"
#include "api/request.hpp"
#include "matches/matches.hpp"
#include "platform/files/output_file.hpp"
#include "questions/big/factoring.hpp"
#include "questions/big/searches.hpp"
#include "questions/factors/factors.hpp"
#include "questions/functions/values.hpp"
#include "questions/gaps/gaps.hpp"
#include "questions/goldbach/goldbach.hpp"
#include "questions/list/list.hpp"
#include "questions/nth/nth.hpp"
#include "questions/race/race.hpp"
#include "questions/tally/method.hpp"
#include "questions/tally/tally.hpp"
#include "schedule/checkpoints/checkpoint.hpp"
#include "verify/audit.hpp"
#include "verify/checks.hpp"

namespace warpsieve {

/// Where a job's bytes go: to a sink, or to a file that appears whole or not at all.
using Destination = std::variant<files::ByteSink, files::Target>;

/// One job's checkpoint and output file, if it has them. Among several ranks, only rank 0 does.
class JobFiles {
 public:
  JobFiles(const Request& request, const std::optional<Destination>& destination, bool is_follower);

  checkpoints::Checkpoint* checkpoint() { return checkpoint_ ? &*checkpoint_ : nullptr; }
  const files::ByteSink& output() const { return output_; }

  /// Saves the checkpoint, and gives the output its name.
  void finish();

 private:
  std::optional<checkpoints::Checkpoint> checkpoint_;
  std::optional<files::OutputFile> file_;
  files::ByteSink output_ = [](std::span<const u8> /*bytes*/) {};
};

/// What the jobs so far have run on. The names are those of the latest.
struct SolverReport {
  std::string engine;
  std::string kernel;
  std::string plan;
  Method method = Method::kSieve;  // known as soon as a job has chosen it
  double startup_seconds = 0;      // spent on creating CUDA contexts
  u64 spot_checks = 0;
  double check_seconds = 0;  // of a GPU
  bool is_probable = false;  // whether some of their primes are too large to have been proved
};

struct ExportShape {
  tables::Layout layout = tables::Layout::kMod30;
  bool is_raw = false;  // the bits alone, with no header or index

  u64 bytes_for(Range range) const;
};

/// It keeps its engines from one request to the next, and serves one at a time. An empty range has
/// no matches, no rows and no output.
class Solver {
 public:
  explicit Solver(SolverOptions options) : engines_(std::move(options)) {}

  /// The numbers that it can answer for: a table's, or all.
  Range coverage();
  bool has_table() const { return engines_.options().table.has_value(); }
  const SolverReport& report() const { return report_; }

  /// Saves the running job's checkpoint from any thread, and returns false if there is none yet.
  bool save_checkpoint();

  /// Counts the matches, or adds up their members, in the request's bins. Without running rows
  /// there is one row. Those of `at` come in the order of that list. A finished checkpoint of a
  /// bare count can be continued to a larger stop.
  void tally(const Request& request, std::optional<Summand> summand, const RowSink& row);
  u128 count(const Request& request);
  /// The number of k-tuplets for each k up to 6 that is given.
  std::vector<u64> count_tuplet_kinds(const Request& request, std::span<const u32> kinds);

  /// Returns the members of the match. The request's range is not read.
  std::vector<u128> nth(const Request& request, const NthQuery& query);

  std::vector<Lead> race(const Request& request, const Race& race, const PairSink& change);
  void list_goldbach_records(const Request& request, const PairSink& row);
  std::vector<LeastPrimeClass> goldbach_histogram(const Request& request);

  /// With `by_first`, a gap belongs to the range in which it starts.
  std::vector<GapClass> gap_histogram(const Request& request);
  void list_gaps(const Request& request, GapFilter filter, const PairSink& row);
  void list_record_gaps(const Request& request, const PairSink& row);

  /// These give their results to the caller as they come, and so cannot resume. All but list_wide()
  /// need numbers that fit 64 bits.
  void list(const Request& request, const NumberSink& sink);
  void list_wide(const Request& request, const WideNumberSink& sink);
  void list_bits(const Request& request, const BitSink& sink);
  void fill_device_list(const Request& request, DeviceList& list);
  void factor(const Request& request, const FactorSink& sink);

  void test(std::span<const u64> numbers, std::span<u8> answers);
  void test_wide(std::span<const u128> numbers, std::span<u8> answers);
  void factor(std::span<const u64> numbers, const FactorSink& sink);

  /// These take numbers of any size. The last two read only the request's progress.
  std::vector<Big> nth(const Request& request, u128 n, const std::optional<Big>& origin,
                       bool before);
  void list_big(const Request& request, const big::Sink& sink);
  void test_big(const Request& request, std::span<const Big> numbers, std::span<u8> answers);
  void factor_big(const Request& request, std::span<const Big> numbers,
                  const big::FactorSink& sink);

  /// The first two return how many matches, or primes, they wrote. Raw bits are not counted.
  u64 write_list(const Request& request, RowFormat format, bool has_header,
                 Destination destination);
  u64 export_table(const Request& request, ExportShape shape, Destination destination);
  void write_factors(const Request& request, FactorStyle style, Destination destination);

  /// The sums of an arithmetic function in two's complement, in rows as those of tally().
  void summatory(const Request& request, ArithmeticFunction function, const RowSink& row);
  /// Fills an array that has an item of functions::array_item_bytes() for each number. With a
  /// stream, it is on the calling thread's GPU.
  void tabulate(const Request& request, ArithmeticFunction function, std::span<u8> values,
                std::optional<CudaStream> stream = {});
  void write_values(const Request& request, ArithmeticFunction function, RowFormat format,
                    bool has_header, Destination destination);
  functions::Histogram count_values(const Request& request, ArithmeticFunction function);

  /// Checks a function's values, or its formula if the request names that. With no windows, it
  /// checks the whole range. The second checks its published sums, as verify_known() does.
  verify::Comparison verify_function(const Request& request, ArithmeticFunction function,
                                     u64 windows, u64 seed);
  std::pair<verify::Comparison, u128> verify_known_sums(const Request& request,
                                                        ArithmeticFunction function,
                                                        std::optional<u128> stop);

  /// Each of these checks the sieve, or the formula if the request names it, on the engine that
  /// count() would take for that method.
  verify::Comparison verify_range(const Request& request, bool all_answers);
  verify::Comparison verify_sample(const Request& request, u64 windows, u64 seed);
  /// Without a stop, it goes as far as the engine gets in about a second. It also returns the last
  /// x that was checked. The request's range is not read.
  std::pair<verify::Comparison, u128> verify_known(const Request& request,
                                                   std::optional<u128> stop);
  verify::Audit audit(const Request& request, verify::ListEntries entries);

  /// For work that is too small for the scheduler: calls `use` with one engine.
  void with_engine(const Workload& work, const std::function<void(const Engine&)>& use);

 private:
  class Turn;

  // So that a disk that is too small is refused before any work.
  static Destination expecting(Destination destination, u64 least_bytes, u64 header_bytes = 0);

  void run(const Workload& work, const Request& request,
           const std::optional<Destination>& destination,
           const std::function<void(const Scheduler&)>& body);

  // Runs `body` on the engines that suit the work, unless the range is empty.
  auto solve(const Workload& work, const Request& request, auto body,
             const std::optional<Destination>& destination = {}) {
    using Result = std::invoke_result_t<decltype(body), const Scheduler&>;
    if constexpr (std::is_void_v<Result>) {
      run(work, request, destination, body);
    } else {
      Result result{};
      run(work, request, destination, [&](const Scheduler& own) { result = body(own); });
      return result;
    }
  }

  // Leaves a double check its share of the progress bar.
  static auto ask_first(const Scheduler& scheduler, const Request& request, auto ask) {
    decltype(ask()) answer{};
    scheduler.within_share(request.double_check ? 0.5 : 1, [&] { answer = ask(); });
    return answer;
  }

  // Runs `ask(scheduler, selection, range)`, which needs only the gaps that pass the filter.
  auto solve_gaps(const Request& request, std::optional<GapFilter> filter, auto ask);

  // Undoes any change that a host program's callback makes to the thread's current GPU, since our
  // work goes on there afterwards.
  template <class Callback>
  Callback guarded(const Callback& callback) const {
    if (!engines_.options().is_guest) return callback;  // there can be billions of rows
    return [this, &callback](const auto&... arguments) {
      try {
        callback(arguments...);
      } catch (...) {
        restore_callers_gpu();
        throw;
      }
      restore_callers_gpu();
    };
  }
  void restore_callers_gpu() const;

  // Whether it is about all primes and asks for no more than an answer, so that a small question
  // can skip the scheduler.
  bool is_plain(const Request& request) const;
  void run_tally(const Request& request, const Tally& tally, const RowSink& row);
  // Gives the rows of `at` in the order of that list, once `run` has given them in ascending order.
  void give_as_listed(const Request& request, const Tally& tally, const RowSink& row,
                      const std::function<void(const RowSink&)>& run);
  // Checks a request about a function. It refuses a table, and a kernel of the sieve of primes.
  void check_function(const Request& request, ArithmeticFunction function,
                      const Takes& takes) const;
  Method allowed_method(Method asked) const;
  Workload counting(const CountingJob& job, Method asked) const;
  // Whether the formula may take a tally, with the options of this solver and of a request.
  bool may_take_formula(const Tally& tally, Method asked) const;
  Method settle_method(const Scheduler& scheduler, const CountingJob& counted, Method asked);

  // The work of finding a range's matches. The second is for a job that reports on them all, so it
  // also refuses what a table lacks, and notes whether the primes are proved.
  Workload finding(const Selection& selection, WideRange range, const Usage& usage,
                   double nanoseconds_per_match = 0) const;
  Workload matching(const Selection& selection, WideRange range, const Usage& usage,
                    double nanoseconds_per_match = 0);
  // The work of finding the first few matches that pass a filter, among some n.
  Workload searching(const Selection& selection, WideRange starts, bool downwards,
                     u64 wanted) const;
  Workload factoring(Range range) const;
  // The work of a list, and its end if that comes before the range's.
  Workload listing(const Request& request, const Selection& selection, double nanoseconds = 0);
  std::optional<First> first_of(const Request& request);

  // Refuses the engines that end at 2^128. A test notes for itself whether it has found a prime.
  Workload past_128_bits(bool is_probable = true);
  u64 count_big(const Request& request);
  void note_primality(u128 greatest_prime);
  void require_own_kernel() const;

  bool is_follower() const;
  void note_engine(const Engine& engine);
  verify::Subject subject(const Scheduler& scheduler);
  verify::Comparison compare(const Request& request, bool all_answers,
                             const std::optional<verify::Sample>& sample);

  EnginePool engines_;
  SolverReport report_;
  const char* own_kernel_ = nullptr;  // for the report of a job that is not about primes
  std::atomic<bool> is_busy_ = false;
  std::optional<int> callers_gpu_;  // if a guest's job uses any
  std::unique_ptr<JobFiles> files_;
  std::mutex files_mutex_;  // for save_checkpoint()
};

}  // namespace warpsieve
