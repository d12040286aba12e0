// What the host needs to launch the pattern sieve and its tests. This header needs no CUDA.
#pragma once

#include "kernels/sieve/packed_primes.hpp"
#include "math/patterns/class_grid.hpp"
#include "math/patterns/member.hpp"
#include "math/patterns/roots.hpp"

namespace warpsieve::gpu {

/// The roots of some small primes as whole words, for two rows at once. Bit j of word r of entry x
/// stands for position x + 32·j + kRowLength·r of the progression that starts at index 0. There are
/// 32 entries more than the period.
struct WordTable {
  struct alignas(8) Entry {
    std::array<u32, 2> words;
  };

  SievingPrime period;
  u32 first_entry = 0;
  u32 step = 0;  // two rows modulo the period
};

struct WordTables {
  const WordTable* tables = nullptr;
  u32 size = 0;  // at most one for each lane
  const WordTable::Entry* entries = nullptr;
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

/// The primes of a list from `begin` up to `end`, and what their roots depend on.
struct RootRecipe {
  PackedPrimes list;
  u32 begin = 0;
  u32 end = 0;
  u64 modulus = 1;
  u128 common_stride = 1;
  std::array<patterns::Member, 32> members;
  u32 size = 0;
};

/// Writes the primes and their phases. The last is repeated, so that it can fill a batch.
void make_roots(const RootRecipe& recipe, SievingPrime* primes, u32* phases, StreamHandle stream);

struct PatternLaunch {
  patterns::ClassGrid grid;
  Range segments;
  const u64* residues = nullptr;
  WordTables tables;
  RootSequence roots;
  Tiers tiers;  // with a root in the place of each prime
  Hits hits;
  u64* segments_done = nullptr;  // is added to, so that the host can tell that none was lost
  u64* checksum = nullptr;       // gets all words of marks
  u32 blocks = 0;
  u32 threads = 0;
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

/// Writes a plane of `grid.plane_words()` for each class, with its positions in order.
void store_pattern_survivors(const PatternLaunch& sieve, u32* planes, StreamHandle stream);

/// Sorts fewer than 2^32 distinct indices of a range, and replaces each i by first + step·i.
u64 sort_scratch_words(u64 size);
void sort_spread(DeviceSpan<u64> indices, Range range, u64 first, u64 step, u64* scratch,
                 const DeviceLimits& limits, StreamHandle stream);

enum class MemberTest { kStrong, kFinal };

/// Appends the indices at which a member passes. `greatest` chooses the arithmetic. Each pass
/// starts with its warps full again.
void keep_passers(MemberTest test, patterns::Member member, u128 greatest, IndexList from,
                  IndexList to, const DeviceLimits& limits, StreamHandle stream);

}  // namespace warpsieve::gpu
