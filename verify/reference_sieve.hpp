// The reference: a plain sieve of Eratosthenes. It shares no sieving code with any engine.
#pragma once

#include <vector>

#include "math/range.hpp"

namespace warpsieve::verify {

class ReferenceSieve {
 public:
  /// Ready for any range that ends by `stop`.
  ReferenceSieve(u64 stop, u32 threads);

  u64 count(Range range) const;

  /// The primes in order.
  std::vector<u64> primes(Range range) const;

  /// Sets bit k of byte i for each prime 30·(range.start / 30 + i) + (1, 7, 11, ..., 29)[k].
  void set_bits(Range range, u8* bytes) const;

  /// A range of this width keeps every thread busy.
  u64 efficient_width() const { return 4 * piece_width_ * threads_; }
  u64 piece_width() const { return piece_width_; }

  /// About how much memory a sieve for these arguments takes.
  static u64 bytes_needed(u64 stop, u32 threads);

 private:
  template <class Visit>
  void sieve_class(Range range, u32 residue, Visit visit) const;

  std::vector<u32> sieving_primes_;  // from 7 up to the square root of the stop
  u64 segment_length_;
  u64 piece_width_;
  u32 threads_;
};

}  // namespace warpsieve::verify
