// What the formula does for one x, and how much work that is.
#pragma once

#include <vector>

#include "formulas/mertens/items.hpp"
#include "formulas/mertens/tuning.hpp"
#include "sieve/engine.hpp"

namespace warpsieve::mertens {

using functions::Function;

inline constexpr u128 kLeastX = 4096;
inline constexpr u128 kMostX = u128{10'000'000'000'000} * 10'000'000'000'000;

/// Any valid parameters give the same sum.
struct Parameters {
  Function function = Function::kMu;
  u128 x = 0;
  /// The last place. Only μ, λ and φ leave a choice.
  u64 u = 0;
  /// Where each hyperbola is split: from 8 to 32, where 16 is the middle.
  u32 skew = 16;

  void serialize(auto& archive) { archive(function, x, u, skew); }
};

/// Whether the function's formula has the sums S(x/k).
constexpr bool has_quotients(Function function) {
  return function == Function::kMu || function == Function::kLambda || function == Function::kPhi;
}

/// Whether it needs no sieve. Its indices are then the items of DivisorTerms, and not places.
constexpr bool sums_divisors(Function function) {
  return function == Function::kTau || function == Function::kSigma;
}

/// The valid values of u. They keep k below 2^31, and places below 2^59.
Range allowed_u(Function function, u128 x);
bool are_valid(const Parameters& parameters);

/// The u that takes the least work, whatever the memory.
u64 best_u(Function function, u128 x);

struct Plan {
  explicit Plan(const Parameters& chosen);

  /// The last k. It is 0 if there are no quotients.
  u64 last_k() const;
  /// At least as many as there are quotients.
  u64 most_quotients() const;

  /// In ascending order, so that their quotients descend.
  std::vector<Multiplier> multipliers() const;
  Dividend dividend() const { return {parameters.x, parameters.skew}; }

  /// The y from here on have no terms up to this place.
  u128 least_y_beyond(u64 place) const;

  /// About how many terms W(y/n) lie in some places, and how much work all of theirs is.
  double table_terms(Range places) const;
  double work(Range own) const;
  double seconds(const Sizes& sizes) const { return work(indices) * sizes.term_seconds; }

  Parameters parameters;
  Range indices;
  std::vector<Hyperbola> tail;
  DivisorTerms divisors{};

 private:
  double table_terms_above(double place) const;
};

}  // namespace warpsieve::mertens
