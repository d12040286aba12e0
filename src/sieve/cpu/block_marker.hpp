#pragma once

#include <array>
#include <vector>

#include "sieve/cpu/tuning.hpp"
#include "sieve/cpu/vector_path.hpp"

namespace warpsieve::cpu {

/// Marks the multiples of small primes in one block of a segment after another, so that the marks
/// fall in the L1 cache. Each prime has a cursor, which it keeps from block to block.
class BlockMarker {
 public:
  BlockMarker(const VectorPath& path, const Tuning& tuning);

  static u64 bytes_needed(const Tuning& tuning);

  /// Marks reach up to this far past both ends of a segment.
  static u32 margin_bytes(const Tuning& tuning);

  /// The greatest primes that suit each tier, in a segment of `length` positions.
  u32 dense_limit(u32 length) const;
  u32 medium_limit(u32 length) const;

  /// How many medium cursors there is room for.
  std::size_t medium_room() const;

  void add_dense(u32 prime, u32 first_hit) {
    // An odd number is its own inverse modulo 8, so this steps back to a multiple in bit 0.
    const auto start = static_cast<int>(first_hit - first_hit * prime % 8 * prime);
    dense_[prime % 8 / 2].push_back({start / 8, prime});
  }

  /// The primes must ascend, and none may start more than its own size past a later one.
  void add_medium(u32 prime, u32 first_hit) { medium_.push_back({first_hit, prime}); }

  /// Sets the bits of all cursors' multiples below `length`, and drops the cursors.
  void mark(u8* bytes, u32 length);

 private:
  struct DenseCursor {
    int byte;
    u32 prime;
  };

  VectorPath::MarkMedium mark_medium_;
  Tuning tuning_;
  std::array<std::vector<DenseCursor>, 4> dense_;  // by p % 8 / 2, which fixes the bit masks
  std::vector<MediumCursor> medium_;
};

}  // namespace warpsieve::cpu
