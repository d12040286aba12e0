#include "verify/compare_answers.hpp"

#include <fmt/format.h>

#include <sstream>

#include "matches/matches.hpp"
#include "questions/factors/factors.hpp"
#include "questions/nth/nth.hpp"
#include "questions/race/race.hpp"
#include "questions/tally/running_counts.hpp"
#include "questions/tally/sum.hpp"
#include "verify/oracles.hpp"
#include "verify/plain_answers.hpp"
#include "verify/plain_matches.hpp"
#include "verify/plain_sums.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::verify {
namespace {

// Engines count residues in one way for each of these, which all divide the last.
constexpr std::array<u32, 3> kModuli{30, 1009, PlainAnswers::kModulus};

// The small gaps are picked from all primes, and a search may jump to the large ones.
constexpr u64 kLeastSmallGap = 30;
constexpr double kLeastLargeMerit = 11;

constexpr u64 kFactoredNumbers = 20'000;

void for_each_prime(const Engine& oracle, WideRange range, const ProgressCallback& progress,
                    const std::function<void(u128)>& visit) {
  if (!range.narrow()) {
    const Selection primes;
    for (PlainMatches plain(oracle, primes, range); plain.peek() != nullptr; plain.drop())
      visit(plain.peek()->front());
    return;
  }
  for (const u64 prime : {2, 3, 5}) {
    if (range.narrow()->contains(prime)) visit(prime);
  }
  read_bits(oracle, {*range.narrow(), progress}, [&](const PrimeBits& bits) {
    for (u32 word = 0; word < bits.size(); ++word) {
      for (u64 left = bits.words[word]; left != 0; left &= left - 1)
        visit(bits.number_at(word, lowest_one(left)));
    }
  });
}

WidePairSink adding_to(Digest& digest) {
  return [&digest](u128 first, u128 second) { digest.add({first, second}); };
}

void compare_tuplets(const Engine& engine, const PlainAnswers& plain, Comparison& comparison) {
  for (u32 k = 1; k <= plain.tuplets.size(); ++k) {
    const Selection query = Selection::of_tuplets(k);
    const Digest& expected = plain.tuplets[k - 1];
    comparison.record(fmt::format("count --tuplet {}", k),
                      static_cast<u64>(count_wide_matches(engine, query, plain.range)),
                      expected.length / k);

    Digest listed;
    const auto add = [&](auto members) {
      for (const u128 member : members) listed.add(member);
    };
    plain.range.narrow() ? list_matches(engine, query, *plain.range.narrow(), add)
                         : list_wide_matches(engine, query, plain.range, add);
    comparison.record(fmt::format("list --tuplet {}", k), listed.text(), expected.text());
  }
}

void compare_residues(const Engine& engine, const PlainAnswers& plain, Comparison& comparison) {
  for (const u32 modulus : kModuli) {
    std::vector<u64> expected(modulus);
    for (u32 residue = 0; residue < plain.residues.size(); ++residue) {
      expected[residue % modulus] += plain.residues[residue];
    }
    const std::vector<u64> found = count_match_residues(engine, {}, plain.range, modulus);
    const u64 wrong =
        std::min<u64>(std::ranges::mismatch(found, expected).in1 - found.begin(), modulus - 1);
    comparison.record(fmt::format("count --mod {}, residue {}", modulus, wrong), found[wrong],
                      expected[wrong]);
  }
}

void compare_totals(const Engine& engine, const PlainAnswers& plain, Comparison& comparison) {
  comparison.record("sum", sum_wide_matches(engine, {}, plain.range).decimal(),
                    plain.sum.decimal());

  const Steps steps{plain.range, plain.step};
  Digest counts;
  count_every(engine, steps, adding_to(counts));
  comparison.record(steps.question(), counts.text(), plain.running_counts.text());

  Digest sums;
  sum_terms_every(engine, {}, steps, Summand::kValue, [&](u128 x, const WideSum& sum) {
    sums.add({x, sum.low, sum.high});
  });
  comparison.record(fmt::format("sum --every {}", plain.step), sums.text(),
                    plain.running_sums.text());
}

void compare_gaps(const Engine& engine, const PlainAnswers& plain, Comparison& comparison) {
  Digest found;
  Digest expected;
  for (const WideGapClass& row : class_gap_histogram(engine, {}, plain.range))
    found.add({row.gap, row.count, row.first_prime});
  for (const auto& [gap, row] : plain.gaps) expected.add({gap, row.count, row.first_prime});
  comparison.record("gaps --histogram", found.text(), expected.text());

  for (std::size_t i = 0; i < plain.least_gaps.size(); ++i) {
    Digest listed;
    list_gaps(engine, plain.range, plain.least_gaps[i], adding_to(listed));
    comparison.record(fmt::format("gaps --min {}", plain.least_gaps[i]), listed.text(),
                      plain.large_gaps[i].text());
  }
}

void compare_nth(const Engine& engine, const PlainAnswers& plain, Comparison& comparison) {
  if (plain.count < 2) return;
  const u128 last = plain.latest.back();
  const auto answer = [&](u128 origin, bool before) -> std::string {
    try {
      return fmt::to_string(nth_prime(
          engine, {.n = plain.count - 1, .origin = origin, .before = before, .bits = 128}));
    } catch (const RequestError& error) {
      return error.what();  // an engine that misses primes may run out of them
    }
  };
  comparison.record("nth --after", answer(plain.first, false), fmt::to_string(last));
  comparison.record("nth --before", answer(last, true), fmt::to_string(plain.first));
}

void compare_race(const Engine& engine, const PlainAnswers& plain, Comparison& comparison) {
  if (!plain.range.narrow()) return;
  const auto text = [](const Digest& changes, i64 lead) {
    return fmt::format("{} and a lead of {}", changes.text(), lead);
  };
  Digest changes;
  const i64 lead =
      run_race(engine, *plain.range.narrow(), {3, 1, 2}, adding_to(changes)).back().lead;
  comparison.record("race --mod 3 --between 1 2", text(changes, lead),
                    text(plain.changes_of_lead, plain.lead));
}

// A line is right if its factors are primes, in order, whose product is the number.
bool is_right(const std::string& line, u64 number) {
  std::istringstream parts(line);
  std::string head;
  u128 product = 1;
  parts >> head;
  for (u64 previous = 0, factor = 0; parts >> factor && product <= number; previous = factor) {
    if (factor < previous || !is_prime_by_gmp(factor)) return false;
    product *= factor;
  }
  return parts.eof() && head == fmt::format("{}:", number) && product == std::max<u64>(number, 1);
}

}  // namespace

