#pragma once

#include <array>
#include <map>
#include <vector>

#include "math/wide_sum.hpp"
#include "questions/gaps/gaps.hpp"

namespace warpsieve::verify {

/// A fingerprint of a sequence of numbers, so that long answers need not be kept.
struct Digest {
  u64 length = 0;
  u64 hash = 0;

  void add(u128 number) {
    constexpr u64 kMixer = 0x9e3779b97f4a7c15;
    ++length;
    hash =
        (hash ^ hash >> 32 ^ static_cast<u64>(number) ^ static_cast<u64>(number >> 64) * kMixer) *
        kMixer;
  }

  void add(std::initializer_list<u128> row) {
    for (const u128 number : row) add(number);
  }

  std::string text() const;
};

/// The answers for a range, from its primes in order.
struct PlainAnswers {
  /// The residues are counted modulo this, and two of its classes modulo 3 run a race.
  static constexpr u32 kModulus = 30 * 1009;

  PlainAnswers(WideRange whole, u64 step_size, std::array<u64, 2> least_listed_gaps);

  void add(u128 prime);
  void finish();

  WideRange range;
  u64 step;
  std::array<u64, 2> least_gaps;

  u64 count = 0;
  WideSum sum;
  u128 first = 0;
  std::array<Digest, 6> tuplets;  // the members of all 1-tuplets, 2-tuplets, ...
  std::vector<u64> residues = std::vector<u64>(kModulus);
  Digest running_counts;
  Digest running_sums;
  std::map<u128, WideGapClass> gaps;
  std::array<Digest, 2> large_gaps;
  Digest changes_of_lead;
  i64 lead = 0;
  std::array<u128, 6> latest{};  // the last primes, oldest first

 private:
  void add_row(u128 x);
  void pass_multiples_below(u128 limit);
  void add_gap(u128 gap, u128 prime);
  void add_to_race(u128 prime, u32 residue);

  u128 last_multiple_;
  u32 leader_ = 0;
};

}  // namespace warpsieve::verify
