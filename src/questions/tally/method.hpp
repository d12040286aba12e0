// The choice between the sieve and Gourdon's formula.
#pragma once

#include "formulas/gourdon/math/weight.hpp"
#include "questions/tally/tally.hpp"

namespace warpsieve {

/// The weight with which the formula gives a tally, if it has one.
std::optional<gourdon::Weight> weight_of(const Tally& tally);

/// Throws MachineError if an engine lacks the memory for the formula at x.
void require_room_for(u128 x, const gourdon::Weight& weight, const Engine& engine);

/// Neighbouring rows that are reached by the same method.
struct RowGroup {
  Range rows;
  bool is_by_formula = false;

  /// The numbers that they add to the rows before them.
  WideRange range_in(const Tally& tally) const {
    return {rows.start == 0 ? tally.range.start : tally.x_of(rows.start - 1) + 1,
            tally.x_of(rows.stop)};
  }

  void serialize(auto& archive) { archive(rows, is_by_formula); }
};

/// The groups for all workers and all runs of the job. Only points can have several, with kAuto.
std::vector<RowGroup> plan_groups(const Scheduler& scheduler, const Tally& tally, Method method);

/// Throws DataError unless some stored groups have each row of the tally once, and in order.
void require_all_rows(const Tally& tally, const std::vector<RowGroup>& groups);

/// Calls `run` for what each group has from a row on, within its share of the progress.
void for_each_group(const Scheduler& scheduler, const Tally& tally,
                    const std::vector<RowGroup>& groups, u128 first_row,
                    const std::function<void(const RowGroup&)>& run);

/// A tally that has a weight, and what each method would make of it.
struct CountingJob {
  Tally tally;
  /// Whether the range follows one that the same checkpoint has finished.
  bool continues = false;

  /// The method that is left whatever the machine, or else kAuto. Throws RequestError if the range
  /// is beyond the one that is asked for.
  Method settled_method(Method asked) const;

  /// About how long a method takes on so many CPU threads. For kAuto, the quicker one.
  double cpu_seconds(Method method, u32 threads) const;

  /// The same for one of the two methods on an engine.
  double seconds(Method method, const Engine& engine) const;

  /// The method that should end first on an engine, of those that fit its memory. Points take
  /// the formula if any one of them does.
  Method quickest_method(const Engine& engine) const;

  /// Throws MachineError if an engine lacks the memory.
  void require_room(Method method, const Engine& engine) const;

  /// The method for all workers and all runs of the job, which has been named. For points, kAuto
  /// stands for all plans that take the formula anywhere.
  Method agreed_method(const Scheduler& scheduler, Method asked) const;
};

/// The job of a bare count.
inline CountingJob counting_job(WideRange range, const Selection& selection = {}) {
  return {{selection, range}};
}

}  // namespace warpsieve
