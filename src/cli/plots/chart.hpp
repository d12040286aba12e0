// Charts as SVG: one or more panels with the same x axis.
#pragma once

#include <string>
#include <vector>

#include "math/integers.hpp"

namespace warpsieve::plots {

struct Point {
  double x;
  double y;
};

struct Series {
  /// Steps keep each value up to the next point. They and lines show their points if these are few.
  enum class Style { kLine, kDashed, kSteps, kDots, kBars };

  std::string name;  // for the legend, if it has one
  Style style = Style::kLine;
  std::vector<Point> points;  // from left to right
};

struct Panel {
  std::string y_label;
  std::vector<Series> series;
  bool logarithmic = false;
  bool shows_zero = true;
};

struct Chart {
  std::string title;
  std::string x_label;
  std::vector<Panel> panels;
  bool logarithmic = false;
};

/// It has colours for this many series in a panel.
inline constexpr u32 kMostSeries = 8;

std::string to_svg(const Chart& chart);

}  // namespace warpsieve::plots
