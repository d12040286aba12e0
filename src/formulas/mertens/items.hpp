// The terms that need no table, as lists of items that either processor adds in any order.
#pragma once

#include <variant>

#include "formulas/mertens/formula.hpp"

namespace warpsieve::mertens {

/// The terms W(y/n) that are read straight from a chunk. Each y has several items. One has so few
/// terms that their sum fits 63 bits. Neighbouring items have neighbouring y, which read nearby
/// words.
struct SparseTerms {
  Chunk chunk;
  Places places;
  const Quotient* ys;
  u32 size;
  u32 pieces;
  Widths widths;

  WARPSIEVE_PORTABLE void add(u64 item, Terms& terms) const {
    const u64 piece = pieces == 1 ? 0 : item / size;
    const Quotient y = ys[item - piece * size];
    auto [first, end] = places.divisors(y);
    if (first == end) return;
    if (pieces != 1) {
      const u64 share = divide_up(end - first, pieces);
      first = std::min(first + piece * share, end);
      end = std::min(first + share, end);
    }
    i64 sum = 0;
    for (u64 index = first; index < end; ++index) {
      const u64 n = coprime_at(index);
      sum += chunk.sum_up_to(y.fits(64, widths) ? y.low / n : static_cast<u64>(y.value() / n));
    }
    terms.sum -= i128{sum} * y.weight;
    terms.weight -= i128{static_cast<i64>(end - first)} * y.weight;
  }
};

/// The terms 1 + C(a) W(b) of the y whose b lies in a chunk.
struct Corners {
  Chunk chunk;
  const Quotient* ys;

  WARPSIEVE_PORTABLE void add(u64 item, Terms& terms) const {
    const Quotient y = ys[item];
    const u128 weight = u128{coprimes_up_to(y.a)} * y.weight;
    terms.sum += weight * chunk.sum_up_to(y.b) + y.weight;
    terms.weight += weight;
  }
};

/// The terms m(n) C(y/n) of the n in a chunk. An item is one n with a tile of y.
struct CoprimeTerms {
  static constexpr u32 kTile = 1024;

  Chunk chunk;
  Coprimes ns;
  const Quotient* ys;
  u32 size;
  u32 greatest_weight;
  Widths widths;

  WARPSIEVE_PORTABLE void add(u64 item, Terms& terms) const {
    const u64 tile = item / ns.size();
    add(tile, ns.first + (item - tile * ns.size()), terms);
  }

  WARPSIEVE_PORTABLE u32 size_of(u64 tile) const {
    return static_cast<u32>(std::min<u64>(u64{kTile}, size - tile * kTile));
  }

  WARPSIEVE_PORTABLE void add(u64 tile, u64 index, Terms& terms) const {
    const u64 n = coprime_at(index);
    const Quotient* const own = ys + tile * kTile;
    if (n > own->b) return;
    const i32 sign = chunk.sign_of(index);
    if (sign == 0) return;

    u32 end = size_of(tile);
    if (own[end - 1].b < n) {
      const u32 last = end - 1;
      end = 1;
      for (u32 step = kTile / 2; step != 0; step /= 2)
        end += end + step <= last && own[end + step - 1].b >= n ? step : 0;
    }
    terms.sum -= sum_of(own, end, n) * sign;
  }

