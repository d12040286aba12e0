#include "cli/numbers/expression.hpp"

#include <fmt/format.h>

#include <cctype>
#include <string>
#include <vector>

#include "expressions/literal.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::numbers {
namespace {

constexpr std::size_t kMaxCharacters = 32'768;

mpq_class quotient(const mpq_class& dividend, const mpq_class& divisor) {
  return bounded(dividend * bounded_power(divisor, -1));
}

// As in C, the remainder has the sign of the dividend.
mpq_class remainder(const mpq_class& dividend, const mpq_class& divisor) {
  if (dividend.get_den() != 1 || divisor.get_den() != 1)
    throw RequestError("has a fraction beside %, which takes whole numbers");
  return dividend - divisor * mpz_class(quotient(dividend, divisor));
}

mpq_class shifted_left(const mpq_class& value, const mpq_class& bits) {
  if (value.get_den() != 1 || bits.get_den() != 1)
    throw RequestError("has a fraction beside <<, which takes whole numbers");
  if (bits < 0) throw RequestError("shifts by a negative number of bits");
  return bounded(value * bounded_power(2, bits));
}

// n!, or the product n# of the primes up to n.
mpq_class product_up_to(const mpq_class& n, char sign) {
  if (n < 0 || n.get_den() != 1)
    throw RequestError(fmt::format("has {} after something that is not a whole number", sign));
  // From there on, both have more bits than n is large.
  const u64 last = n < kMaxBits ? n.get_num().get_ui() : kMaxBits;
  mpz_class product;
  (sign == '!' ? mpz_fac_ui : mpz_primorial_ui)(product.get_mpz_t(), last);
  return bounded(product);
}

struct Value {
  mpq_class number;
  bool left_remainder = false;  // in some division; a later step may still cancel it
};

mpq_class combined(Sign sign, const mpq_class& left, const mpq_class& right, Dialect dialect) {
  const bool is_exact = dialect == Dialect::kExact;
  switch (sign) {
    case Sign::kAdd:
      return bounded(left + right);
    case Sign::kSubtract:
      return bounded(left - right);
    case Sign::kMultiply:
      return bounded(left * right);
    case Sign::kDivide:
      return is_exact ? quotient(left, right) : mpq_class(mpz_class(quotient(left, right)));
    case Sign::kRemainder:
      return remainder(left, right);
    case Sign::kPower:
      return bounded_power(left, right);
    default:
      break;
  }
  mpq_class shifted = shifted_left(left, right);
  if (!is_exact && shifted > gmp_word(kMaxU64))
    throw RequestError("shifts past 64 bits, where primesieve wraps; write a power of 2");
  return shifted;
}

Value evaluate(std::string_view text, Dialect dialect) {
  std::vector<mpq_class> held;
  bool left_remainder = false;
  parse(in_plain_signs(text, kMaxCharacters), Grammar::kNumber, [&](Term& term) {
    if (term.sign == Sign::kLiteral) return held.push_back(std::move(term.value));
    mpq_class& last = held.back();
    if (term.sign == Sign::kNegate) {
      last = -last;
    } else if (term.sign == Sign::kFactorial || term.sign == Sign::kPrimorial) {
      last = product_up_to(last, term.sign == Sign::kFactorial ? '!' : '#');
    } else {
      mpq_class& left = held[held.size() - 2];
      left = combined(term.sign, left, last, dialect);
      left_remainder |= term.sign == Sign::kDivide && left.get_den() != 1;
      held.pop_back();
    }
  });
  return {std::move(held.back()), left_remainder};
}

Big to_integer(const mpq_class& value, u32 bits) {
  if (value < 0) throw RequestError("is negative; numbers start at 0");
  if (value.get_den() != 1) throw RequestError("is not a whole number");
  if ((value.get_num() >> bits) != 0)
    throw RequestError(fmt::format("is above the limit of 2^{}-1", bits));
  return value.get_num();
}

// Removes a unit from the end of the text, and returns its size. K, M, G and T alone are binary.
u64 take_unit(std::string_view& text) {
  const auto take_suffix = [&](char letter) {
    const bool found = !text.empty() && std::toupper(static_cast<u8>(text.back())) == letter;
    if (found) text.remove_suffix(1);
    return found;
  };
  if (text.starts_with("0x") || text.starts_with("0X")) return 1;  // B is a digit there
  const bool bytes = take_suffix('B');
  const std::string_view without_bytes = text;
  const u64 step = take_suffix('I') || !bytes ? 1024 : 1000;
  u64 size = 1;
  for (const char prefix : std::string_view("KMGT")) {
    size *= step;
    if (take_suffix(prefix)) return size;
  }
  text = without_bytes;
  return 1;
}

template <class Parse>
Big naming_the_text(std::string_view text, Parse parse) {
  try {
    return parse();
  } catch (const RequestError& cause) {
    throw RequestError(fmt::format("{} {}", quote(text), cause.what()));
  }
}

Big parse_integer(std::string_view text, Dialect dialect, u32 bits, bool is_signed = false) {
  return naming_the_text(text, [&] {
    const Value value = evaluate(text, dialect);
    if (value.left_remainder && value.number.get_den() != 1)
      throw RequestError("is not a whole number: the division leaves a remainder");
    return is_signed && value.number < 0 ? Big(-to_integer(-value.number, bits))
                                         : to_integer(value.number, bits);
  });
}

}  // namespace

u64 parse_number(std::string_view text, Dialect dialect) {
  return parse_integer(text, dialect, 64).get_ui();
}

Big parse_big_number(std::string_view text, u32 bits) {
  return parse_integer(text, Dialect::kExact, bits);
}

u128 parse_wide_number(std::string_view text) { return *to_wide(parse_big_number(text, 128)); }

Big parse_signed_number(std::string_view text) {
  return parse_integer(text, Dialect::kExact, kMostBits, true);
}

u64 parse_residue(std::string_view text, u64 modulus) {
  const Big residue = parse_integer(text, Dialect::kExact, 64, true);
  if (-residue > gmp_word(modulus))
    throw RequestError(fmt::format("{} is further below 0 than the modulus", quote(text)));
  return Big(residue < 0 ? residue + gmp_word(modulus) : residue).get_ui();
}

u64 parse_number(std::string_view text) { return parse_number(text, Dialect::kExact); }

u64 parse_byte_size(std::string_view text) {
  const Big size = naming_the_text(text, [rest = text]() mutable {
    const u64 unit = take_unit(rest);
    const mpq_class bytes = evaluate(rest, Dialect::kExact).number * gmp_word(unit);
    return to_integer(bytes < 0 ? bytes : mpq_class(mpz_class(bytes)), 64);
  });
  return size.get_ui();
}

}  // namespace warpsieve::numbers
