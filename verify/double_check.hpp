// Second routes to an answer, for --double-check. Each throws WrongResult if the two differ.
#pragma once

#include "questions/nth/nth.hpp"
#include "questions/tally/count.hpp"

namespace warpsieve::verify {

/// It also works out π at a lower x with another y, and adds the primes between.
PiRoute double_checked_pi();

/// Checks the sieve's count by the formula, or by a second engine if that is much quicker.
void recount(const Scheduler& scheduler, WideRange range, u128 count);

/// Tests the prime, and counts up to it by a route that `method` did not take.
void recount(const Scheduler& scheduler, const NthQuery& query, u128 prime, Method method);

/// Runs `ask` on an engine that shares no sieving code with the scheduler's. It gives a number, or
/// the checksum of a longer answer.
void ask_second_engine(const Scheduler& scheduler, WideRange range, u128 first_answer,
                       const std::function<u128(const Scheduler&)>& ask);

}  // namespace warpsieve::verify
