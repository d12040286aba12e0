#pragma once

#include "api/request.hpp"
#include "cli/arguments.hpp"
#include "cli/json.hpp"

namespace warpsieve::cli {

/// The options that narrow a question from all primes to a pattern or a class, and those that cut
/// its result into bins.
struct SelectionArguments {
  std::optional<std::string> tuplet;
  std::optional<std::string> pattern;
  bool by_first = false;
  std::optional<std::string> modulus;
  std::optional<std::string> residue;
  std::optional<std::string> every;
  /// Whether there is --every, and --mod alone tells the residues apart.
  bool has_bins = false;

  /// Declares --tuplet, --pattern and --by-first. The others add --mod and --residue, and --every.
  void declare_pattern(Options& options);
  void declare(Options& options);
  void declare_with_bins(Options& options);

  bool given() const { return tuplet || pattern || by_first || modulus || residue; }
  void add_to(Request& request) const;
};

/// Adds the request's selection and bins.
JsonObject described(JsonObject json, const Request& request);

}  // namespace warpsieve::cli
