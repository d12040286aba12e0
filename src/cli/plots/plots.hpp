// The pictures of --plot.
#pragma once

#include "cli/plots/chart.hpp"
#include "math/range.hpp"
#include "questions/gaps/gaps.hpp"
#include "questions/race/race.hpp"

namespace warpsieve::plots {

/// Running counts against li(x). It keeps only as many rows as can be seen.
class CountPlot {
 public:
  explicit CountPlot(WideRange range) : range_(range) {}

  void add(u128 x, u128 count);
  Chart chart() const;

 private:
  WideRange range_;
  std::vector<std::pair<u128, u128>> rows_;
};

/// `counts` has an entry for each residue.
Chart residue_chart(WideRange range, std::span<const u64> counts);

Chart race_chart(Range range, const Race& race, std::span<const Lead> leads);

Chart gap_chart(WideRange range, const Selection& selection, std::span<const GapClass> histogram);

}  // namespace warpsieve::plots
