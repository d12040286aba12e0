#include "cli/plots/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace warpsieve::plots {
namespace {

constexpr double kWidth = 800;
constexpr double kLeft = 90;
constexpr double kRight = 770;
constexpr double kTop = 50;
constexpr double kPanelHeight = 230;
constexpr double kPanelGap = 30;
constexpr std::array kColours{"#0072b2", "#d55e00"};  // told apart by colour-blind readers too

// Maps values to pixels, with ticks at whole multiples of 1, 2 or 5 times a power of ten.
class Axis {
 public:
  Axis(double least, double most, double from, double to) : from_(from), to_(to) {
    const double rough = std::max((most - least) / 7, 1.0);
    const double power = std::pow(10, std::floor(std::log10(rough)));
    step_ = power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
    least_ = least;
    most_ = std::max(most, least + 1);
  }

  Axis& widen_to_ticks() {
    least_ = std::floor(least_ / step_) * step_;
    most_ = std::ceil(most_ / step_) * step_;
    return *this;
  }

  double pixel(double value) const {
    return from_ + (to_ - from_) * (value - least_) / (most_ - least_);
  }

  std::vector<double> ticks() const {
    std::vector<double> ticks;
    for (auto index = static_cast<i64>(std::ceil(least_ / step_)); index * step_ <= most_; ++index)
      ticks.push_back(index * step_);
    return ticks;
  }

  std::string label(double tick) const {
    if (std::max(-least_, most_) < 1e6 || tick == 0) return fmt::format("{:.0f}", tick);
    const double exponent = std::floor(std::log10(std::abs(tick)) + 1e-9);
    return fmt::format("{:g}e{:.0f}", tick / std::pow(10, exponent), exponent);
  }

 private:
  double from_;
  double to_;
  double least_;
  double most_;
  double step_;
};

std::string text(double x, double y, std::string_view words, std::string_view attributes) {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", x, y, attributes, words);
}

// Bars of height 1 must show on a logarithmic axis, so it starts below them.
constexpr double kLogarithmicFloor = -0.3;

double height_of(const Point& point, const Panel& panel) {
  return panel.logarithmic ? std::log10(point.y) : point.y;
}

double least_spacing(const Series& series) {
  double least = series.points.size() > 1 ? HUGE_VAL : 1;
  for (std::size_t i = 1; i < series.points.size(); ++i)
    least = std::min(least, series.points[i].x - series.points[i - 1].x);
  return least;
}

std::string draw_series(const Series& series, const Panel& panel, const Axis& x, const Axis& y,
                        const char* colour) {
  const bool bars = series.style == Series::Style::kBars;
  std::string path;
  for (const Point& point : series.points) {
    const double top = y.pixel(height_of(point, panel));
    path += bars ? fmt::format("M{:.1f} {:.1f}V{:.1f}", x.pixel(point.x),
                               y.pixel(panel.logarithmic ? kLogarithmicFloor : 0), top)
                 : fmt::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : 'L', x.pixel(point.x), top);
  }
  const double width =
      bars ? std::clamp(0.8 * (x.pixel(least_spacing(series)) - x.pixel(0)), 0.7, 60.0) : 2;
  return fmt::format("<path d=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"{:.1f}\"{}/>\n",
                     path, colour, width,
                     series.style == Series::Style::kDashed ? " stroke-dasharray=\"6 5\"" : "");
}

std::string draw_panel(const Panel& panel, const Axis& x, double top) {
  double least = 0;
  double most = 0;
  for (const Series& series : panel.series) {
    for (const Point& point : series.points) {
      least = std::min(least, height_of(point, panel));
      most = std::max(most, height_of(point, panel));
    }
  }
  const double bottom = top + kPanelHeight;
  const Axis y = panel.logarithmic ? Axis(kLogarithmicFloor, std::ceil(most), bottom, top)
                                   : Axis(least, most, bottom, top).widen_to_ticks();

  std::string svg = text(-(top + bottom) / 2, 22, panel.y_label,
                         R"svg(text-anchor="middle" transform="rotate(-90)")svg");
  for (const double tick : y.ticks()) {
    svg += fmt::format("<path d=\"M{} {:.1f}H{}\" stroke=\"{}\"/>\n", kLeft, y.pixel(tick), kRight,
                       tick == 0 && !panel.logarithmic ? "#888" : "#e4e4e4");
    const std::string label = !panel.logarithmic ? y.label(tick)
                              : tick < 3         ? fmt::format("{:.0f}", std::pow(10, tick))
                                                 : fmt::format("1e{:.0f}", tick);
    svg += text(kLeft - 8, y.pixel(tick) + 4, label, R"(text-anchor="end")");
  }
  for (std::size_t index = 0; index < panel.series.size(); ++index) {
    const char* colour = kColours[index % kColours.size()];
    svg += draw_series(panel.series[index], panel, x, y, colour);
    svg += text(kLeft + 14, top + 20 + 18 * static_cast<double>(index), panel.series[index].name,
                fmt::format("fill=\"{}\"", colour));
  }
  return svg;
}

Axis x_axis_of(const Chart& chart) {
  const Series& series = chart.panels.front().series.front();
  if (series.points.empty()) return {0, 1, kLeft, kRight};
  const double margin = series.style == Series::Style::kBars ? least_spacing(series) : 0;
  return {std::max(series.points.front().x - margin, -0.9), series.points.back().x + margin, kLeft,
          kRight};
}

}  // namespace

std::string to_svg(const Chart& chart) {
  const Axis x = x_axis_of(chart);
  const double bottom =
      kTop + static_cast<double>(chart.panels.size()) * (kPanelHeight + kPanelGap) - kPanelGap;
  std::string svg = fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} "
      "{1}\" "
      "font-family=\"sans-serif\" font-size=\"13\" fill=\"#222\">\n"
      "<title>{2}</title>\n<rect width=\"{0}\" height=\"{1}\" fill=\"white\"/>\n",
      kWidth, bottom + 60, chart.title);
  svg += text(kWidth / 2, 28, chart.title, R"(text-anchor="middle" font-size="16")");
  double top = kTop;
  for (const Panel& panel : chart.panels) {
    svg += draw_panel(panel, x, top);
    top += kPanelHeight + kPanelGap;
  }
  for (const double tick : x.ticks()) {
    svg += fmt::format("<path d=\"M{:.1f} {}v5\" stroke=\"#888\"/>\n", x.pixel(tick), bottom);
    svg += text(x.pixel(tick), bottom + 20, x.label(tick), R"(text-anchor="middle")");
  }
  return svg + text((kLeft + kRight) / 2, bottom + 46, chart.x_label, R"(text-anchor="middle")") +
         "</svg>\n";
}

}  // namespace warpsieve::plots
