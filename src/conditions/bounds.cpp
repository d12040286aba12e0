#include "conditions/bounds.hpp"

#include <algorithm>

namespace warpsieve::conditions {
namespace {

// A power that would be far too large is given as one that is just too large.
Big capped_power(const Big& base, const Big& exponent) {
  if (exponent <= 0) return 1;
  if (base <= 1) return base;
  if (exponent * gmp_word(bits_in(base) - 1) >= 128) return Big(1) << 128;
  Big whole;
  mpz_pow_ui(whole.get_mpz_t(), base.get_mpz_t(), exponent.get_ui());
  return whole;
}

Bounds truth_bounds(bool can_be_false, bool can_be_true) {
  return {can_be_false ? 0 : 1, can_be_true ? 1 : 0};
}

bool can_be_true(const Bounds& a) { return a.least != 0 || a.most != 0; }

Bounds product_bounds(const Bounds& a, const Bounds& b) {
  const auto [least, most] = std::ranges::minmax(
      std::array<Big, 4>{a.least * b.least, a.least * b.most, a.most * b.least, a.most * b.most});
  return {least, most};
}

Bounds power_bounds(const Bounds& base, const Bounds& exponent) {
  const Big most = std::max<Big>(capped_power(base.size(), exponent.most), 1);
  return {base.least > 0 ? capped_power(base.least, exponent.least)
                         : Big(base.least < 0 ? -most : Big(0)),
          most, exponent.least < 0};
}

Bounds division_bounds(Operation operation, const Bounds& a, const Bounds& b) {
  const bool is_remainder = operation == Operation::kRemainder;
  const bool is_exact = operation == Operation::kDivide;
  if (a.least == a.most && b.least == b.most && b.least != 0) {
    Big quotient;
    Big remainder;
    mpz_fdiv_qr(quotient.get_mpz_t(), remainder.get_mpz_t(), a.least.get_mpz_t(),
                b.least.get_mpz_t());
    const Big& value = is_remainder ? remainder : quotient;
    return {value, value, is_exact && remainder != 0};
  }
  const bool can_fail = is_exact || b.holds(0);
  if (is_remainder) return {std::min<Big>(b.least + 1, 0), std::max<Big>(b.most - 1, 0), can_fail};
  if (a.least >= 0 && b.least > 0) return {a.least / b.most, a.most / b.least, can_fail};
  return {-a.size(), a.size(), can_fail};
}

// The operands that the node does not have are 0.
Bounds own_bounds(Operation operation, const Bounds& a, const Bounds& b, const Bounds& c,
                  bool is_b_prime) {
  const bool overlap = a.least <= b.most && b.least <= a.most;
  const bool can_differ = a.least != b.most || a.most != b.least;
  const auto digits = [&] { return mpz_sizeinbase(a.size().get_mpz_t(), 10); };
  switch (operation) {
    case Operation::kOr:
      return truth_bounds(a.holds(0) && b.holds(0), can_be_true(a) || can_be_true(b));
    case Operation::kAnd:
      return truth_bounds(a.holds(0) || b.holds(0), can_be_true(a) && can_be_true(b));
    case Operation::kNot:
      return truth_bounds(can_be_true(a), a.holds(0));
    case Operation::kEqual:
      return truth_bounds(can_differ, overlap);
    case Operation::kUnequal:
      return truth_bounds(overlap, can_differ);
    case Operation::kLess:
      return truth_bounds(a.most >= b.least, a.least < b.most);
    case Operation::kAtMost:
      return truth_bounds(a.most > b.least, a.least <= b.most);
    case Operation::kGreater:
      return truth_bounds(a.least <= b.most, a.most > b.least);
    case Operation::kAtLeast:
      return truth_bounds(a.least < b.most, a.most >= b.least);
    case Operation::kShift: {
      Bounds all = product_bounds(a, power_bounds({2, 2}, b));
      all.can_fail = b.least < 0;
      return all;
    }
    case Operation::kAdd:
      return {a.least + b.least, a.most + b.most};
    case Operation::kSubtract:
      return {a.least - b.most, a.most - b.least};
    case Operation::kMultiply:
      return product_bounds(a, b);
    case Operation::kDivide:
    case Operation::kFloorDivide:
    case Operation::kRemainder:
      return division_bounds(operation, a, b);
    case Operation::kNegate:
      return {-a.most, -a.least};
    case Operation::kPower:
      return power_bounds(a, b);
    case Operation::kPowmod:
      return {0, c.most - 1, b.least < 0 || c.least < 1};
    case Operation::kFibmod:
      return {0, b.most - 1, a.least < 0 || b.least < 1};
    case Operation::kOrder:
      return {1, b.most, !is_b_prime || a.holds(0) || a.size() >= b.least};
    case Operation::kKronecker:
      return {-1, 1};
    case Operation::kGcd:
      return {0, std::max(a.size(), b.size())};
    case Operation::kOmega:
    case Operation::kBigOmega:
      return {0, to_big(bits_in(a.size())), a.holds(0)};
    case Operation::kDigitSum:
      return {0, 9 * digits()};
    case Operation::kReverse: {
      const Big most = capped_power(10, digits());
      return {a.least < 0 ? Big(-most) : Big(0), most};
    }
    default:
      return {0, 1};
  }
}

}  // namespace

std::vector<Bounds> bounds_within(const Condition& condition, WideRange starts, bool is_n_prime) {
  const Big limit = to_big(kMaxU128);
  const Bounds none;
  std::vector<Bounds> all;
  for (u32 index = 0; index <= condition.root(); ++index) {
    const Node& node = condition[index];
    if (node.operands.empty()) {
      const WideRange own =
          node.operation == Operation::kPrime ? starts : WideRange(node.number, node.number);
      all.push_back({to_big(own.start), to_big(own.stop)});
      continue;
    }
    const auto operand = [&](u32 i) -> const Bounds& {
      return i < node.operands.size() ? all[node.operands[i]] : none;
    };
    const Bounds& a = operand(0);
    const bool is_b_prime =
        is_n_prime && condition[node.operands.back()].operation == Operation::kPrime;
    Bounds own = own_bounds(node.operation, a, operand(1), operand(2), is_b_prime);
    const bool skips_right = node.operation == Operation::kAnd
                                 ? !can_be_true(a)
                                 : node.operation == Operation::kOr && !a.holds(0);
    own.can_fail |= own.size() > limit || a.can_fail || operand(2).can_fail ||
                    (operand(1).can_fail && !skips_right);
    own.least = std::clamp<Big>(own.least, -limit, limit);
    own.most = std::clamp<Big>(own.most, own.least, limit);
    all.push_back(std::move(own));
  }
  return all;
}

}  // namespace warpsieve::conditions
