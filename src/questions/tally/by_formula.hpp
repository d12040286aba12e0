// A tally of all primes, or of a residue class, by Gourdon's formula.
#pragma once

#include <memory>

#include "formulas/gourdon/math/weight.hpp"
#include "formulas/gourdon/shared_lists.hpp"
#include "questions/tally/method.hpp"

namespace warpsieve {

/// π(x), for x up to 1e30.
u128 prime_pi(const Scheduler& scheduler, u128 x);

/// A way to the formula's result other than the usual one.
struct Route {
  /// The formula's parameter y is this share of the best.
  double share_of_y = 1;
  /// The formula stops so far below x, or at half of it.
  u64 distance = 0;
  /// Gives the totals of a tally over the numbers between.
  std::function<Sums(const Scheduler&, const Tally&)> add_rest;
};

/// The totals of a tally that has a weight, at any x.
class Formula {
 public:
  explicit Formula(const Tally& tally, Route route = {});

  /// From 0 up to x.
  Sums up_to(const Scheduler& scheduler, u128 x);
  Sums over(const Scheduler& scheduler, WideRange range);

  /// The x of later calls ascend. Neighbouring ones then have the same y, and share its lists.
  void share_lists() { shares_lists_ = true; }

  /// The work of one x, in a unit of its own.
  double work(u128 x) const;
  const gourdon::Weight& weight() const { return weight_; }

 private:
  Sums by_weight(const Scheduler& scheduler, u128 x);
  gourdon::Parameters choose_parameters(const Engine& engine, u128 x) const;

  Tally tally_;
  gourdon::Weight weight_;
  Route route_;
  bool shares_lists_ = false;
  gourdon::Parameters latest_;
  std::shared_ptr<gourdon::SharedLists> lists_;
};

/// The running rows of a tally, wherever its groups take the formula.
class RowFormula {
 public:
  using Sink = std::function<void(u128 x, const Sums& totals)>;

  RowFormula(const Tally& tally, const std::vector<RowGroup>& groups, Route route = {});

  /// The totals of one row.
  const Sums& totals_of(const Scheduler& scheduler, u64 row);

  /// Returns the sum of the rows' digests. Without a sink, a checkpoint keeps that sum instead.
  u64 give_rows(const Scheduler& scheduler, Range rows, const Sink& sink);

 private:
  void start(const Scheduler& scheduler);
  u64 give_rows_in_phase(const Scheduler& scheduler, Range rows, const Sink& sink) const;

  const Tally& tally_;
  Route route_;
  Formula formula_;
  u64 last_row_ = 0;
  bool is_shared_ = true;  // whether all workers share each x
  Sums before_;            // the range's start
  std::optional<u64> latest_row_;
  Sums latest_;
};

}  // namespace warpsieve
