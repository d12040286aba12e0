// By Buchstab, the numbers near m with no factor up to p have a density of u·ω(u) / ln m, where
// u = ln m / ln p. The primes account for 1 of u·ω(u); the rest is called the excess here.
#include "formulas/gourdon/list_sizes.hpp"

#include <cmath>
#include <numbers>

#include "math/seed_primes.hpp"

namespace warpsieve::gourdon {
namespace {

// ω(u) is within 1% of this limit, e^-γ, from u = 3 on.
constexpr double kOmega = 0.5615;

double excess(double u) { return u <= 2 ? 0 : u <= 3 ? std::log(u - 1) : kOmega * u - 1; }

double u_with(double wanted_excess) {
  return wanted_excess <= std::numbers::ln2 ? 1 + std::exp(wanted_excess)
                                            : (wanted_excess + 1) / kOmega;
}

double excess_of_list(u32 list, u32 lists, double log_z) {
  const double first = excess(log_z / std::log(kFirstLeafPrime));
  const double last = std::min(first, 1.2 / lists);
  return list == 0 || first == 0 ? first : first * std::pow(last / first, list / (lists - 1.0));
}

}  // namespace

double composite_density(double log_m, double log_p) { return excess(log_m / log_p) / log_m; }

ListFloors choose_floors(const Plan& plan, u32 lists) {
  const double log_z = std::log(plan.parameters.z);
  ListFloors floors{1, {kTinyPrimes}};
  for (u32 list = 1; list < lists; ++list) {
    const double prime = std::exp(log_z / u_with(excess_of_list(list, lists, log_z)));
    const auto index =
        static_cast<u32>(kTinyPrimes + (std::ranges::lower_bound(plan.sieving_primes, prime) -
                                        plan.sieving_primes.begin()));
    if (index > floors.indices[floors.size - 1]) floors.indices[floors.size++] = index;
  }
  return floors;
}

u64 list_bytes(const Parameters& parameters, u32 composite_lists) {
  constexpr u64 kSlackBytes = 16 * kKiB;
  const double log_z = std::log(parameters.z);
  const u64 limit = composite_lists == 0 ? parameters.y : parameters.z;
  u64 bytes = prime_count_bound(parameters.y) * sizeof(u32);
  // A rank table comes with a count for each block that makes it.
  bytes +=
      (1 + composite_lists) * (rank_words_for(limit) * 129 / 128 * sizeof(RankWord) + kSlackBytes);
  for (u32 list = 0; list < composite_lists; ++list) {
    const double members = excess_of_list(list, composite_lists, log_z) * limit / (log_z - 1);
    bytes += static_cast<u64>(members) * (sizeof(u32) + sizeof(Tag));
  }
  return bytes;
}

}  // namespace warpsieve::gourdon
