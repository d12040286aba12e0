#include "questions/expected/expected.hpp"

#include <array>
#include <numbers>
#include <utility>

#include "questions/expected/integral.hpp"
#include "questions/expected/series.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve {
namespace {

using expected::Real;

Real exact_li(const Real& x) { return Real::of(mpfr_eint, log(x)); }

// Gram's series: R(x) = 1 + Σ (log x)^k / (k·k!·ζ(k + 1)). Its terms are positive.
Real exact_riemann_r(const Real& x) {
  constexpr u32 kMostTerms = 320;
  static const std::vector<Real> coefficients = [] {
    std::vector<Real> all{1};
    Real factorial = 1;
    for (u32 k = 1; k <= kMostTerms; ++k) {
      factorial = factorial * k;
      all.push_back(1 / (k * factorial * Real::of(mpfr_zeta_ui, k + 1)));
    }
    return all;
  }();
  // From e·log x + 70 on, a term is below e^-70, and under half of the one before it.
  const Real logarithm = log(x);
  Real sum;
  for (auto k = static_cast<int>(std::numbers::e * logarithm.roughly()) + 70; k >= 0; --k)
    sum.multiply_add(logarithm, coefficients.at(k));
  return sum;
}

Real argument_of(u128 mantissa, int exponent) {
  Real x = Real::of(mpfr_mul_2si, Real(to_big(mantissa)), exponent);
  if (!(1 < x) || Real(to_big(kMaxU128)) < x)
    throw RequestError("x must lie above 1, and below 2^128");
  return x;
}

}  // namespace

std::string li_digits(u128 mantissa, int exponent) {
  return exact_li(argument_of(mantissa, exponent)).text(kEstimateDecimals);
}

std::string riemann_r_digits(u128 mantissa, int exponent) {
  return exact_riemann_r(argument_of(mantissa, exponent)).text(kEstimateDecimals);
}

struct Expectation::Curves {
  // li and R at x, less those at the start.
  void move_to(const Big& x, bool has_riemann) {
    if (x < std::max(start, Big(2))) {
      values = {0, 0};
    } else if (!to_wide(x)) {
      // So far out, the densities are as good as constant. R's has a term for each root of x.
      const Real middle = Real(Big(start + x)) / 2;
      const Real spread = Real(Big(x - start)) / log(middle);
      const auto term = [&](u32 k) { return Real::of(mpfr_rootn_ui, middle, k) / middle / k; };
      values = {spread, spread * (1 - term(2) - term(3) - term(5))};
    } else {
      const auto at = [&](const Big& own) {
        return std::array{exact_li(Real(own)), has_riemann ? exact_riemann_r(Real(own)) : 0};
      };
      if (!before) before = start > 2 ? at(start) : std::array<Real, 2>{};
      values = at(x);
      for (std::size_t i = 0; i < values.size(); ++i) values[i] = values[i] - (*before)[i];
    }
  }

  Big start;
  u64 residue = 0;  // of the selection's class
  std::vector<expected::SingularSeries> series;
  std::optional<expected::DensityIntegral> integral;
  std::optional<std::array<Real, 2>> before;
  std::optional<Big> reached;
  std::array<Real, 2> values;
};

Expectation::Expectation(const Selection& selection, const Big& start, std::optional<u32> modulus)
    : has_riemann_(selection.is_primes() && !modulus),
      curves_(std::make_unique<Curves>(Curves{start, selection.residue_class.residue})) {
  if (selection.is_filtered())
    throw RequestError("there is no estimate for a condition, or for consecutive members");
  if (has_riemann_) return;
  const Big step = to_big(modulus ? *modulus : selection.residue_class.modulus);
  for (const Pattern& pattern : selection.patterns) curves_->series.emplace_back(pattern, step);
  if (selection.tuplet != 1U) curves_->integral.emplace(selection.patterns.front(), start);
}

Expectation::~Expectation() = default;

std::vector<std::string> Expectation::up_to(const Big& stop, u32 residue, int decimals) {
  Curves& curves = *curves_;
  if (std::exchange(curves.reached, stop) != stop)
    curves.integral ? void(curves.values.front() = curves.integral->up_to(stop))
                    : curves.move_to(stop, has_riemann_);
  if (has_riemann_) return {curves.values[0].text(decimals), curves.values[1].text(decimals)};

  Real constant;
  for (const expected::SingularSeries& series : curves.series)
    constant = constant + series.of(to_big(curves.residue + residue));
  return {(constant * curves.values.front()).text(decimals)};
}

}  // namespace warpsieve
