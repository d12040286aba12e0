#include "cli/pattern_arguments.hpp"

#include <fmt/format.h>

#include "cli/numbers/expression.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::cli {
namespace {

u32 tuplet_for(const std::string& text) {
  if (text.find(',') != std::string::npos) {
    throw RequestError(
        fmt::format("--tuplet takes the number of primes in a tuplet, such as 2 for twins\n"
                    "For offsets, use --pattern {}.",
                    numbers::quote(text)));
  }
  return static_cast<u32>(number_for("--tuplet", text, {1, kLongestTuplet}));
}

}  // namespace

void PatternArguments::declare(Options& options) {
  options.push_back({"--tuplet", "K", "Take twins (2), triplets (3), up to 12-tuplets", &tuplet});
  options.push_back(
      {"--pattern", "LIST", "Take each n whose members are all prime: 0,4 or n,2n+1", &pattern});
  options.push_back(
      {"--by-first", "", "A tuplet belongs to the range of its first prime", &by_first});
  declare_class(options);
}

void PatternArguments::declare_class(Options& options) {
  options.push_back({"--mod", "Q",
                     counts_residues ? "Count each residue modulo Q up to 1e6, or only --residue"
                                     : "The modulus of --residue",
                     &modulus});
  options.push_back({"--residue", "A", "Take only the class of A modulo Q", &residue});
}

Selection PatternArguments::query() const {
  refuse_more_than_one({{"--tuplet", tuplet.has_value()}, {"--pattern", pattern.has_value()}});
  if (by_first && !tuplet && !pattern)
    throw RequestError("--by-first says where a tuplet belongs; give --tuplet too");
  if (residue && !modulus) throw RequestError("--residue needs a modulus; give --mod too");
  if (modulus && !residue && !counts_residues)
    throw RequestError("--mod needs the class to take; give --residue too");

  Selection query = pattern ? Selection::of_pattern(pattern_for("--pattern", *pattern))
                            : Selection::of_tuplets(tuplet_for(tuplet.value_or("1")), by_first);
  if (!residue) return query;
  return query.within(
      {number_for("--mod", *modulus, {1, kMaxU64}), number_for("--residue", *residue)});
}

void PatternArguments::require_sieve(const MethodArguments& method) const {
  method.require_sieve_for(pattern ? "--pattern" : "--tuplet", query().tuplet != 1);
  method.require_sieve_for("--mod", modulus.has_value());
}

JsonObject PatternArguments::described(JsonObject json) const {
  const Selection asked = query();
  if (tuplet && (by_first || !asked.can_be_folded())) json.integer("tuplet", asked.tuplet);
  if (pattern) json.text("pattern", to_text(asked.patterns.front()));
  if (by_first) json.flag("by_first", true);
  if (residue)
    json.exact("mod", asked.residue_class.modulus).exact("residue", asked.residue_class.residue);
  return json;
}

}  // namespace warpsieve::cli
