#pragma once

#include <array>
#include <map>
#include <vector>

#include "algorithms/gaps/gaps.hpp"

namespace warpsieve::verify {

/// A fingerprint of a sequence of numbers, so that long answers need not be kept.
struct Digest {
  u64 length = 0;
  u64 hash = 0;

  void add(u64 number) {
    ++length;
    hash = (hash ^ hash >> 32 ^ number) * 0x9e3779b97f4a7c15;
  }
  std::string text() const;
};

/// The answers for a range, from its primes in order.
struct PlainAnswers {
  PlainAnswers(Range whole, u32 modulus, u64 step_size, u64 least_listed_gap);

  void add(u64 prime);
  void finish();

  Range range;
  u64 step;
  u64 least_gap;

  u64 count = 0;
  u128 sum = 0;
  u64 first = 0;
  std::array<Digest, 6> tuplets;  // the members of all 1-tuplets, 2-tuplets, ...
  std::vector<u64> residues;
  Digest running_counts;
  std::map<u64, GapClass> gaps;
  Digest large_gaps;
  std::array<u64, 6> latest{};  // the last primes, oldest first

 private:
  void pass_multiples_below(u64 limit);

  u128 next_multiple_;
};

}  // namespace warpsieve::verify
