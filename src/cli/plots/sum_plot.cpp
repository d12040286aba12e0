#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "cli/plots/plots.hpp"
#include "sieve/functions/functions.hpp"

namespace warpsieve::plots {
namespace {

// A sum less its main term is shown over a scale, on which it should stay in view.
struct Stray {
  const char* sum;
  const char* label;
  long double (*main)(long double x);
  long double (*scale)(long double x);
};

Stray stray_of(ArithmeticFunction function) {
  using Real = long double;
  constexpr Real kZeta2 = std::numbers::pi_v<Real> * std::numbers::pi_v<Real> / 6;
  const auto none = [](Real /*x*/) -> Real { return 0; };
  const auto root = [](Real x) { return std::sqrt(x); };
  const auto fourth_root = [](Real x) { return std::sqrt(std::sqrt(x)); };
  const auto same = [](Real x) { return x; };
  switch (function) {
    using enum ArithmeticFunction;
    case kMu:
      return {"M(x)", "M(x) / √x", none, root};
    case kLambda:
      return {"L(x)", "L(x) / √x", none, root};
    case kPhi:
      return {"sum", "(sum − 3x²/π²) / x", [](Real x) { return x * x / (2 * kZeta2); }, same};
    case kSigma:
      return {"sum", "(sum − π²x²/12) / x", [](Real x) { return x * x * kZeta2 / 2; }, same};
    case kSquarefree:
      return {"Q(x)", "(Q(x) − 6x/π²) / ∜x", [](Real x) { return x / kZeta2; }, fourth_root};
    case kTau:
      return {"D(x)", "(D(x) − x log x − (2γ − 1)x) / ∜x",
              [](Real x) {
                return x == 0 ? 0 : x * (std::log(x) + 2 * std::numbers::egamma_v<Real> - 1);
              },
              fourth_root};
    default:
      return {"sum", "sum / x", none, same};
  }
}

}  // namespace

SumPlot::SumPlot(ArithmeticFunction function, WideRange range, bool has_powers)
    : function_(function),
      range_(range),
      is_logarithmic_(has_powers && range.start <= range.stop / 100) {}

void SumPlot::add(u128 x, long double sum) {
  if (x < std::max<u128>(range_.start, 1)) return;
  const Stray stray = stray_of(function_);
  const auto real = static_cast<long double>(x);
  const long double main =
      stray.main(real) - stray.main(static_cast<long double>(std::max<u128>(range_.start, 1) - 1));
  // Once the rounding of the main term would show, how far the sum strays is not known.
  const bool is_known =
      stray.main(real) * 512 * std::numeric_limits<long double>::epsilon() < stray.scale(real);
  const Kept row{static_cast<double>(x - (is_logarithmic_ || range_.start <= 1 ? 0 : range_.start)),
                 static_cast<double>(sum),
                 is_known ? static_cast<double>((sum - main) / stray.scale(real)) : NAN};
  const double share = is_logarithmic_
                           ? std::log(row.x) / std::log(static_cast<double>(range_.stop) + 1)
                           : row.x / range_.width();
  auto& [least, most] =
      columns_.try_emplace(static_cast<u64>(share * kMostPoints), std::array{row, row})
          .first->second;
  if (row.strayed < least.strayed) least = row;
  if (row.strayed > most.strayed) most = row;
}

Chart SumPlot::chart() const {
  Series sums;
  Series strays;
  for (auto [column, rows] : columns_) {
    std::ranges::sort(rows, {}, &Kept::x);
    for (const Kept& row : std::span(rows).first(rows[0].x == rows[1].x ? 1 : 2)) {
      sums.points.push_back({row.x, row.sum});
      if (!std::isnan(row.strayed)) strays.points.push_back({row.x, row.strayed});
    }
  }
  const Stray stray = stray_of(function_);
  const bool grows =
      function_ != ArithmeticFunction::kMu && function_ != ArithmeticFunction::kLambda;
  Chart chart{fmt::format("The sum of {} {}", functions::name_of(function_),
                          span_of({std::max<u128>(range_.start, 1), range_.stop})),
              is_logarithmic_ || range_.start <= 1 ? "x" : fmt::format("x − {}", range_.start),
              {{stray.sum, {sums}, grows && is_logarithmic_ && sums.points.front().y > 0}},
              is_logarithmic_};
  if (!strays.points.empty()) chart.panels.push_back({stray.label, {strays}});
  return chart;
}

}  // namespace warpsieve::plots
