#include "formulas/gourdon/plan.hpp"

#include <cmath>
#include <stdexcept>

#include "formulas/gourdon/math/ordinary_leaves.hpp"
#include "math/prime_bits.hpp"
#include "math/seed_primes.hpp"

namespace warpsieve::gourdon {
namespace {

constexpr u32 kBatch = 32;

// A batch of primes spans less than this, up to 1e30^(1/4).
constexpr u32 kBeyondAnyBatch = 2000;

Range indices_up_to(u64 last_place) { return {0, round_up(last_place, kWordWidth) - 1}; }

// The ordinary leaves go by their n, which lies in the slab.
Range hard_indices_of(const Parameters& parameters, Slab slab) {
  const u64 least_product = std::max(parameters.z + 1, kFirstLeafPrime * slab.after);
  return indices_up_to(std::max(slab.last, static_cast<u64>(parameters.x / least_product)));
}

}  // namespace

Stages::Stages(const Parameters& parameters, Slab slab) {
  if (slab.after == 0) {
    const u64 top = hard_indices_of(parameters, slab).stop + 1;
    last_prime = std::max(integer_root(top, 3), top / slab.last);
    last_cofactor = std::min(slab.last, top / integer_root(top, 3));
    return;
  }
  // No leaf needs a prime p beyond the place reach/p.
  const u128 reach = parameters.x / (slab.after + 1);
  last_cofactor = std::min(parameters.hard_slab_width, integer_root(reach, 2));
  last_prime = std::max(integer_root(reach, 4), integer_root(reach / last_cofactor, 2));
}

u64 count_run_slabs(const Parameters& parameters) {
  // A q or r that is looked up is at most √(x/p), and at most about p².
  const auto most = static_cast<u64>(1.01 * std::pow(static_cast<double>(parameters.x), 0.4)) + 9;
  return Slabs{std::min(most, parameters.y), parameters.easy_slab_width}.size();
}

u64 least_y(u128 x) {
  return std::max<u64>({19, integer_root(x, 3), static_cast<u64>(x >> 60) + 1});
}

bool are_valid(const Parameters& parameters) {
  const auto [x, y, z, hard_width, easy_width] = parameters;
  if (x > kMostX || y < least_y(x)) return false;
  if (z < y || z > kFirstLeafPrime * y || z > kMostZ || u128{z} * z > x) return false;
  for (const u64 width : {hard_width, easy_width}) {
    if (width < 19 || width > kWidestSlab || width % 2 != 0) return false;
  }
  if (easy_width < integer_root(x, 3)) return false;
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
      last_prime_(square_root(root)) {
  if (!are_valid(chosen)) throw std::logic_error("the formula does not hold for this y and z");
  least_easy_prime_ = std::max<u64>(integer_root(chosen.x / chosen.y, 3), kFirstLeafPrime - 1);
  p2_indices = {round_down(root - 1, kWordWidth),
                indices_up_to(std::max(root, static_cast<u64>(chosen.x / (chosen.y + 1)))).stop};
  sieving_primes = sieve_small_primes(static_cast<u32>(last_prime_) + kBeyondAnyBatch);
  sieving_primes.erase(sieving_primes.begin(), sieving_primes.begin() + kTinyPrimes);
  set_slab({0, chosen.z});
}

Plan Plan::for_slab(Slab own) const {
  Plan plan = *this;
  plan.set_slab(own);
  return plan;
}

void Plan::set_slab(Slab own) {
  slab = own;
  u64 last_easy_place = root;
  if (slab.after != 0) {
    // A composite m needs p² < m, and a prime one p³ ≤ x/m. Above y, an easy place is below p².
    const u64 cube_root_of_rest = integer_root(parameters.x / (slab.after + 1), 3) + 1;
    last_prime_ = std::min(last_prime_, std::max<u64>(square_root(slab.last), cube_root_of_rest));
    last_easy_place = std::max(
        parameters.y,
        static_cast<u64>(std::min<u128>(root, u128{cube_root_of_rest} * cube_root_of_rest)));
  }
  easy_indices = indices_up_to(last_easy_place);
  hard_indices = hard_indices_of(parameters, slab);
  sieving_primes.resize(round_up(primes_up_to(last_prime_), kBatch));
  const Stages stages(parameters, slab);
  last_stage = round_up(primes_up_to(stages.last_prime), kBatch);
  last_cofactor = stages.last_cofactor;
}

Range Plan::indices_of(Term term) const {
  if (term == Term::kTiles)
    return {1, count_run_slabs(parameters) * parameters.easy_slabs().size() - 1};
  return term == Term::kEasy ? easy_indices : term == Term::kHard ? hard_indices : p2_indices;
}

std::pair<Slab, Slab> Plan::tile_at(u64 index) const {
  const Slabs slabs = parameters.easy_slabs();
  return {slabs[index / slabs.size()], slabs[index % slabs.size()]};
}

u32 Plan::primes_up_to(u64 limit) const {
  return static_cast<u32>(std::ranges::upper_bound(sieving_primes, std::min(limit, last_prime_)) -
                          sieving_primes.begin());
}

u32 Plan::primes_above(u64 low) const {
  const u128 product = Interval::product_at(parameters.x, low + 1);
  if (product <= parameters.z) return 0;
  return primes_up_to(
      static_cast<u64>(std::min<u128>(wide_square_root(product), product / (slab.after + 1))));
}

u32 Plan::primes_without_leaves(u64 high) const {
  return primes_up_to(static_cast<u64>(
      std::min<u128>(Interval::product_at(parameters.x, high + 1) / slab.last, last_prime_)));
}

u32 Plan::primes_within(u64 low, u64 high) const {
  // A prime m needs p² ≤ v, and a composite one p² < m.
  const u32 own = primes_up_to(square_root(std::max(high, slab.last)));
  return std::min(primes_above(low), std::max(own, last_stage));
}

Range Plan::easy_primes_within(const Interval& interval) const {
  // A place is at least √(x/p) and at most x/p². Above y, it is also below p².
  u128 after = std::max<u128>(
      least_easy_prime_, divide(interval.product_after, std::min(interval.high + 1, slab.last)));
  if (interval.low >= parameters.y) after = std::max<u128>(after, square_root(interval.low));
  const auto last =
      static_cast<u64>(std::min<u128>({cube_root, wide_square_root(interval.product_last),
                                       divide(interval.product_last, slab.after + 1)}));
  return {static_cast<u64>(std::min<u128>(after, last)), last};
}

// The places of P2 start near √x, so their products do too.
std::optional<Range> Plan::p2_primes_within(const Interval& interval) const {
  const Range primes{std::max(static_cast<u64>(interval.product_after), parameters.y) + 1,
                     static_cast<u64>(std::min<u128>(interval.product_last, root))};
  return primes.start <= primes.stop ? std::optional(primes) : std::nullopt;
}

u64 Plan::p2_reach(u64 low, u64 width) const {
  const auto last =
      static_cast<u64>(std::min<u128>(Interval::product_at(parameters.x, low + 1), root));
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
