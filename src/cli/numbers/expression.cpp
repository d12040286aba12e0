#include "cli/numbers/expression.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

#include "cli/numbers/literal.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::numbers {
namespace {

constexpr std::size_t kMaxCharacters = 32'768;
constexpr int kMaxNesting = 64;

bool continues_character(char byte) { return (static_cast<u8>(byte) & 0xc0) == 0x80; }

// Text copied from papers and web pages has its own signs and spaces.
std::string in_plain_signs(std::string_view text) {
  using Spelling = std::pair<std::string_view, std::string_view>;
  constexpr std::array kSpellings{
      Spelling{"**", "^"},     Spelling{"×", "*"},      Spelling{"−", "-"},     Spelling{"’", "'"},
      Spelling{"\u00a0", " "}, Spelling{"\u2009", " "}, Spelling{"\u202f", " "}};
  std::string plain(text);
  for (const auto& [fancy, sign] : kSpellings) {
    for (auto at = plain.find(fancy); at != std::string::npos; at = plain.find(fancy, at)) {
      plain.replace(at, fancy.size(), sign);
    }
  }
  return plain;
}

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

// shift   = sum {"<<" sum}
// sum     = product {("+" | "-") product}
// product = signed {("*" | "/" | "%") signed}
// signed  = ("+" | "-") signed | atom ["!" | "#"] ["^" signed]
// atom    = literal | "(" shift ")"
class Parser {
 public:
  Parser(std::string_view text, Dialect dialect) : rest_(text), dialect_(dialect) {}

  mpq_class whole_text() {
    skip_spaces();
    if (rest_.empty()) throw RequestError("is empty, where a number is needed");
    mpq_class value = shift(0);
    if (!rest_.empty()) refuse_rest();
    return value;
  }

  bool left_remainder() const { return left_remainder_; }

 private:
  mpq_class shift(int depth) {
    mpq_class value = sum(depth);
    while (take("<<")) {
      value = shifted_left(value, sum(depth));
      if (dialect_ == Dialect::kPrimesieve && value > kMaxU64)
        throw RequestError("shifts past 64 bits, where primesieve wraps; write a power of 2");
    }
    return value;
  }

  mpq_class sum(int depth) {
    mpq_class value = product(depth);
    while (true) {
      if (take("+")) {
        value = bounded(value + product(depth));
      } else if (take("-")) {
        value = bounded(value - product(depth));
      } else {
        return value;
      }
    }
  }

  mpq_class product(int depth) {
    mpq_class value = signed_power(depth);
    while (true) {
      if (take("*")) {
        value = bounded(value * signed_power(depth));
      } else if (take("/")) {
        value = quotient(value, signed_power(depth));
        if (dialect_ == Dialect::kPrimesieve) value = mpz_class(value);
        left_remainder_ |= value.get_den() != 1;
      } else if (take("%")) {
        value = remainder(value, signed_power(depth));
      } else {
        return value;
      }
    }
  }

  mpq_class signed_power(int depth) {
    if (depth > kMaxNesting) {
      throw RequestError(fmt::format("is nested more than {} levels deep", kMaxNesting));
    }
    if (take("+")) return signed_power(depth + 1);
    if (take("-")) return -signed_power(depth + 1);
    mpq_class base = atom(depth);
    if (take("!")) {
      base = product_up_to(base, '!');
    } else if (take("#")) {
      base = product_up_to(base, '#');
    }
    return take("^") ? bounded_power(base, signed_power(depth + 1)) : base;
  }

  mpq_class atom(int depth) {
    if (take("(")) {
      mpq_class value = shift(depth + 1);
      if (take(")")) return value;
      if (rest_.empty()) throw RequestError("lacks a closing parenthesis");
      refuse_rest();
    }
    if (rest_.empty()) throw RequestError("ends where a number is needed");
    if (rest_.find_first_of("0123456789.") != 0) refuse_rest();
    return take_literal(rest_);
  }

  void skip_spaces() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }

  bool take(std::string_view sign) {
    skip_spaces();
    if (!rest_.starts_with(sign)) return false;
    rest_.remove_prefix(sign.size());
    return true;
  }

  [[noreturn]] void refuse_rest() const {
    throw RequestError(fmt::format("is not a number: {} is unexpected", quote(rest_)));
  }

  std::string_view rest_;
  Dialect dialect_;
  bool left_remainder_ = false;
};

struct Value {
  mpq_class number;
  bool left_remainder = false;  // in some division; a later step may still cancel it
};

Value evaluate(std::string_view text, Dialect dialect) {
  if (text.size() - std::ranges::count_if(text, continues_character) > kMaxCharacters) {
    throw RequestError(fmt::format("is longer than {} characters", kMaxCharacters));
  }
  const std::string plain = in_plain_signs(text);
  Parser parser(plain, dialect);
  return {parser.whole_text(), parser.left_remainder()};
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

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 40;
  std::size_t end = std::min(text.size(), kLongest);
  while (end > 0 && end < text.size() && continues_character(text[end])) --end;
  std::string shown(text.substr(0, end));
  std::ranges::replace_if(
      shown, [](u8 byte) { return std::iscntrl(byte) != 0; }, '?');
  return fmt::format("'{}{}'", shown, end < text.size() ? "..." : "");
}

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
  if (-residue > modulus)
    throw RequestError(fmt::format("{} is further below 0 than the modulus", quote(text)));
  return Big(residue < 0 ? residue + modulus : residue).get_ui();
}

u64 parse_number(std::string_view text) { return parse_number(text, Dialect::kExact); }

u64 parse_byte_size(std::string_view text) {
  const Big size = naming_the_text(text, [rest = text]() mutable {
    const u64 unit = take_unit(rest);
    const mpq_class bytes = evaluate(rest, Dialect::kExact).number * unit;
    return to_integer(bytes < 0 ? bytes : mpq_class(mpz_class(bytes)), 64);
  });
  return size.get_ui();
}

}  // namespace warpsieve::numbers
