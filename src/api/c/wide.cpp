// The functions of the C interface that take numbers up to 2^128 - 1.
#include "api/c/calls.hpp"

using namespace warpsieve;

namespace {

u128 joined(warpsieve_uint128 number) { return u128{number.high} << 64 | number.low; }

warpsieve_uint128 split(u128 number) {
  return {static_cast<u64>(number >> 64), static_cast<u64>(number)};
}

}  // namespace

int warpsieve_count128(warpsieve_sieve* sieve, warpsieve_uint128 start, warpsieve_uint128 stop,
                       warpsieve_uint128* count) {
  return store(sieve, count,
               [&](Sieve& own) { return split(own.count128(joined(start), joined(stop))); });
}

int warpsieve_sum128(warpsieve_sieve* sieve, warpsieve_uint128 start, warpsieve_uint128 stop,
                     warpsieve_uint128* high, warpsieve_uint128* low) {
  return store(sieve, low, [&](Sieve& own) {
    required(high);
    const Sum256 sum = own.sum128(joined(start), joined(stop));
    *high = split(sum.high);
    return split(sum.low);
  });
}

int warpsieve_nth128(warpsieve_sieve* sieve, u64 n, warpsieve_uint128 after,
                     warpsieve_uint128* prime) {
  return store(sieve, prime, [&](Sieve& own) { return split(own.nth128(n, joined(after))); });
}

int warpsieve_nth_before128(warpsieve_sieve* sieve, u64 n, warpsieve_uint128 before,
                            warpsieve_uint128* prime) {
  return store(sieve, prime,
               [&](Sieve& own) { return split(own.nth_before128(n, joined(before))); });
}

int warpsieve_is_prime128(warpsieve_sieve* sieve, warpsieve_uint128 number, int* is_prime) {
  return store(sieve, is_prime,
               [&](Sieve& own) { return own.is_prime128(joined(number)) ? 1 : 0; });
}

int warpsieve_for_each128(warpsieve_sieve* sieve, warpsieve_uint128 start, warpsieve_uint128 stop,
                          warpsieve_visitor128 visit, void* context) {
  return with(sieve, [&](Sieve& own) {
    required(visit);
    std::vector<warpsieve_uint128> batch;
    own.for_each128(joined(start), joined(stop), [&](std::span<const u128> numbers) {
      batch.resize(numbers.size());
      std::ranges::transform(numbers, batch.begin(), split);
      cancel_unless_zero(visit(batch.data(), batch.size(), context));
    });
  });
}

int warpsieve_gaps128(warpsieve_sieve* sieve, warpsieve_uint128 start, warpsieve_uint128 stop,
                      warpsieve_gap128** gaps, size_t* count) {
  return store(sieve, count, [&](Sieve& own) {
    required(gaps);
    GrowingArray<warpsieve_gap128> array(0);
    for (const Gap128& gap : own.gaps128(joined(start), joined(stop)))
      array.append(
          std::array{warpsieve_gap128{split(gap.size), gap.count, split(gap.first_prime)}});
    return array.release_to(gaps);
  });
}

int warpsieve_for_each_gap128(warpsieve_sieve* sieve, warpsieve_uint128 start,
                              warpsieve_uint128 stop, u64 least, warpsieve_pair_visitor128 visit,
                              void* context) {
  return with(sieve, [&](Sieve& own) {
    required(visit);
    own.for_each_gap128(joined(start), joined(stop), least, [&](u128 size, u128 prime) {
      cancel_unless_zero(visit(split(size), split(prime), context));
    });
  });
}
