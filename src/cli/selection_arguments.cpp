#include "cli/selection_arguments.hpp"

#include <fmt/format.h>

#include "cli/numbers/expression.hpp"
#include "cli/option_values.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::cli {

void SelectionArguments::declare_pattern(Options& options) {
  options.push_back({"--tuplet", "K", "Take twins (2), triplets (3), up to 12-tuplets", &tuplet});
  options.push_back(
      {"--pattern", "LIST", "Take each n whose members are all prime: 0,4 or n,2n+1", &pattern});
  options.push_back(
      {"--by-first", "", "A tuplet belongs to the range of its first prime", &by_first});
}

void SelectionArguments::declare(Options& options) {
  declare_pattern(options);
  options.push_back({"--mod", "Q",
                     has_bins
                         ? "Print a row for each residue modulo Q up to 1e6, or take only --residue"
                         : "The modulus of --residue",
                     &modulus});
  options.push_back({"--residue", "A", "Take only the class of A modulo Q", &residue});
}

void SelectionArguments::declare_with_bins(Options& options) {
  has_bins = true;
  declare(options);
  options.push_back(
      {"--every", "STEP", "Print the running total at each multiple of STEP", &every});
}

void SelectionArguments::add_to(Request& request) const {
  if (tuplet && tuplet->find(',') != std::string::npos) {
    throw RequestError(
        fmt::format("--tuplet takes the number of primes in a tuplet, such as 2 for twins\n"
                    "For offsets, use --pattern {}.",
                    numbers::quote(*tuplet)));
  }
  if (tuplet) request.tuplet = number_for("--tuplet", *tuplet, {1, kLongestTuplet});
  if (pattern) request.pattern = pattern_for("--pattern", *pattern);
  request.by_first = by_first;
  if (modulus && has_bins && !residue) {
    request.by_residue = number_for("--mod", *modulus, {1, kLargestModulus});
  } else if (modulus) {
    request.mod = number_for("--mod", *modulus, {1, kMaxU64});
  }
  if (residue) request.residue = number_for("--residue", *residue);
  if (every) request.every = step_for("--every", *every);
}

JsonObject described(JsonObject json, const Request& request) {
  if (request.tuplet) json.integer("tuplet", *request.tuplet);
  if (request.pattern) json.text("pattern", to_text(*request.pattern));
  if (request.by_first) json.flag("by_first", true);
  if (request.mod && request.residue)
    json.exact("mod", *request.mod).exact("residue", *request.residue);
  if (request.every) json.exact("every", *request.every);
  if (request.by_residue) json.integer("mod", *request.by_residue);
  return json;
}

}  // namespace warpsieve::cli
