#include "formulas/gourdon/plan.hpp"

#include <stdexcept>

#include "formulas/gourdon/math/ordinary_leaves.hpp"
#include "math/prime_bits.hpp"
#include "math/seed_primes.hpp"

namespace warpsieve::gourdon {
namespace {

constexpr u32 kBatch = 32;

// A batch of primes spans less than this, up to 1e27^(1/4).
constexpr u32 kBeyondAnyBatch = 1000;

Range indices_up_to(u64 last_place) { return {0, round_up(last_place, kWordWidth) - 1}; }

}  // namespace

bool are_valid(const Parameters& parameters) {
  const auto [x, y, z] = parameters;
  if (x > kMostX || y < 19 || y < integer_root(x, 3)) return false;
  if (z < y || z > kFirstLeafPrime * y || z > kMostZ || u128{z} * z > x) return false;
  // The m of one prime and one segment must span less than 2^32. At the place v, a segment of under
  // 2^20 numbers takes less than 2^20 / v of the m up to z.
  if (z <= kMaxU32) return true;
  const u64 largest_prime =
      std::max(integer_root(x / z, 3) + 1, integer_root(z, 2));  // with m near z
  return z >> 12 < x / z / largest_prime;
}

Plan::Plan(const Parameters& chosen)
    : parameters(chosen),
      root(integer_root(chosen.x, 2)),
      cube_root(integer_root(chosen.x, 3)),
      fourth_root_(square_root(root)) {
  if (!are_valid(chosen)) throw std::logic_error("the formula does not hold for this y and z");
  const auto [x, y, z] = chosen;
  least_easy_prime_ = std::max<u64>(integer_root(x / y, 3), kFirstLeafPrime - 1);
  easy_indices = indices_up_to(root);
  // The ordinary leaves go by their n, which is at most z.
  hard_indices = indices_up_to(std::max(z, static_cast<u64>(x / (z + 1))));
  p2_indices = {round_down(root - 1, kWordWidth),
                indices_up_to(std::max(root, static_cast<u64>(x / (y + 1)))).stop};

  sieving_primes = sieve_small_primes(static_cast<u32>(fourth_root_) + kBeyondAnyBatch);
  sieving_primes.erase(sieving_primes.begin(), sieving_primes.begin() + kTinyPrimes);
  sieving_primes.resize(round_up(primes_up_to(fourth_root_), kBatch));

  const u64 top = hard_indices.stop + 1;
  last_stage = round_up(primes_up_to(std::max(integer_root(top, 3), top / z)), kBatch);
}

u32 Plan::primes_up_to(u64 limit) const {
  return static_cast<u32>(std::ranges::upper_bound(sieving_primes, std::min(limit, fourth_root_)) -
                          sieving_primes.begin());
}

u32 Plan::primes_above(u64 low) const {
  const u64 product = Interval::product_at(parameters.x, low + 1);
  return product <= parameters.z ? 0 : primes_up_to(square_root(product));
}

u32 Plan::primes_within(u64 low, u64 high) const {
  // A prime m needs p² ≤ v, and a composite one p² < z.
  const u32 own = primes_up_to(square_root(std::max(high, parameters.z)));
  return std::min(primes_above(low), std::max(own, last_stage));
}

Range Plan::easy_primes_within(const Interval& interval) const {
  // A place is at least √(x/p) and at most x/p². Above y, it is also below p².
  u64 after = std::max(least_easy_prime_, interval.product_after / (interval.high + 1));
  if (interval.low >= parameters.y) after = std::max<u64>(after, square_root(interval.low));
  const u64 last = std::min<u64>(cube_root, square_root(interval.product_last));
  return {std::min(after, last), last};
}

std::optional<Range> Plan::p2_primes_within(const Interval& interval) const {
  const Range primes{std::max(interval.product_after, parameters.y) + 1,
                     std::min(interval.product_last, root)};
  return primes.start <= primes.stop ? std::optional(primes) : std::nullopt;
}

u64 Plan::p2_reach(u64 low, u64 width) const {
  const u64 last = std::min(Interval::product_at(parameters.x, low + 1), root);
  if (last <= parameters.y + width) return p2_indices.stop + 1;
  return round_down(static_cast<u64>(parameters.x / (last - width)) - 1, kWordWidth);
}

std::vector<HardPrime> Plan::hard_primes(const ListFloors& floors) const {
  std::vector<HardPrime> primes;
  primes.reserve(sieving_primes.size());
  for (const u32 p : sieving_primes) {
    const u128 n = divide(parameters.x, p);
    primes.push_back({reciprocal_of(p), p, floors.list_for(kTinyPrimes + primes.size()),
                      static_cast<u64>(n),
                      static_cast<u64>(std::min<u128>(divide(n, u64{p} * p), parameters.y))});
  }
  return primes;
}

std::vector<TablePrime> Plan::table_primes(u64 limit) const {
  std::vector<TablePrime> primes;
  for (const u32 p : std::span(sieving_primes).first(primes_up_to(square_root(limit))))
    primes.push_back({reciprocal_of(p), p, factor_weight(p)});
  return primes;
}

std::vector<RankWord> make_coprime_ranks() {
  std::vector<RankWord> words(CoprimeTable::kWords, {kMaxU32, 0});
  for (const u32 prime : {3, 5, 7, 11, 13}) {
    for (u32 j = prime / 2; j < 32 * words.size(); j += prime)
      words[j / 32].bits &= ~(1U << j % 32);
  }
  for (std::size_t i = 1; i < words.size(); ++i)
    words[i].before = words[i - 1].before + count_ones(words[i - 1].bits);
  return words;
}

}  // namespace warpsieve::gourdon
