// The sums of 1/p and log p, against MPFR.
#include <fmt/format.h>
#include <mpfr.h>

#include <random>

#include "matches/matches.hpp"
#include "questions/tally/terms.hpp"
#include "support/answers.hpp"
#include "support/catch.hpp"
#include "support/engines.hpp"

namespace warpsieve::test {
namespace {

class Real {
 public:
  explicit Real(const std::string& digits = "0") {
    mpfr_init2(value_, 400);
    mpfr_set_str(value_, digits.c_str(), 10, MPFR_RNDN);
  }
  Real(const Real&) = delete;
  Real& operator=(const Real&) = delete;
  ~Real() { mpfr_clear(value_); }

  void add_term(Summand summand, u128 number) {
    Real term(fmt::to_string(number));
    summand == Summand::kReciprocal ? mpfr_ui_div(term.value_, 1, term.value_, MPFR_RNDN)
                                    : mpfr_log(term.value_, term.value_, MPFR_RNDN);
    mpfr_add(value_, value_, term.value_, MPFR_RNDN);
  }

  double relative_error_of(const WideSum& sum, Summand summand) const {
    Real found(sum.decimal());
    mpfr_div_2ui(found.value_, found.value_, sums::fraction_bits(summand), MPFR_RNDN);
    mpfr_div(found.value_, found.value_, value_, MPFR_RNDN);
    mpfr_sub_ui(found.value_, found.value_, 1, MPFR_RNDN);
    return std::abs(mpfr_get_d(found.value_, MPFR_RNDN));
  }

  std::string text(std::size_t decimals, mpfr_rnd_t rounding) const {
    std::array<char, 128> digits{};
    mpfr_snprintf(digits.data(), digits.size(), "%.*R*f", static_cast<int>(decimals), rounding,
                  value_);
    return digits.data();
  }

 private:
  mpfr_t value_;
};

constexpr std::array kSummands{Summand::kReciprocal, Summand::kLogarithm};

TEST_CASE("a number's term is well within the error bound, at every size") {
  std::mt19937_64 random(4);
  const sums::LogarithmTable table;
  for (const Summand summand : kSummands) {
    double worst = 0;
    for (u32 round = 0; round < 20'000; ++round) {
      const u32 bits = 2 + round % 127;
      const u128 top = u128{1} << (bits - 1);
      const u128 any = u128{random()} << 64 | random();
      const std::array low_bits{any, u128{0}, kMaxU128,
                                any | kMaxU128 >> (137 - std::max(bits, 10U))};
      const u128 number = top | (low_bits[round / 127 % 4] & (top - 1));
      const auto term = [&](auto own) {
        return sums::with_summand(summand,
                                  [&]<Summand Of>() { return sums::term_for<Of>(own, table); });
      };
      if (bits <= 64) REQUIRE(term(static_cast<u64>(number)).decimal() == term(number).decimal());
      Real exact;
      exact.add_term(summand, number);
      worst = std::max(worst, exact.relative_error_of(term(number), summand));
    }
    CHECK(worst < (summand == Summand::kReciprocal ? 0x1p-82 : 0x1p-76));
  }
}

TEST_CASE("a sum is within its bound, and its digits are right") {
  std::mt19937_64 random(5);
  const Engine engine = cpu_engine();
  const u128 top = u128{1} << 64;
  std::vector<WideRange> ranges{
      {0, 100}, {0, 20'000}, {top - 3000, top + 3000}, {kMaxU128 - 3000, kMaxU128}};
  // Cells are widest, and so least exact, at the start of each power of two of words.
  for (u32 bits = 17; bits < 57; ++bits) {
    const u64 edge = u64{kWordWidth} << bits;
    ranges.insert(ranges.end(), {{edge, edge + 400}, {edge - 900, edge + random() % 3000}});
  }

  for (const WideRange range : ranges) {
    for (const Summand summand : kSummands) {
      CAPTURE(fmt::to_string(range.start), name_of(summand));
      Real exact;
      for (const u128 prime : collect_matches(engine, {}, range)) exact.add_term(summand, prime);
      const WideSum sum = sum_of(engine, {}, range, summand);
      CHECK(exact.relative_error_of(sum, summand) < std::ldexp(1.0, -int{sums::kExactBits}));

      const auto [digits, bound] = to_decimal(sum, summand);
      const std::size_t decimals = digits.size() - digits.find('.') - 1;
      const auto significant = std::ranges::count_if(digits.substr(digits.find_first_not_of("0.")),
                                                     [](char letter) { return letter != '.'; });
      CHECK((significant >= 18 && significant <= 20));
      CHECK((digits == exact.text(decimals, MPFR_RNDZ) ||
             (significant == 18 && digits == exact.text(decimals, MPFR_RNDN))));
      CHECK(bound == std::stod(fmt::format("1e-{}", decimals)));
    }
  }
}

}  // namespace
}  // namespace warpsieve::test
