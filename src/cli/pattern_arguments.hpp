#pragma once

#include "cli/arguments.hpp"
#include "cli/json.hpp"
#include "matches/selection.hpp"

namespace warpsieve::cli {

/// The options that narrow a question from all primes to a pattern, or to a residue class.
struct PatternArguments {
  std::optional<std::string> tuplet;
  std::optional<std::string> pattern;
  bool by_first = false;
  std::optional<std::string> modulus;
  std::optional<std::string> residue;

  /// Whether --mod alone asks for a count of each residue.
  bool counts_residues = false;

  void declare(Options& options);
  void declare_class(Options& options);

  bool given() const { return tuplet || pattern || by_first || modulus || residue; }
  Selection query() const;

  /// Refuses the combinatorial method, which counts all primes only.
  void require_sieve(const MethodArguments& method) const;

  /// Adds the options that are given, but for --tuplet up to 6 on its own.
  JsonObject described(JsonObject json) const;
};

}  // namespace warpsieve::cli
