// What the host needs to launch the pattern sieve and its tests. This header needs no CUDA.
#pragma once

#include "kernels/sieve/sieve.hpp"
#include "math/patterns/class_grid.hpp"
#include "math/patterns/member.hpp"
#include "math/patterns/roots.hpp"

namespace warpsieve::gpu {

/// The roots of some small primes as whole words. Bit j of word x stands for position x + 32·j of
/// the progression that starts at index 0. There are 32 words more than the period.
struct WordTable {
  SievingPrime period;
  u32 first_word = 0;
  u32 row_step = 0;  // kRowLength modulo the period
};

struct WordTables {
  const WordTable* tables = nullptr;
  u32 size = 0;
  const u32* words = nullptr;
};

/// The roots of all primes as one sequence, so that the marking loops can take them for primes.
class RootSequence {
 public:
  RootSequence(const SievingPrime* primes, const u32* phases, u32 members)
      : primes_(primes), phases_(phases), reciprocal_((u64{1} << 32) / members + 1) {}

  /// The quotient is exact for up to 32 members and 2^27 roots.
  constexpr patterns::Root operator[](u32 root) const {
    return {primes_[root * reciprocal_ >> 32], phases_[root]};
  }

 private:
  const SievingPrime* primes_;
  const u32* phases_;
  u64 reciprocal_;
};

/// As PrimeTiers, with a root in the place of each prime.
struct RootTiers {
  RootSequence primes;
  u32 dense_end = 0;
  u32 medium_end = 0;
  u32 sparse_end = 0;
};

struct PatternLaunch {
  patterns::ClassGrid grid;
  Range segments;
  const u64* residues = nullptr;
  WordTables tables;
  RootTiers tiers;
  u64* segments_done = nullptr;  // is added to, so that the host can tell that none was lost
  u32 blocks = 0;
  u32 threads = 0;
  u32 dense_warps = 0;
};

/// Indices in any order. A size above the capacity means that some were dropped.
struct IndexList {
  u64* indices = nullptr;
  u64 capacity = 0;
  u64* size = nullptr;
};

/// Both add to what is there.
void count_pattern_survivors(const PatternLaunch& sieve, u64* total, StreamHandle stream);
void collect_pattern_survivors(const PatternLaunch& sieve, IndexList list, StreamHandle stream);

enum class MemberTest { kFermat, kProof };

/// Appends the indices at which a member passes. Each pass starts with its warps full again.
void keep_passers(MemberTest test, patterns::Member member, IndexList from, IndexList to,
                  const DeviceLimits& limits, StreamHandle stream);

}  // namespace warpsieve::gpu
