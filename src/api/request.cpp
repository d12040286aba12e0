#include "api/request.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "conditions/condition.hpp"
#include "matches/windows.hpp"
#include "math/estimates.hpp"
#include "platform/limits.hpp"
#include "questions/big/searches.hpp"
#include "questions/tally/method.hpp"

namespace warpsieve {

void require_within(std::string_view name, u64 value, Range allowed) {
  if (allowed.contains(value)) return;
  throw RequestError(
      fmt::format("{} is {}, and must be from {} to {}", name, value, allowed.start, allowed.stop));
}

void require_function(ArithmeticFunction function) {
  if (function < ArithmeticFunction::kMu || function > ArithmeticFunction::kSquarefree)
    throw RequestError(
        fmt::format("there is no arithmetic function {}", static_cast<int>(function)));
}

void refuse_both(std::string_view one, std::string_view other) {
  throw RequestError(fmt::format("{} and {} cannot be used together; drop one", one, other));
}

void require_free_bytes(double bytes, std::optional<WideRange> primes) {
  // Asking the system takes longer than filling a short array.
  const u64 free = bytes < 16 * kMiB ? kMaxU64 : free_host_bytes();
  if (bytes <= static_cast<double>(free)) return;
  const std::string need =
      primes ? fmt::format("primes from {} to {} need", primes->start, primes->stop)
             : "result needs";
  throw TooLarge(
      fmt::format("the {} about {:.0f} MiB, and {} MiB are free; take the range in parts", need,
                  bytes / kMiB, free / kMiB));
}

std::string Request::spelled(std::string_view option) const {
  std::string name(option);
  if (!is_command_line) return name;
  std::ranges::replace(name, '_', '-');
  return "--" + name;
}

void Request::set_range(const Big& start, const Big& stop) {
  base.reset();
  if (start > stop) {
    range = {1, 0};
  } else if (const std::optional<u128> wide = to_wide(stop)) {
    range = {to_wide(start).value(), *wide};
  } else {
    base = start;
    range = {0, to_wide(stop - start).value_or(kMaxU128)};
  }
}

void Request::set_open_range(const Big& start) {
  const Selection sought = selection();
  const std::optional<u128> wide = to_wide(start);
  if (!wide || (sought.is_primes() && big::may_pass_128_bits(*wide, first.value_or(0))))
    return set_range(start, start + gmp_word(kMaxU64));
  const std::optional<u128> last = sought.last_start(kMaxU128);
  last ? set_range(start, to_big(*last + sought.reach)) : set_range(1, 0);
}

void Request::set_points(u128 start, std::vector<u128> points) {
  base.reset();
  const u128 stop = points.empty() ? 0 : std::ranges::max(points);
  range = points.empty() || stop < start ? WideRange(1, 0) : WideRange(start, stop);
  at = std::move(points);
}

void Request::require_sound_bins() const {
  if (every == 0U) throw RequestError("the step is 0, and must be at least 1");
  if (powers && powers < 2U)
    throw RequestError(
        fmt::format("the base of the powers is {}, and must be at least 2", *powers));
  if (by_residue) require_within("the modulus", *by_residue, {1, kLargestModulus});
}

Tally Request::tally(std::optional<Summand> summand) const {
  require_sound_bins();
  Tally asked{selection(), range, summand, every, by_residue};
  if (is_empty()) return asked;
  if (powers) asked.points = powers_within(range, *powers);
  if (!at) return asked;
  std::ranges::copy_if(*at, std::back_inserter(asked.points),
                       [&](u128 x) { return x >= range.start; });
  std::ranges::sort(asked.points);
  asked.points.erase(std::unique(asked.points.begin(), asked.points.end()), asked.points.end());
  return asked;
}

Selection Request::selection() const {
  const auto needs = [&](const char* given, const char* reason, const char* missing) {
    throw RequestError(fmt::format("{} {}; give {} too", spelled(given), reason, spelled(missing)));
  };
  if (tuplet && pattern) refuse_both(spelled("tuplet"), spelled("pattern"));
  if (residue && !mod) needs("residue", "needs a modulus", "mod");
  if (mod && !residue) needs("mod", "needs the class to take", "residue");
  if (tuplet) require_within(spelled("tuplet"), *tuplet, {1, kLongestTuplet});
  if (mod) require_within(spelled("mod"), *mod, {1, kMaxU64});

  if (consecutive && !pattern && !tuplet)
    needs("consecutive", "is about a pattern's members", "pattern");

  Selection all = pattern ? Selection::of_pattern(*pattern)
                          : Selection::of_tuplets(tuplet.value_or(1), by_first);
  all.consecutive = consecutive && !all.tuplet && all.size() > 1;
  if (where) all.where = std::make_shared<conditions::Condition>(*where, spelled("where"));
  return mod ? all.within({*mod, *residue}) : all;
}

Selection Request::checked(const Takes& takes) const {
  const auto refuse_if = [&](bool is_given, const char* option) {
    if (is_given)
      throw RequestError(fmt::format("{} takes no {}", takes.question, spelled(option)));
  };
  Selection asked = selection();
  refuse_if(!takes.selection && where, "where");
  refuse_if(!takes.selection && asked.tuplet != 1U, pattern ? "pattern" : "tuplet");
  refuse_if(!takes.selection && !asked.is_primes(), "residue");
  refuse_if(!takes.first && first, "first");
  refuse_if(!takes.bins && rows_option() != nullptr, rows_option());
  if ((every && powers) || (at && (every || powers)))
    refuse_both(spelled(rows_option()), spelled(at ? "at" : "powers"));
  refuse_if(!takes.bins && by_residue, "mod");
  refuse_if(!takes.double_check && double_check, "double_check");
  if (by_first && !tuplet && !pattern && !takes.bare_by_first) {
    throw RequestError(fmt::format("{} says where a tuplet belongs; give {} too",
                                   spelled("by_first"), spelled("tuplet")));
  }
  if (!takes.checkpoint && checkpoint) {
    throw RequestError(
        "results that go to a callback or an array cannot be resumed; leave out the checkpoint");
  }
  if (!takes.wide_range && !is_empty() && (base || !range.narrow()))
    throw RequestError(fmt::format("the stop is above 2^64-1, the limit of {}", takes.question));
  if (base && !takes.big_range)
    throw RequestError(
        fmt::format("the stop is above the limit of 2^128-1 for {}", takes.question));
  if (base && where)
    throw RequestError(
        fmt::format("the range is above the limit of 2^128-1 for {}", spelled("where")));
  if (base && (!asked.is_primes() || has_bins() || method == Method::kCombinatorial)) {
    const char* const option = pattern                    ? "pattern"
                               : asked.tuplet != 1U       ? "tuplet"
                               : rows_option() != nullptr ? rows_option()
                               : (mod || by_residue)      ? "mod"
                                                          : "method combinatorial";
    throw RequestError(
        fmt::format("the range is above the limit of 2^128-1 for {}", spelled(option)));
  }
  if (base && !range.narrow())
    throw RequestError(
        "the stop is above the limit of 2^128-1 for a range of more than 2^64 numbers");
  require_sound_bins();

  if (method < Method::kAuto || method > Method::kCombinatorial)
    throw RequestError("the method must be auto, sieve or combinatorial");
  if (method != Method::kCombinatorial) return asked;
  if (asked.is_filtered())
    refuse_both(spelled(where ? "where" : "consecutive"), spelled("method combinatorial"));
  if (!takes.formula || asked.tuplet != 1U) {
    refuse_both(!takes.formula ? takes.question : spelled(pattern ? "pattern" : "tuplet"),
                spelled("method combinatorial"));
  }
  if (!weight_of({.selection = asked, .range = range, .modulus = by_residue})) {
    throw RequestError(fmt::format(
        "{} takes a modulus with at most {} classes that are coprime to it, such as any up to 102",
        spelled("method combinatorial"), gourdon::kMostClasses));
  }
  return asked;
}

Range Request::checked_range(const char* question, bool resumes) const {
  checked({.question = question, .selection = false, .wide_range = false, .checkpoint = resumes});
  return is_empty() ? Range{} : range.narrow().value();
}

std::size_t Request::room_for_members(std::size_t member_bytes) const {
  if (is_empty()) return 0;
  const Selection sought = selection();
  if (sought.is_filtered()) return 0;  // nothing tells how many will pass
  // Estimating a pattern's matches in a narrow range takes longer than finding them.
  const bool is_estimated = sought.is_primes() || range.width() >= 1e6;
  const double matches = base           ? range.width() / big::Walk{*base}.spacing()
                         : is_estimated ? expected_matches(sought, range)
                                        : 0;
  const double room =
      with_headroom(sought.size() * std::min<double>(matches, first.value_or(kMaxU64)));
  require_free_bytes(room * member_bytes, base || first ? std::nullopt : std::optional(range));
  return static_cast<std::size_t>(room);
}

}  // namespace warpsieve
