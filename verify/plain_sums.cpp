#include "verify/plain_sums.hpp"

#include <fmt/format.h>

namespace warpsieve::verify {
namespace {

// For a value from 1/2 to 2, where each term of the series is under a ninth of the last.
mpf_class logarithm_near_one(const mpf_class& value) {
  const mpf_class ratio = (value - 1) / (value + 1);
  mpf_class sum(0, value.get_prec());
  mpf_class power = ratio;
  for (u32 odd = 1; odd < value.get_prec(); odd += 2, power *= ratio * ratio) sum += power / odd;
  return 2 * sum;
}

// For a value of at least 1.
mpf_class logarithm(const mpf_class& value) {
  long exponent = 0;
  mpf_get_d_2exp(&exponent, value.get_mpf_t());
  return logarithm_near_one(value >> (exponent - 1)) +
         (exponent - 1) * logarithm_near_one(mpf_class(2, value.get_prec()));
}

}  // namespace

void PlainSums::add(u128 prime) {
  prime_ = static_cast<unsigned long>(prime >> 64);
  prime_ <<= 64;
  prime_ += static_cast<unsigned long>(prime);
  numerator_ *= prime_;
  numerator_ += product_;
  product_ *= prime_;
}

PlainSums& PlainSums::operator+=(const PlainSums& more) {
  numerator_ = numerator_ * more.product_ + more.numerator_ * product_;
  product_ *= more.product_;
  return *this;
}

std::string PlainSums::in_digits_of(const DecimalSum& found, Summand summand) const {
  const mpf_class sum =
      summand == Summand::kReciprocal ? mpf_class(numerator_ / product_) : logarithm(product_);
  if (abs(mpf_class(found.digits, kPrecision) - sum) <= found.error_bound) return found.digits;
  mp_exp_t exponent = 0;
  const std::string digits = sum.get_str(exponent, 10, 22);
  return fmt::format("0.{}e{}", digits, exponent);
}

}  // namespace warpsieve::verify