  // The y descend, so the first has the greatest quotient.
  WARPSIEVE_PORTABLE u128 sum_of(const Quotient* own, u32 end, u64 n) const {
    u128 sum = 0;
    u32 i = 0;
    for (; i < end && !own[i].fits(64, widths); ++i) {
      const u128 v = own[i].value() / n;
      sum += (v / 30 * 8 + coprimes_up_to(static_cast<u32>(v % 30))) * own[i].weight;
    }
    if (i == end) return sum;
    const Reciprocal divisor(n);
    // With these bounds, the 2^10 products of a tile add up to less than 2^62.
    const u64 greatest = divisor.of(own[i].low);
    if (n > widths.most(31) || greatest > widths.most(32) ||
        greatest * greatest_weight > widths.most(53)) {
      for (; i < end; ++i) sum += u128{coprimes_up_to(divisor.of(own[i].low))} * own[i].weight;
      return sum;
    }
    i64 narrow = 0;
#ifdef __CUDA_ARCH__
#pragma unroll 8
#endif
    for (; i < end; ++i)
      narrow +=
          i64{static_cast<i32>(coprimes_up_to(divisor.narrow_of(own[i].low)))} * own[i].weight;
    return sum + narrow;
  }
};

/// 1 + 2 + ... + n, modulo 2^128.
WARPSIEVE_PORTABLE u128 triangle(u128 n) { return (n + 1) / 2 * (n | 1); }

/// The sum of g(j) m(n) over the pairs under a curve, by Dirichlet's method. It is that of
/// g(j) W(place(j)) up to the last j, plus that of m(n) G(bound(n)) up to the last n, less a
/// corner. G is the sum of g.
struct Hyperbola {
  enum class Shape {
    kTotient,     // j n ≤ y, with g(j) = j
    kLiouville,   // j² n ≤ y, with g = 1
    kSquarefree,  // j n² ≤ y, with g = 1
  };

  Shape shape;
  u128 y;
  i32 sign;
  u64 last_j;
  u64 last_n;  // the place of the j after the last

  WARPSIEVE_PORTABLE u128 place(u64 j) const {
    return shape == Shape::kTotient     ? y / j
           : shape == Shape::kLiouville ? y / (u128{j} * j)
                                        : quick_root(y / j);
  }
  WARPSIEVE_PORTABLE u128 bound(u64 n) const {
    return shape == Shape::kTotient     ? y / n
           : shape == Shape::kLiouville ? quick_root(y / n)
                                        : y / (u128{n} * n);
  }
  WARPSIEVE_PORTABLE u128 sum_of_g(u128 j) const {
    return shape == Shape::kTotient ? triangle(j) : j;
  }
};

/// The terms of a hyperbola in a chunk: those of some j, then those of some n, and perhaps the
/// corner.
struct TailTerms {
  Chunk chunk;
  Hyperbola curve;
  u64 first_j;
  u64 js;
  Coprimes ns;

  WARPSIEVE_PORTABLE void add(u64 item, Terms& terms) const {
    const auto add_sum_up_to = [&](u64 place, u128 weight) {
      terms.sum += weight * chunk.sum_up_to(place);
      terms.weight += weight;
    };
    if (item < js) {
      const u64 j = first_j + item;
      add_sum_up_to(static_cast<u64>(curve.place(j)),
                    u128{curve.shape == Hyperbola::Shape::kTotient ? j : 1} * curve.sign);
    } else if (const u64 index = ns.first + (item - js); index < ns.end) {
      terms.sum +=
          curve.sum_of_g(curve.bound(coprime_at(index))) * chunk.sign_of(index) * curve.sign;
    } else {
      add_sum_up_to(curve.last_n, curve.sum_of_g(curve.last_j) * -curve.sign);
    }
  }
};

/// Στ and Σσ need no sieve. They sum g(d) over the pairs with d e ≤ x, where g is 1 or d itself. An
/// item adds the pairs of one d up to the last, and those of one e up to the last.
struct DivisorTerms {
  u128 x;
  bool is_sigma;
  u64 last_d;
  u64 last_e;  // x / (last_d + 1)
  u64 first;

  WARPSIEVE_PORTABLE u128 sum_of_g(u128 d) const { return is_sigma ? triangle(d) : d; }

  WARPSIEVE_PORTABLE void add(u64 item, Terms& terms) const {
    const u64 n = first + item;
    const u128 quotient = x / n;
    if (n <= last_d) terms.sum += quotient * (is_sigma ? n : 1);
    if (n <= last_e) terms.sum += sum_of_g(quotient) - sum_of_g(last_d);
  }
};

using Items = std::variant<SparseTerms, Corners, CoprimeTerms, TailTerms, DivisorTerms>;

}  // namespace warpsieve::mertens
