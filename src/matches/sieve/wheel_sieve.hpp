// The pattern sieve. It sieves only the classes of a wheel that can hold a match, and crosses off
// the roots of all members in one segment. Tests finish a sieve that is not complete.
#pragma once

#include "matches/sieve/tables.hpp"
#include "math/patterns/class_grid.hpp"

namespace warpsieve::patterns {

/// Neighbouring segments of a grid.
struct Batch {
  ClassGrid grid;
  Range segments;
  u64 depth = 0;
  bool needs_tests = false;
  u128 greatest_member = 0;
  const IndexTally* tally = nullptr;  // if it is given, it takes the matches
};

/// Returns the number of a batch's matches. It appends their indices, in any order, to `found`
/// unless that is null.
using BatchSieve = std::function<u64(const Batch& batch, std::vector<u64>* found)>;

/// The tables must outlive the result.
BatchSieve start_on_cpu(const Engine& engine, const SieveTables& tables, const Plan& plan);
BatchSieve start_on_gpu(const Engine& engine, const SieveTables& tables, const Plan& plan);

/// It serves the indices at which all members are at least the plan's least_member().
std::unique_ptr<IndexSieve> make_wheel_sieve(const Engine& engine, const Members& members,
                                             const Plan& plan);

}  // namespace warpsieve::patterns
