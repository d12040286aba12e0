// Checks and audits of selections, on every engine.
#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/platform.hpp"
#include "verify/audit.hpp"
#include "verify/checks.hpp"
#include "verify/oracles.hpp"

namespace warpsieve::test {
namespace {

using Starts = std::vector<u128>;

constexpr u128 kTwoTo64 = u128{1} << 64;

std::vector<std::pair<Selection, WideRange>> selections_and_ranges() {
  const Selection germain = Selection::of_pattern({{1, 0}, {2, 1}});
  return {{Selection::of_tuplets(2), {0, 30'000}},
          {Selection::of_tuplets(3, true), {4, 20'000}},
          {Selection{}.within({12, 7}), {1'000'000'000, 1'000'030'000}},
          {Selection::of_pattern({{2, 1}}), {0, 10'000}},
          {Selection::of_pattern({{1, 0}, {u128{1} << 63, 1}}), {0, 20'000}},
          {germain.within({4, 3}), {kTwoTo64 / 2 - 30'000, kTwoTo64 / 2 + 30'000}},
          {Selection::of_tuplets(2).within({7, 4}), {kTwoTo64 - 80'000, kTwoTo64 + 80'000}},
          {Selection::of_tuplets(2), {kMaxU128 - 60'000, kMaxU128}}};
}

// The n and the members of each match, by the definition.
std::vector<std::pair<u128, Starts>> matches_by_gmp(const Selection& selection, WideRange range) {
  std::vector<std::pair<u128, Starts>> matches;
  for (u128 n = range.start; n - range.start <= range.stop - range.start - selection.reach; ++n) {
    if (n % selection.residue_class.modulus != selection.residue_class.residue) continue;
    for (const Pattern& pattern : selection.patterns) {
      Starts members;
      for (const LinearForm form : pattern) members.push_back(form.a * n + form.b);
      if (std::ranges::all_of(members, verify::is_prime_by_gmp)) matches.emplace_back(n, members);
    }
  }
  return matches;
}

TEST_CASE("every answer of a selection is that of the plain loop") {
  for_each_engine([](const Engine& engine) {
    if (engine.kernel != KernelChoice::kAuto) return;  // which finds only primes below 2^64
    for (const auto& [selection, range] : selections_and_ranges()) {
      INFO(fmt::format("{} from {}", selection.options(), range.start));
      const verify::Comparison found =
          verify::check_range({engine, {}, true, selection}, range, true);
      for (const verify::Mismatch& mismatch : found.mismatches)
        FAIL_CHECK(mismatch.subject << ": " << mismatch.fault);
      CHECK(found.primes == matches_by_gmp(selection, range).size());
      CHECK(found.checks == found.primes + (range.narrow() ? 17 : 16));
    }
  });
}

TEST_CASE("an audit finds the faults of a list of n, and of a list of members") {
  for_each_engine([](const Engine& engine) {
    if (engine.kernel != KernelChoice::kAuto) return;  // which finds only primes below 2^64
    for (const auto& [selection, range] : selections_and_ranges()) {
      INFO(fmt::format("{} from {}", selection.options(), range.start));
      const auto all = matches_by_gmp(selection, range);
      REQUIRE(all.size() > 5);
      u128 wrong = all[3].first;
      while (std::ranges::count(all, wrong, &std::pair<u128, Starts>::first) != 0) ++wrong;
      auto faulty = all;
      faulty[1] = all.back();
      faulty.emplace_back(wrong, Starts());
      for (const LinearForm form : selection.patterns.front())
        faulty.back().second.push_back(form.a * wrong + form.b);

      for (const bool has_members : {false, true}) {
        CAPTURE(has_members);
        const auto audit = [&, &own = selection, &whole = range](const auto& matches) {
          verify::ListEntries entries;
          for (const auto& [n, members] : matches) {
            for (const u128 entry : has_members ? members : Starts{n}) entries.add(entry);
          }
          return verify::audit_list(engine, own, whole, entries);
        };
        CHECK(audit(all).is_clean());
        const verify::Audit found = audit(faulty);
        CHECK((found.entries == faulty.size() && found.outside == 0 && found.primes == all.size()));
        CHECK((found.not_prime.examples == Starts{wrong}));
        CHECK((found.missing.examples == Starts{all[1].first}));
        CHECK((found.repeated.examples == Starts{all.back().first}));
      }
    }
  });
}

}  // namespace
}  // namespace warpsieve::test
