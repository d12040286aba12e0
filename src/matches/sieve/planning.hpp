// What the planner's three parts share: for a sieve that visits all its primes, for a GPU's lists
// of roots, and for a CPU's bitmap.
#pragma once

#include <cmath>

#include "matches/density.hpp"
#include "matches/sieve/planner.hpp"
#include "math/patterns/class_grid.hpp"

namespace warpsieve::patterns {

struct WheelSize {
  u32 limit = 2;
  u64 modulus = 1;
  u64 classes = 1;
  u64 step = 1;  // the product of the primes that leave one class

  double share() const { return static_cast<double>(classes) / static_cast<double>(modulus); }
};

/// What one depth costs, with any wheel.
struct DepthCosts {
  u32 depth;
  u32 table_limit;
  double visits;  // for each segment
  double per_position;
  double per_index;  // the tests
  double survivors;  // for each index, that are tested or listed
  double setup;
  u64 bytes;
};

class Planner {
 public:
  Planner(const Members& members, Range indices, Usage usage, const Machine& machine);

  Plan best(u64 most_depth, u32 avoided_wheel = 0) const;

 private:
  DepthCosts costs_at(u32 depth, bool is_complete) const;

  /// The widest chunk that ends in time, and whose matches fit.
  u64 chunk_width_for(WheelSize wheel, double per_position, double widest) const;

  /// A layer visits only the primes up to the square root of its own end.
  double visited_share(const DepthCosts& costs, const ClassGrid& grid) const;

  Plan plan_for(WheelSize wheel, const DepthCosts& costs, double widest) const;

  /// A CPU's complete sieve, with the quickest depth for its segments.
  std::optional<Plan> bitmap_plan(WheelSize wheel, u64 most_depth) const;

  std::optional<Plan> bitmap_plan(WheelSize wheel, std::span<const u32> strides,
                                  const DepthCosts& costs) const;

  bool can_list_roots(WheelSize wheel) const;

  /// A complete sieve, with the quickest depth for its stored primes.
  std::optional<Plan> listing_plan(WheelSize wheel, u64 most_depth) const;

  /// The roots of some primes that are listed, for each index.
  double listed_hits(u64 after, u64 last) const;

  /// Its windows are as wide as their far roots allow.
  std::optional<Plan> far_plan(WheelSize wheel, u32 stored) const;

  /// Lists the roots of the primes up to `depth`. Its chunks are as wide as all roots allow.
  std::optional<Plan> near_plan(WheelSize wheel, u64 depth, u64 spare_bytes) const;

  const Members& members_;
  Range indices_;
  Usage usage_;
  const Machine& machine_;
  Density density_;
  u128 widest_stride_;
  double size_;
  u128 greatest_;
  u64 root_;
  double matching_;
  double most_matching_;
  u64 spare_bytes_;
};

}  // namespace warpsieve::patterns
