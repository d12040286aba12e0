#include "verify/compare_answers.hpp"

#include <fmt/format.h>

#include <sstream>

#include "algorithms/counting/nth.hpp"
#include "algorithms/counting/residues.hpp"
#include "algorithms/counting/running_counts.hpp"
#include "algorithms/factors/factors.hpp"
#include "algorithms/patterns/matches.hpp"
#include "algorithms/sums/sum.hpp"
#include "verify/oracles.hpp"
#include "verify/plain_answers.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::verify {
namespace {

// Engines count residues in one way for each of these, which all divide the last.
constexpr std::array<u32, 3> kModuli{30, 1009, 30 * 1009};
constexpr u64 kLeastListedGap = 30;
constexpr u64 kFactoredNumbers = 20'000;

PlainAnswers work_out(const Engine& oracle, const Stretch& stretch) {
  PlainAnswers plain(stretch.range, kModuli.back(),
                     (stretch.range.stop - stretch.range.start) / 1000 + 1, kLeastListedGap);
  for (const u64 prime : {2, 3, 5}) {
    if (stretch.range.contains(prime)) plain.add(prime);
  }
  read_bits(oracle, stretch, [&](const PrimeBits& bits) {
    for (u32 word = 0; word < bits.size(); ++word) {
      for (u64 left = bits.words[word]; left != 0; left &= left - 1)
        plain.add(bits.number_at(word, lowest_one(left)));
    }
  });
  plain.finish();
  return plain;
}

void add_row(Digest& digest, std::initializer_list<u64> row) {
  for (const u64 number : row) digest.add(number);
}

void compare_tuplets(const Engine& engine, const PlainAnswers& plain, Comparison& comparison) {
  for (u32 k = 1; k <= plain.tuplets.size(); ++k) {
    const PatternQuery query = PatternQuery::of_tuplets(k);
    const Digest& expected = plain.tuplets[k - 1];
    comparison.record(fmt::format("count --tuplet {}", k),
                      count_matches(engine, query, plain.range), expected.length / k);
    Digest listed;
    list_matches(engine, query, plain.range, [&](std::span<const u64> members) {
      for (const u64 member : members) listed.add(member);
    });
    comparison.record(fmt::format("list --tuplet {}", k), listed.text(), expected.text());
  }
}

void compare_residues(const Engine& engine, const PlainAnswers& plain, Comparison& comparison) {
  for (const u32 modulus : kModuli) {
    std::vector<u64> expected(modulus);
    for (u32 residue = 0; residue < plain.residues.size(); ++residue) {
      expected[residue % modulus] += plain.residues[residue];
    }
    const std::vector<u64> found = count_residues(engine, plain.range, modulus);
    const u64 wrong =
        std::min<u64>(std::ranges::mismatch(found, expected).in1 - found.begin(), modulus - 1);
    comparison.record(fmt::format("count --mod {}, residue {}", modulus, wrong), found[wrong],
                      expected[wrong]);
  }
}

void compare_totals(const Engine& engine, const PlainAnswers& plain, Comparison& comparison) {
  comparison.record("sum", fmt::to_string(sum_primes(engine, plain.range)),
                    fmt::to_string(plain.sum));
  Digest rows;
  count_every(engine, plain.range, plain.step, [&](u64 x, u64 count) {
    add_row(rows, {x, count});
  });
  comparison.record(fmt::format("count --every {}", plain.step), rows.text(),
                    plain.running_counts.text());
}

void compare_gaps(const Engine& engine, const PlainAnswers& plain, Comparison& comparison) {
  Digest found;
  Digest expected;
  for (const GapClass& row : gap_histogram(engine, plain.range))
    add_row(found, {row.gap, row.count, row.first_prime});
  for (const auto& [gap, row] : plain.gaps) add_row(expected, {gap, row.count, row.first_prime});
  comparison.record("gaps --histogram", found.text(), expected.text());
  Digest listed;
  list_gaps(engine, plain.range, plain.least_gap, [&](u64 gap, u64 prime) {
    add_row(listed, {gap, prime});
  });
  comparison.record(fmt::format("gaps --min {}", plain.least_gap), listed.text(),
                    plain.large_gaps.text());
}

void compare_nth(const Engine& engine, const PlainAnswers& plain, Comparison& comparison) {
  if (plain.count < 2) return;
  const u64 last = plain.latest.back();
  const auto answer = [&](u64 origin, bool before) -> std::string {
    try {
      return fmt::to_string(nth_prime(engine, {plain.count - 1, origin, before}));
    } catch (const RequestError& error) {
      return error.what();  // an engine that misses primes may run out of them
    }
  };
  comparison.record("nth --after", answer(plain.first, false), std::to_string(last));
  comparison.record("nth --before", answer(last, true), std::to_string(plain.first));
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

void compare_answers(const Engine& engine, const Engine& oracle, const Stretch& stretch,
                     Comparison& comparison) {
  const PlainAnswers plain = work_out(oracle, stretch);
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
