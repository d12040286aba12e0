// The one front door. The program and the C++ and C interfaces all put their questions to a Solver,
// which chooses the engines, opens the job's files, and runs an algorithm on a scheduler.
#pragma once

#include <mutex>

#include "api/job.hpp"
#include "matches/matches.hpp"
#include "questions/factors/factors.hpp"
#include "questions/gaps/gaps.hpp"
#include "questions/goldbach/goldbach.hpp"
#include "questions/list/device_list.hpp"
#include "questions/list/prime_list.hpp"
#include "questions/nth/nth.hpp"
#include "questions/race/race.hpp"
#include "questions/tally/method.hpp"
#include "questions/tally/running_counts.hpp"
#include "questions/tally/sum.hpp"
#include "verify/audit.hpp"
#include "verify/checks.hpp"

namespace warpsieve {

/// What the jobs so far have run on. The names are those of the latest.
struct SolverReport {
  std::string engine;
  std::string kernel;
  Method method = Method::kSieve;  // known as soon as a job has chosen it
  double startup_seconds = 0;      // spent on creating CUDA contexts
  u64 spot_checks = 0;
  bool is_probable = false;  // whether some of their primes are too large to have been proved
};

struct ExportShape {
  tables::Layout layout = tables::Layout::kMod30;
  bool is_raw = false;  // the bits alone, with no header or index

  u64 bytes_for(Range range) const;
};

/// It keeps its engines from one question to the next, and serves one at a time. Ranges are not
/// empty, and other arguments are within the limits that the algorithms state.
class Solver {
 public:
  explicit Solver(SolverOptions options) : engines_(std::move(options)) {}

  /// The numbers that it can answer for: a table's, or all.
  Range coverage();
  bool has_table() const { return engines_.options().table.has_value(); }
  const SolverReport& report() const { return report_; }

  /// Throws RequestError during a call, as from one of its callbacks.
  void require_idle() const;

  /// Saves the running job's checkpoint from any thread, and returns false if there is none yet.
  bool save_checkpoint();

  /// The counts and the n-th can be double-checked. All primes can be counted by either method,
  /// and all else is sieved. A finished checkpoint of count() can be continued to a larger stop.
  u128 count(WideRange range, const Controls& controls);
  void count_every(const Steps& steps, const WidePairSink& row, const Controls& controls = {});
  u128 nth(const NthQuery& query, const Controls& controls = {});

  u128 count(WideRange range, const Selection& query, const Controls& controls = {});
  std::vector<u64> count_residues(WideRange range, const Selection& query, u32 modulus,
                                  const Controls& controls = {});
  void count_every(const Steps& steps, const Selection& query, u32 modulus,
                   const WideResidueRowSink& row, const Controls& controls = {});
  /// The number of k-tuplets for each k up to 6 that is given. It takes no checkpoint.
  std::vector<u64> count_tuplet_kinds(Range range, std::span<const u32> kinds,
                                      const Controls& controls = {});
  /// Returns the members of the match.
  std::vector<u128> nth(const NthQuery& nth, const Selection& query, const Controls& controls = {});

  /// In the fixed point of math/sums/terms.hpp, which for Summand::kValue is the plain sum.
  WideSum sum(WideRange range, const Selection& query, Summand summand,
              const Controls& controls = {});
  void sum_every(const Steps& steps, const Selection& query, Summand summand, const SumRowSink& row,
                 const Controls& controls = {});

  std::vector<Lead> race(Range range, const Race& race, const PairSink& change,
                         const Controls& controls = {});
  void list_goldbach_records(Range range, const PairSink& row, const Controls& controls = {});
  std::vector<LeastPrimeClass> goldbach_histogram(Range range, const Controls& controls = {});

  std::vector<WideGapClass> gap_histogram(WideRange range, ResidueClass residue_class,
                                          const Controls& controls = {});
  void list_gaps(WideRange range, ResidueClass residue_class, GapFilter filter,
                 const WidePairSink& row, const Controls& controls = {});
  void list_record_gaps(WideRange range, ResidueClass residue_class, const WidePairSink& row,
                        const Controls& controls = {});

