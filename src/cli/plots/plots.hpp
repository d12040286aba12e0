// The pictures of --plot.
#pragma once

#include "algorithms/gaps/gaps.hpp"
#include "cli/plots/chart.hpp"
#include "math/range.hpp"

namespace warpsieve::plots {

/// Running counts against li(x). It keeps only as many rows as can be seen.
class CountPlot {
 public:
  explicit CountPlot(Range range) : range_(range) {}

  void add(u64 x, u64 count);
  Chart chart() const;

 private:
  Range range_;
  std::vector<std::pair<u64, u64>> rows_;
};

/// `counts` has an entry for each residue.
Chart residue_chart(Range range, std::span<const u64> counts);

Chart gap_chart(Range range, std::span<const GapClass> histogram);

}  // namespace warpsieve::plots
