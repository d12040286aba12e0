// The C++ interface's calls for numbers of any size.
#include <fmt/format.h>

#include "api/cpp/options.hpp"
#include "api/solver.hpp"

namespace warpsieve {
namespace {

Big number_in(DecimalText text) {
  const std::string_view digits = text.digits;
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos)
    throw RequestError(fmt::format("'{:.40}' is not a number in decimal digits alone", digits));
  // Each digit adds more than three bits, so a longer text need not be converted.
  if (digits.size() - std::min(digits.find_first_not_of('0'), digits.size()) < kMostBits / 3) {
    Big number(std::string(digits), 10);
    if (bits_in(number) <= kMostBits) return number;
  }
  throw RequestError(fmt::format("a number is above the limit of 2^{}-1", kMostBits));
}

Request request_between(DecimalText start, DecimalText stop, const CallOptions& options) {
  Request request = request_for(0, 0, options);
  request.set_range(number_in(start), number_in(stop));
  return request;
}

std::string nth_from(Solver& solver, u64 n, DecimalText origin, bool is_before,
                     const CallOptions& options) {
  const Request request = request_for(0, 0, options);
  const Big first_member = solver.nth(request, n, number_in(origin), is_before).front();
  if (!request.pattern) return first_member.get_str();
  return fmt::to_string(request.selection().start_of(to_wide(first_member).value()));
}

}  // namespace

bool Sieve::is_prime(DecimalText number) {
  const Big value = number_in(number);
  u8 answer = 0;
  solver_->test_big({}, {&value, 1}, {&answer, 1});
  return answer != 0;
}

std::vector<std::string> Sieve::prime_factors(DecimalText number, const CallOptions& options) {
  const Big value = number_in(number);
  const Request request = request_for(0, 0, options);
  request.checked({.question = "prime_factors", .selection = false, .checkpoint = false});
  std::vector<std::string> all;
  solver_->factor_big(request, {&value, 1}, [&](const Big& /*number*/, std::span<const Big> own) {
    for (const Big& prime : own) all.push_back(prime.get_str());
  });
  return all;
}

std::string Sieve::nth(u64 n, DecimalText after, const CallOptions& options) {
  return nth_from(*solver_, n, after, false, options);
}

std::string Sieve::nth_before(u64 n, DecimalText before, const CallOptions& options) {
  return nth_from(*solver_, n, before, true, options);
}

u64 Sieve::count(DecimalText start, DecimalText stop, const CallOptions& options) {
  const u128 count = solver_->count(request_between(start, stop, options));
  return fitted<u64>(count);
}

void Sieve::for_each(DecimalText start, DecimalText stop, const Visitor<const std::string&>& visit,
                     const CallOptions& options) {
  solver_->list_big(request_between(start, stop, options),
                    [&](const Big& member) { visit(member.get_str()); });
}

}  // namespace warpsieve