  /// These give their results to the caller as they come, and so cannot resume.
  void list(Range range, const Selection& query, const NumberSink& sink,
            const Controls& controls = {});
  void list_wide(WideRange range, const Selection& query, const WideNumberSink& sink,
                 const Controls& controls = {});
  void list_bits(Range range, const BitSink& sink, const Controls& controls = {});
  void factor(Range range, const FactorSink& sink, const Controls& controls = {});
  void fill_device_list(Range range, DeviceList& list, const Controls& controls = {});

  void test(std::span<const u64> numbers, std::span<u8> answers);
  void test_wide(std::span<const u128> numbers, std::span<u8> answers);
  void factor(std::span<const u64> numbers, const FactorSink& sink);

  /// The first two return how many matches, or primes, they wrote. Raw bits are not counted.
  u64 write_list(WideRange range, const ListShape& shape, Destination destination,
                 const Controls& controls = {});
  u64 export_table(Range range, ExportShape shape, Destination destination,
                   const Controls& controls = {});
  void write_factors(Range range, Destination destination, const Controls& controls = {});

  /// Each of these checks the sieve, or the formula if the controls name it, on the engine that
  /// count() would take for that method.
  verify::Comparison verify_range(WideRange range, bool all_answers, const Controls& controls = {});
  verify::Comparison verify_sample(const verify::Sample& sample, const Controls& controls = {});
  /// Without a stop, it goes as far as the engine gets in about a second. It also returns the last
  /// x that was checked.
  std::pair<verify::Comparison, u128> verify_known(std::optional<u128> stop,
                                                   const Controls& controls = {});
  verify::Comparison verify_matches(WideRange range, const Selection& query,
                                    const Controls& controls = {});
  verify::WideAudit audit(WideRange range, verify::ListEntries entries,
                          const Controls& controls = {});

  /// For work that is too small for the scheduler: calls `use` with one engine.
  void with_engine(const Workload& work, const std::function<void(const Engine&)>& use);

 private:
  class Turn;
  using Choose = std::function<Resources()>;

  void run(const Choose& choose, const Controls& controls,
           const std::optional<Destination>& destination,
           const std::function<void(const Job&)>& body);

  template <class Body>
  auto solve(const Workload& work, const Controls& controls, Body body,
             const std::optional<Destination>& destination = {}) {
    const Choose choose = [&] { return engines_.choose(work); };
    using Result = std::invoke_result_t<Body, const Job&>;
    if constexpr (std::is_void_v<Result>) {
      run(choose, controls, destination, body);
    } else {
      Result result{};
      run(choose, controls, destination, [&](const Job& job) { result = body(job); });
      return result;
    }
  }

  // Whether nothing asks for more than an answer, so that a small question can skip the scheduler.
  bool is_plain(const Controls& controls) const;

  Method allowed_method(Method asked) const;
  Workload counting(const CountingJob& job, Method asked) const;
  Method settle_method(const Job& job, const CountingJob& counted, Method asked,
                       const std::string& sieve_phase = "");

  Workload matching(const Selection& query, WideRange range, bool lists) const;

  // The same for a job that reports on all matches of the range.
  Workload matching_all(const Selection& query, WideRange range, bool lists);
  Workload searching_gaps(WideRange range, ResidueClass residue_class, u64 least);
  void note_primality(u128 greatest_prime);
  void require_own_kernel() const;

  // Names a job whose results add up, and calls `count` for each piece of its range. There is one
  // for each earlier stop of its checkpoint, below 2^64. A piece starts `overlap` before its
  // predecessor's end.
  void for_each_piece(const Job& job, const std::string& question, WideRange range, u32 overlap,
                      const std::function<void(WideRange)>& count) const;

  bool is_follower() const;
  void note_engine(const Engine& engine);
  verify::Subject subject(const Job& job);
  void require_no_table() const;

  EnginePool engines_;
  SolverReport report_;
  std::atomic<bool> is_busy_ = false;

  std::mutex checkpoint_mutex_;
  checkpoints::Checkpoint* checkpoint_ = nullptr;
};

}  // namespace warpsieve
