#include "cli/numbers/expression.hpp"

#include <vector>

#include "support/catch.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::test {
namespace {

using numbers::parse_byte_size;
using numbers::parse_number;

std::string nested(std::size_t depth) {
  return std::string(depth, '(') + "7" + std::string(depth, ')');
}

TEST_CASE("numbers are read as people write them") {
  for (const auto& [text, value] :
       std::vector<std::pair<std::string, u64>>{{"0", 0},
                                                {"1e12", 1'000'000'000'000},
                                                {"1E12", 1'000'000'000'000},
                                                {"1e+12", 1'000'000'000'000},
                                                {"2.5e9", 2'500'000'000},
                                                {"1.234e3", 1234},
                                                {"2.5*10^9", 2'500'000'000},
                                                {"1000e-3", 1},
                                                {"10^15+10^11", 1'000'100'000'000'000},
                                                {"2**32", 4'294'967'296},
                                                {"2^64-1", kMaxU64},
                                                {"18446744073709551615", kMaxU64},
                                                {"1.8446744073709551615e19", kMaxU64},
                                                {"3*(2^40+1)", 3'298'534'883'331},
                                                {"4×10^18", 4'000'000'000'000'000'000},
                                                {"2^64−1", kMaxU64},
                                                {"0xFFFF", 65535},
                                                {"0x1e+1", 31},
                                                {"010", 10},
                                                {"09", 9},
                                                {"1_000_000", 1'000'000},
                                                {"1'000'000", 1'000'000},
                                                {"1,000,000", 1'000'000},
                                                {"1.000.000", 1'000'000},
                                                {"1 000 000", 1'000'000},
                                                {"1\u202f000", 1000},
                                                {"1,000", 1000},
                                                {"1000.000", 1000},
                                                {"2^3^2", 512},
                                                {"10-2-3", 5},
                                                {"-2^2+5", 1},
                                                {" 1 + 2 * 3 ", 7},
                                                {"1e12/4", 250'000'000'000},
                                                {"7/2*2", 7},
                                                {"1<<20", 1'048'576},
                                                {"(1 << 64) - 1", kMaxU64},
                                                {"1<<4+1", 32},
                                                {"1<<2<<3", 32},
                                                {"1000%7", 6},
                                                {"2*7%4+1", 3},
                                                {"10+-7%4", 7},
                                                {"2^100%1000", 376},
                                                {"2^65535-2^65535+1", 1},
                                                {"1^(10^100)", 1},
                                                {"(-1)^(10^100+1)+1", 0},
                                                {nested(64), 7},
                                                {std::string(4095, '0') + "5", 5}}) {
    CAPTURE(text);
    CHECK(parse_number(text) == value);
  }
}

TEST_CASE("what is not one exact number is refused with the cause") {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"2^64", "above the limit"},
           {"-5", "negative"},
           {"0-1e9", "negative"},
           {"1.5", "not a whole number"},
           {"1e-3", "not a whole number"},
           {"7/2", "not a whole number"},
           {"1e10/3", "the division leaves a remainder"},
           {"5%0", "divides by zero"},
           {"5.5%2", "takes whole numbers"},
           {"1<<0.5", "takes whole numbers"},
           {"4<<-1", "negative number of bits"},
           {"1<<64", "above the limit"},
           {"1<<131072", "131072 bits"},
           {"1<<1e30", "131072 bits"},
           {"1<2", "'<2' is unexpected"},
           {"1.000", "ambiguous"},
           {"1,5e9", "ambiguous"},
           {"1,500e9", "ambiguous"},
           {"1,5", "ambiguous"},
           {"1,00,000", "threes"},
           {"1 2", "threes"},
           {"1.000,000", "threes"},
           {"1.2.3", "threes"},
           {"12abc", "'abc' is unexpected"},
           {"1e", "'e' is unexpected"},
           {"0x", "'x' is unexpected"},
           {"1__0", "unexpected"},
           {"", "empty"},
           {" ", "empty"},
           {".", "without digits"},
           {"1+", "ends where"},
           {"(1", "closing parenthesis"},
           {"1)", "unexpected"},
           {"1/0", "divides by zero"},
           {"4^0.5", "power"},
           {"9^9^9", "131072 bits"},
           {"2^131072", "131072 bits"},
           {"1e99999999999999999999", "131072 bits"},
           {"2^80000*2^80000", "131072 bits"},
           {nested(65), "64 levels"},
           {std::string(100, '-') + "1", "64 levels"},
           {std::string(32769, '0'), "32768 characters"}}) {
    const std::string& refused = text;
    CAPTURE(refused);
    CHECK(contains(message_of<RequestError>([&] { parse_number(refused); }), cause));
  }
}

TEST_CASE("in primesieve's dialect, each division truncates towards zero") {
  const auto parse = [](const char* text) {
    return parse_number(text, numbers::Dialect::kPrimesieve);
  };
  CHECK(parse("1e10/3") == 3'333'333'333);
  CHECK(parse("7/2*2") == 6);
  CHECK(parse("100+-7/2") == 97);
  CHECK(parse("(1<<20)/1000%7") == 5);
  CHECK(contains(message_of<RequestError>([&] { parse("1/0"); }), "divides by zero"));
  CHECK(contains(message_of<RequestError>([&] { parse("1.5"); }), "not a whole number"));
}

TEST_CASE("in primesieve's dialect, a shift that would wrap there is refused") {
  CHECK(parse_number("1<<63", numbers::Dialect::kPrimesieve) == 9'223'372'036'854'775'808U);
  CHECK_THROWS_AS(parse_number("(1<<64)-1", numbers::Dialect::kPrimesieve), RequestError);
}

TEST_CASE("sizes take binary and decimal units") {
  CHECK(parse_byte_size("2GiB") == 2 * kGiB);
  CHECK(parse_byte_size("1.5 gib") == 3 * kGiB / 2);
  CHECK(parse_byte_size("512M") == 512 * kMiB);
  CHECK(parse_byte_size("800MB") == 800'000'000);
  CHECK(parse_byte_size("2^30") == kGiB);
  CHECK(parse_byte_size("100B") == 100);
  for (const char* text : {"GiB", "2GiBs", "-1G", "2iB", "2i", "1e30"}) {
    CHECK_THROWS_AS(parse_byte_size(text), RequestError);
  }
}

}  // namespace
}  // namespace warpsieve::test
