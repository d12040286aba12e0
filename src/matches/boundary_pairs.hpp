#pragma once

#include <functional>
#include <optional>

#include "math/folds/fold_result.hpp"

namespace warpsieve {

/// Finds the neighbouring primes that no fold or selector sees together: those in different pieces,
/// and those without bits.
class BoundaryPairs {
 public:
  using Visit = std::function<void(u64 prime, u64 next_prime)>;

  BoundaryPairs(Range job, Visit visit) : visit_(std::move(visit)) {
    for (const u64 prime : kPrimesWithoutBits) {
      if (job.contains(prime)) cross(Range{prime, prime});
    }
  }

  /// Call it with each piece, before anything else is taken from that piece.
  void cross(const FoldResult& piece) {
    if (const std::optional<Range> ends = piece.ends()) cross(*ends);
  }

 private:
  void cross(Range ends) {
    if (last_prime_) visit_(*last_prime_, ends.start);
    last_prime_ = ends.stop;
  }

  Visit visit_;
  std::optional<u64> last_prime_;
};

}  // namespace warpsieve
