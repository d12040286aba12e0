// Charts as SVG: one or more panels above a shared x axis.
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
  enum class Style { kLine, kDashed, kBars };

  std::string name;  // for the legend, if it has one
  Style style = Style::kLine;
  std::vector<Point> points;
};

struct Panel {
  std::string y_label;
  std::vector<Series> series;
  bool logarithmic = false;
};

struct Chart {
  std::string title;
  std::string x_label;
  std::vector<Panel> panels;
};

std::string to_svg(const Chart& chart);

}  // namespace warpsieve::plots
