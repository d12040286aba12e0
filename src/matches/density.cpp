#include "matches/density.hpp"

#include <cmath>
#include <numbers>

#include "math/seed_primes.hpp"

namespace warpsieve::patterns {
namespace {

// Above here, each member is taken to have a root of its own.
constexpr u32 kCountedLimit = 256;

}  // namespace

std::vector<u32> roots_modulo(u32 prime, const Members& members) {
  std::vector<u32> roots;
  for (const Member member : members) {
    const auto stride = static_cast<u32>(member.stride % prime);
    if (stride == 0) continue;
    roots.push_back(static_cast<u32>(prime - member.first % prime) *
                    modular_inverse(stride, prime) % prime);
  }
  std::ranges::sort(roots);
  roots.erase(std::unique(roots.begin(), roots.end()), roots.end());
  return roots;
}

Density::Density(const Members& members) : members_(members.distinct()) {
  for (const u32 prime : seed_primes({0, kCountedLimit})) {
    const auto roots = static_cast<u32>(roots_modulo(prime, members_).size());
    if (roots != 0) small_primes_.push_back({prime, roots});
    surviving_small_primes_ *= 1 - static_cast<double>(roots) / prime;
  }
}

double Density::surviving(double depth) const {
  if (depth >= kCountedLimit) {
    return surviving_small_primes_ *
           std::pow(std::log(kCountedLimit) / std::log(depth), members_.size());
  }
  double share = 1;
  for (const auto [prime, roots] : small_primes_)
    share *= prime <= depth ? 1 - static_cast<double>(roots) / prime : 1;
  return share;
}

double Density::matching_at(u64 index) const {
  const double gain = std::exp(std::numbers::egamma) * std::log(kCountedLimit);
  double share = surviving_small_primes_;
  for (const Member member : members_)
    share *= gain / std::log(static_cast<double>(member.at(index)) + kCountedLimit);
  return std::min(share, 1.0);
}

double Density::matches_in(Range indices) const {
  constexpr u32 kParts = 8;
  const u64 half_part = (indices.stop - indices.start) / kParts / 2;
  double sum = 0;
  for (u32 part = 0; part < kParts; ++part)
    sum += matching_at(indices.start + (2 * part + 1) * half_part);
  return sum / kParts * indices.width();
}

}  // namespace warpsieve::patterns
