// The pattern sieve. It sieves only the classes of a wheel that can hold a match, and crosses off
// the roots of all members in one segment. Tests finish a sieve that is not complete.
#pragma once

#include "matches/sieve/planner.hpp"
#include "math/patterns/class_grid.hpp"
#include "math/patterns/roots.hpp"

namespace warpsieve::patterns {

/// The residues of the index at which no prime of the wheel divides a member.
struct PatternWheel {
  PatternWheel(const Members& members, u32 largest_prime);

  u64 modulus = 1;
  std::vector<u64> residues{0};
};

/// The roots of a few small primes, which repeat with their product.
struct SmallRoots {
  u32 period = 1;
  std::vector<Multiples> multiples;
};

struct SieveTables {
  SieveTables(Members distinct_members, const Plan& plan);

  Members members;
  PatternWheel wheel;
  std::vector<SmallRoots> small_roots;
};

/// Neighbouring segments of a grid.
struct Batch {
  ClassGrid grid;
  Range segments;
  u64 depth = 0;
  bool needs_tests = false;
  u128 greatest_member = 0;
  Range wanted;  // the indices that the caller is going through
};

/// What becomes of a chunk's matches, beyond being counted.
struct Goal {
  Numbering numbering;
  bool keeps = false;
  const AnyReducer* reducer = nullptr;
  Range piece;               // of the reducer
  bool has_repeats = false;  // among the members, which the sieve has only once
};

/// One processor's side of the sieve.
class Batches {
 public:
  Batches() = default;
  Batches(const Batches&) = delete;
  Batches& operator=(const Batches&) = delete;
  virtual ~Batches() = default;

  virtual void start_chunk(const Goal& goal) = 0;
  /// Returns the number of the batch's matches.
  virtual u64 sieve(const Batch& batch) = 0;
  /// Moves what the batches so far have given the reducer into its cells.
  virtual void merge_into(files::Bytes& cells) = 0;
  /// Puts the matches that were kept in order, and passes them on.
  virtual void pass_on(Range chunk, const ListSink& sink) = 0;
};

/// The tables must outlive the result.
std::unique_ptr<Batches> start_on_cpu(const Engine& engine, const SieveTables& tables,
                                      const Plan& plan);
std::unique_ptr<Batches> start_on_gpu(const Engine& engine, const SieveTables& tables,
                                      const Plan& plan, std::span<const u8> table);

/// It serves the indices at which all members are at least the plan's least_member().
std::unique_ptr<IndexSieve> make_wheel_sieve(const Engine& engine, const Indexing& indexing,
                                             const Plan& plan, std::span<const u8> table = {});

}  // namespace warpsieve::patterns
