// The calls of the C++ interface that take numbers up to 2^128 - 1.
#include "api/sieve_state.hpp"
#include "math/primality/is_prime.hpp"

namespace warpsieve {
namespace {

u128 find_nth(detail::SieveState& state, u64 n, u128 origin, bool before) {
  detail::require_within("n", n, {1, kMaxU64});
  const NthQuery nth{.n = n, .origin = origin, .before = before, .bits = 128};
  return state.query.wide_start_of(state.solver.nth(nth, state.query, state.controls).front());
}

}  // namespace

static_assert(kFirstProbablePrime == kFirstUnproved);

u128 Sieve::count128(u128 start, u128 stop) {
  return start > stop ? 0 : state_->solver.count({start, stop}, state_->query, state_->controls);
}

Sum256 Sieve::sum128(u128 start, u128 stop) {
  if (start > stop) return {};
  const WideSum sum = state_->solver.sum_wide({start, stop}, state_->query, state_->controls);
  return {sum.high, sum.low};
}

u128 Sieve::nth128(u64 n, u128 after) { return find_nth(*state_, n, after, false); }

u128 Sieve::nth_before128(u64 n, u128 before) { return find_nth(*state_, n, before, true); }

bool Sieve::is_prime128(u128 number) {
  if (!state_->solver.has_table()) return is_prime_by_trial_and_test(number);
  u8 answer = 0;
  state_->solver.test_wide({&number, 1}, {&answer, 1});
  return answer != 0;
}

void Sieve::for_each128(u128 start, u128 stop, const WideNumberSink& visit) {
  if (start <= stop)
    state_->solver.list_wide({start, stop}, state_->query, visit, state_->controls);
}

std::vector<Gap128> Sieve::gaps128(u128 start, u128 stop) {
  detail::require_no_pattern(state_->query, "gaps()");
  std::vector<Gap128> gaps;
  if (start > stop) return gaps;
  for (const WideGapClass& row :
       state_->solver.gap_histogram({start, stop}, state_->query.residue_class, state_->controls))
    gaps.push_back({row.gap, row.count, row.first_prime});
  return gaps;
}

void Sieve::for_each_gap128(u128 start, u128 stop, u64 least, const WidePairSink& visit) {
  detail::require_no_pattern(state_->query, "for_each_gap()");
  if (start <= stop)
    state_->solver.list_gaps({start, stop}, state_->query.residue_class, {least}, visit,
                             state_->controls);
}

}  // namespace warpsieve
