#pragma once

#include <bit>

#include "platform/pages.hpp"
#include "sieve/cpu/block_marker.hpp"
#include "sieve/cpu/segment_grid.hpp"
#include "sieve/cpu/tuning.hpp"
#include "sieve/cpu/vector_path.hpp"
#include "sieve/cpu/wheel_primes.hpp"

namespace warpsieve::cpu {

/// One thread's bits for one progression. A set bit is a number crossed off.
class Segment {
 public:
  Segment(const VectorPath& path, const Tuning& tuning);

  static u64 bytes_needed(const Tuning& tuning);

  /// Crosses off the multiples of the primes up to `limit`, which all lie below the progression.
  /// A multiple below its prime's square may be left to a smaller prime.
  void sieve(const Progression& progression, const WheelPrimes& primes, u32 limit);

  /// Crosses off the roots of a pattern's members: those in the tables, and the others.
  void sieve(const Progression& progression, u64 modulus, std::span<const PatternTable> tables,
             const patterns::RootSpan& roots);

  /// Adds the marks of a bitmap, from one of its bits on. It may read one word more than they take.
  void absorb(const u64* bitmap, u64 first_bit);

  /// Finishes a light sieving with a primality test of each survivor.
  void cross_off_composites();

  /// Sets a bit for each survivor, and clears the rest of the plane.
  void store_survivors(std::span<u64> plane) const;

  std::span<u64> words() { return words_; }

  u64 count_survivors() const { return 64 * words_.size() - path_.count_bits(words_); }

  /// Calls `visit(number)` for each survivor in order, or for those of `count` words from `first`.
  template <class Visit>
  void for_each_survivor(Visit visit, u64 first = 0, u64 count = std::dynamic_extent) const {
    const u64 modulus = modulus_;
    u64 word_start = first_ + 64 * modulus * first;
    for (const u64 word : words_.subspan(first, count)) {
      for (u64 bits = ~word; bits != 0; bits &= bits - 1) {
        visit(word_start + std::countr_zero(bits) * modulus);
      }
      word_start += 64 * modulus;
    }
  }

 private:
  // Returns false if the progression is empty.
  bool start(const Progression& progression, u64 modulus, std::span<const PatternTable> tables);
  template <class Use>
  void for_each_band(std::span<const SievingPrime> primes, u32 length, Use use) const;
  void mark_outside_range(const Progression& progression);

  VectorPath path_;
  BlockMarker blocks_;
  Pages memory_;
  u8* bytes_;
  std::span<u64> words_;
  u64 first_ = 0;
  u64 modulus_ = 0;
};

}  // namespace warpsieve::cpu
