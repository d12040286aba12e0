#include "sieve/functions/marks.hpp"

#include <cmath>
#include <numeric>

#include "math/estimates.hpp"
#include "math/seed_primes.hpp"

namespace warpsieve::functions {

Marks::Marks(const SieveJob& job, Range needed_powers, u32 cell_bytes, double visited_limit)
    : root(std::max(square_root(job.numbers.stop), kLeastRoot)) {
  const auto limit = static_cast<u32>(std::clamp(visited_limit, 32.0, 0x1p25 - 1));
  reach = {needed_powers, limit, 64 * limit};

  const u32 last = std::min(root, std::max(limit, square_root(reach.visited_powers)));
  const std::vector<u32> own = last > kSeedLimit ? sieve_small_primes(last) : std::vector<u32>();
  std::vector<Power> small;
  for (const u32 prime : own.empty() ? seed_primes({0, last}) : own) {
    if (job.stride % prime == 0) continue;
    const u64 most = std::min<u64>(reach.visited_powers, job.numbers.stop);
    for (u64 value = prime, power = 1; value <= most; value *= prime, ++power) {
      if (!needed_powers.contains(power) || (power == 1 && prime > limit)) continue;
      const Power mark{{static_cast<u32>(value), job.stride}, prime, static_cast<u32>(power)};
      if (value < 32) {
        small.push_back(mark);
      } else {
        power == 1 ? primes.push_back(mark.modulus) : powers.push_back(mark);
      }
    }
  }

  // A pattern that is not much shorter than the job would cost more than it saves.
  const double most_cells =
      std::min(static_cast<double>(job.tuning.pattern_bytes) / cell_bytes, job.numbers.width() / 8);
  const auto by_value = [](const Power& mark) { return mark.modulus.value; };
  std::ranges::sort(small, {}, by_value);
  u32 cells = 1;
  auto next_prime = primes.begin();
  for (const Power& mark : small) {
    if (const u64 longer = std::lcm<u64>(cells, mark.modulus.value); longer <= most_cells) {
      cells = static_cast<u32>(longer);
      in_pattern.push_back(mark);
    } else if (mark.power == 1) {
      next_prime = primes.insert(next_prime, mark.modulus) + 1;
    } else {
      powers.push_back(mark);
    }
  }
  // Copying a short period would take many steps.
  while (cells < 256) cells *= 7;
  period = {cells, job.stride};
  std::ranges::sort(powers, {}, by_value);
}

u32 Marks::primes_up_to(u64 limit) const {
  return std::ranges::upper_bound(primes, limit, {}, &Modulus::value) - primes.begin();
}

// The squares of the primes add less than the second term.
double Marks::hits_per_cell() const {
  return (reach.powers.start == 1 ? sum_of_reciprocals(reach.visited_primes, root) : 0) +
         1 / std::sqrt(reach.visited_powers);
}

}  // namespace warpsieve::functions
