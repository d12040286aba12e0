#include "cli/plots/plots.hpp"

#include <fmt/format.h>

#include <numeric>

#include "math/estimates.hpp"

namespace warpsieve::plots {
namespace {

constexpr u64 kMostPoints = 1000;

std::string with_commas(u128 number) {
  if (number <= kMaxU64) return fmt::format("{}", fmt::group_digits(static_cast<u64>(number)));
  return fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

std::string span_of(WideRange range) {
  return fmt::format("from {} to {}", with_commas(range.start), with_commas(range.stop));
}

}  // namespace

void CountPlot::add(u128 x, u128 count) {
  const u128 last = rows_.empty() ? range_.start : rows_.back().first;
  if (x - last >= (range_.stop - range_.start) / kMostPoints || x == range_.stop)
    rows_.emplace_back(x, count);
}

Chart CountPlot::chart() const {
  const bool from_zero = range_.start <= 2;
  Series counted{from_zero ? "π(x)" : "primes from START to x"};
  Series expected{from_zero ? "li(x)" : "li(x) − li(START)", Series::Style::kDashed};
  Series difference;
  for (const auto& [x, count] : rows_) {
    const long double estimate = logarithmic_integral({from_zero ? 0 : range_.start, x});
    const auto along = static_cast<double>(x - (from_zero ? 0 : range_.start));
    counted.points.push_back({along, static_cast<double>(count)});
    expected.points.push_back({along, static_cast<double>(estimate)});
    difference.points.push_back({along, static_cast<double>(estimate - count)});
  }
  return {"Primes " + span_of(range_),
          from_zero ? "x" : "x − START",
          {{"primes", {counted, expected}},
           {from_zero ? "li(x) − π(x)" : "expected − counted", {difference}}}};
}

Chart residue_chart(WideRange range, std::span<const u64> counts) {
  const u64 modulus = counts.size();
  const auto is_coprime = [&](u64 residue) { return std::gcd(residue, modulus) == 1; };
  double classes = 0;
  double total = 0;
  for (u64 residue = 0; residue < modulus; ++residue) {
    classes += is_coprime(residue) ? 1 : 0;
    total += is_coprime(residue) ? static_cast<double>(counts[residue]) : 0;
  }
  // Where classes must share a bar, it shows the one that is farthest from the mean.
  const u64 share = divide_up(modulus, kMostPoints);
  const double mean = total / classes;
  Series primes{"", Series::Style::kBars};
  Series excess{"", Series::Style::kBars};
  for (u64 first = 0; first < modulus; first += share) {
    std::optional<double> shown;
    for (u64 residue = first; residue < std::min(first + share, modulus); ++residue) {
      const auto count = static_cast<double>(counts[residue]);
      if (is_coprime(residue) && (!shown || std::abs(count - mean) > std::abs(*shown - mean)))
        shown = count;
    }
    primes.points.push_back(
        {static_cast<double>(first), shown.value_or(static_cast<double>(counts[first]))});
    excess.points.push_back({static_cast<double>(first), shown.value_or(mean) - mean});
  }
  return {fmt::format("Primes {}, modulo {}", span_of(range), modulus),
          share == 1 ? "residue"
                     : fmt::format("residue (of each {}, the farthest from the mean)", share),
          {{"primes", {primes}}, {"above the coprime classes’ mean", {excess}}}};
}

Chart race_chart(Range range, const Race& race, std::span<const Lead> leads) {
  Series difference;
  if (!race.from_zero) difference.points.push_back({0, 0});
  for (const auto [x, lead] : leads)
    difference.points.push_back({static_cast<double>(x - range.start), static_cast<double>(lead)});
  const Series level{"", Series::Style::kDashed, {{0, 0}, {difference.points.back().x, 0}}};
  const auto label = [&](std::size_t side) {
    return (race.sides[side].size() == 1 ? "class " : "classes ") + race.name_of(side);
  };
  return {fmt::format("The race modulo {} {}", race.modulus, span_of(range)),
          range.start == 0 ? "x" : "x − START",
          {{label(0) + " − " + label(1), {difference, level}}}};
}

Chart gap_chart(WideRange range, const Selection& selection, std::span<const GapClass> histogram) {
  Series counts{"", Series::Style::kBars};
  for (const GapClass& row : histogram)
    counts.points.push_back({static_cast<double>(row.gap), static_cast<double>(row.count)});
  const std::string matches = selection.tuplet == 1U ? "primes"
                              : selection.tuplet
                                  ? fmt::format("{}-tuplets", *selection.tuplet)
                                  : "matches of " + to_text(selection.patterns.front());
  std::string title = fmt::format("Gaps between the {} {}", matches, span_of(range));
  const auto [modulus, residue] = selection.residue_class;
  if (modulus != 1) title += fmt::format(" that are {} modulo {}", residue, modulus);
  return {title, "gap", {{"occurrences", {counts}, true}}};
}

}  // namespace warpsieve::plots
