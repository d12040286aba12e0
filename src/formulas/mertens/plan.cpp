#include "formulas/mertens/plan.hpp"

#include <numbers>

#include "formulas/gourdon/math/formula.hpp"
#include "math/estimates.hpp"
#include "sieve/functions/host_sieve.hpp"

namespace warpsieve::mertens {
namespace {

constexpr double kCoprimeShare = 8.0 / 30;
constexpr double kSquarefreeShare = 6 / (std::numbers::pi * std::numbers::pi);

// The work of an item that divides 128 bits.
constexpr double kWorkPerItem = 25;

// Of the k, and of the pairs of k and n, those that have terms.
double share_of_k(Function function) { return function == Function::kMu ? kSquarefreeShare : 1; }
double share_of_pairs(Function function) { return kCoprimeShare * share_of_k(function); }

// The mean work of the places up to this one. It grows with the primes that each segment visits,
// and then with the hits of the larger ones. The constants are fitted to an H200.
double work_per_place(double last) {
  constexpr double kLastVisited = 9e6;
  const double root = std::sqrt(last / 2) + 2;
  const double visited = std::min(root, kLastVisited);
  return kWorkPerPlace + 3e-6 * std::max(visited / std::log(visited) - 1.2e5, 0.0) +
         30 * sum_of_reciprocals(visited, root);
}

// g is μ on the divisors d of 30, convolved with what makes f out of μ.
std::vector<Hyperbola> tail_of(const Parameters& parameters) {
  using Shape = Hyperbola::Shape;
  const auto [function, x, u, skew] = parameters;
  if (function == Function::kMu || sums_divisors(function)) return {};
  const Shape shape = function == Function::kPhi      ? Shape::kTotient
                      : function == Function::kLambda ? Shape::kLiouville
                                                      : Shape::kSquarefree;
  std::vector<Hyperbola> tail;
  for (const int d : {1, -2, -3, -5, 6, 10, 15, -30}) {
    const u128 y = x / (shape == Shape::kSquarefree ? d * d : std::abs(d));
    const u64 middle = shape == Shape::kTotient ? quick_root(y) : gourdon::integer_root(y, 3);
    Hyperbola& curve = tail.emplace_back(Hyperbola{shape, y, d < 0 ? -1 : 1, middle * skew / 16});
    curve.last_n = static_cast<u64>(curve.place(curve.last_j + 1));
  }
  return tail;
}

template <class F>
std::vector<Multiplier> list_multipliers(const Plan& plan) {
  const u64 last = plan.last_k();
  std::vector<Multiplier> found(plan.most_quotients() + 1);
  u64 size = 0;
  // These few values are sieved in little memory, whatever the cap.
  functions::HostSieve<F> sieve(Engine{}, {{1, last}});
  const auto take = [&](const functions::Segment& segment, const auto* cells, u32 /*thread*/) {
    Multiplier* next = &found[size];
    for (u32 i = 0, k = segment.first_row, end = segment.size; i < end; ++i, ++k) {
      const auto weight = static_cast<i32>(+F::value(cells[i], k, functions::least_whole_sum(k)));
      *next = {k, weight};
      next += weight != 0 ? 1 : 0;
    }
    size = next - found.data();
  };
  const auto cut = [&](Range rest) { return rest.first(std::min<u64>(sieve.most_rows(), kMiB)); };
  for_each_piece({1, last}, cut,
                 [&](Range ks) { sieve.run(ks.start, ks.stop - ks.start + 1, take); });
  found.resize(size);
  return found;
}

}  // namespace

Range allowed_u(Function function, u128 x) {
  const u64 root = quick_root(x);
  if (!has_quotients(function)) return {root, root};
  return {std::max(2 * root + 2, static_cast<u64>(x >> 31)),
          static_cast<u64>(std::min<u128>(x / 30 - 1, (u64{1} << 59) - kWordPlaces))};
}

bool are_valid(const Parameters& parameters) {
  const auto [function, x, u, skew] = parameters;
  return x >= kLeastX && x <= kMostX && skew >= 8 && skew <= 32 &&
         allowed_u(function, x).contains(u);
}

// The work is that of u places and of about 4 x / √u pairs' worth of terms.
u64 best_u(Function function, u128 x) {
  const auto best_for = [&](double work) {
    return std::pow(2 * share_of_pairs(function) * static_cast<double>(x) / work, 2.0 / 3);
  };
  const double best = best_for(work_per_place(best_for(kWorkPerPlace) / 2));
  const Range allowed = allowed_u(function, x);
  return std::clamp(static_cast<u64>(best), allowed.start, allowed.stop);
}

Plan::Plan(const Parameters& chosen)
    : parameters(chosen), indices{0, chosen.u}, tail(tail_of(chosen)) {
  if (!sums_divisors(chosen.function)) return;
  const u64 last_d = chosen.u * chosen.skew / 16;
  divisors = {chosen.x, chosen.function == Function::kSigma, last_d,
              static_cast<u64>(chosen.x / (last_d + 1))};
  indices = {1, std::max(last_d, divisors.last_e)};
}

u64 Plan::last_k() const {
  return has_quotients(parameters.function) ? static_cast<u64>(parameters.x / (parameters.u + 1))
                                            : 0;
}

u64 Plan::most_quotients() const {
  const auto last = static_cast<double>(last_k());
  return std::min(last_k(),
                  static_cast<u64>(share_of_k(parameters.function) * last + 3 * std::sqrt(last)));
}

std::vector<Multiplier> Plan::multipliers() const {
  if (last_k() == 0) return {};
  return parameters.function == Function::kMu       ? list_multipliers<functions::Mu>(*this)
         : parameters.function == Function::kLambda ? list_multipliers<functions::Lambda>(*this)
                                                    : list_multipliers<functions::Phi<u32>>(*this);
}

// The least place of a y is y/a, which is at least √(16 y / skew).
u128 Plan::least_y_beyond(u64 place) const {
  return u128{place + 1} * (place + 1) * parameters.skew / 16 + 1;
}

// A y has the terms of √y divisors in all, and those of y/v above a place v that is past √y.
double Plan::table_terms_above(double place) const {
  const auto x = static_cast<double>(parameters.x);
  const auto ks = static_cast<double>(last_k());
  if (ks == 0) return 0;
  const double v = std::max(place, std::sqrt(x / ks));
  return share_of_pairs(parameters.function) * x / v *
         (2 + std::log(ks * std::min(v * v / x, 1.0)));
}

double Plan::table_terms(Range places) const {
  return std::max(table_terms_above(static_cast<double>(places.start)) -
                      table_terms_above(static_cast<double>(places.stop) + 1),
                  0.0);
}

double Plan::work(Range own) const {
  if (sums_divisors(parameters.function)) return kWorkPerItem * own.width();
  const auto x = static_cast<double>(parameters.x);
  const auto ks = static_cast<double>(last_k());
  // Most items of a tail lie below the place at which its first hyperbola is split, or not far
  // above.
  const double split = tail.empty() ? 0 : static_cast<double>(tail.front().last_n);
  const auto other_work_below = [&](double place) {
    const double v = std::min(place, std::sqrt(x));
    const double pairs = v * v * ks <= x ? v * ks : 2 * std::sqrt(x * ks) - x / v;
    return share_of_pairs(parameters.function) * pairs +
           (work_per_place(place) - kWorkPerPlace) * place +
           4 * kWorkPerItem * split * place / (place + split + 1);
  };
  return kWorkPerPlace * own.width() + table_terms(own) +
         std::max(other_work_below(static_cast<double>(own.stop) + 1) -
                      other_work_below(static_cast<double>(own.start)),
                  0.0);
}

}  // namespace warpsieve::mertens