void compare_answers(const Engine& engine, const Engine& oracle, WideRange range,
                     const ProgressCallback& progress, Comparison& comparison) {
  PlainAnswers plain(range, static_cast<u64>((range.stop - range.start) / 1000 + 1),
                     {kLeastSmallGap, least_gap_for({.merit = kLeastLargeMerit}, range.stop)});
  PlainSums sums;
  for_each_prime(oracle, range, progress, [&](u128 prime) {
    plain.add(prime);
    sums.add(prime);
  });
  plain.finish();

  for (const Summand summand : {Summand::kReciprocal, Summand::kLogarithm}) {
    const DecimalSum found = to_decimal(sum_terms(engine, {}, range, summand), summand);
    comparison.record(fmt::format("sum --of {}", name_of(summand)), found.digits,
                      sums.in_digits_of(found, summand));
  }
  compare_race(engine, plain, comparison);
  compare_tuplets(engine, plain, comparison);
  compare_totals(engine, plain, comparison);
  compare_residues(engine, plain, comparison);
  compare_gaps(engine, plain, comparison);
  compare_nth(engine, plain, comparison);
}

void compare_factors(const Engine& engine, Range range, Comparison& comparison) {
  range.start = range.stop - std::min(range.stop - range.start, kFactoredNumbers - 1);
  std::stringstream text;
  write_factors(engine, range, [&](std::span<const u8> lines) { text << files::text_in(lines); });
  u64 lines = 0;
  u64 right = 0;
  for (std::string line; std::getline(text, line); ++lines)
    right += is_right(line, range.start + lines) ? 1 : 0;
  const u64 numbers = range.stop - range.start + 1;
  comparison.record(fmt::format("factors {} {}", range.start, range.stop),
                    fmt::format("{} of {} lines right", right, lines),
                    fmt::format("{0} of {0} lines right", numbers));
}

}  // namespace warpsieve::verify
