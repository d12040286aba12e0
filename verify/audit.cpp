#include "verify/audit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "math/estimates.hpp"
#include "questions/tuplets.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::verify {

Range range_of_list(std::span<const u64> entries) {
  constexpr double kPrimesInMoments = 1e8;
  if (entries.empty()) throw RequestError("the list has no numbers");
  const auto [least, greatest] = std::ranges::minmax(entries);
  const double primes = expected_primes({least, greatest});
  if (primes > kPrimesInMoments && primes > 10 * static_cast<double>(entries.size())) {
    throw RequestError(fmt::format(
        "the list has {} entries, but from {} to {} there are about {:.1e} primes\n"
        "Give the range to audit, or test the entries alone with 'warpsieve isprime --input'.",
        entries.size(), least, greatest, primes));
  }
  return {least, greatest};
}

Audit audit_list(Engine& engine, const Job& job, std::vector<u64> entries) {
  Audit audit{entries.size()};
  audit.outside = std::erase_if(entries, [&](u64 entry) { return !job.range.contains(entry); });
  if (!std::ranges::is_sorted(entries)) std::ranges::sort(entries);
  for (std::size_t i = 1; i < entries.size(); ++i) {
    if (entries[i] == entries[i - 1]) audit.repeated.add(entries[i]);
  }
  entries.erase(std::unique(entries.begin(), entries.end()), entries.end());

  auto unchecked = entries.begin();
  list_tuplets(engine, job, 1, [&](std::span<const u64> primes) {
    const std::span<u64> own(unchecked, std::upper_bound(unchecked, entries.end(), primes.back()));
    unchecked += std::ssize(own);
    std::vector<u32> listed(divide_up(primes.size(), 32U));
    engine.match(primes, own, listed);
    for (const u64 entry : own) {
      if (entry != kMaxU64) audit.not_prime.add(entry);
    }
    for (std::size_t i = 0; i < primes.size(); ++i) {
      if ((listed[i / 32] >> i % 32 & 1) == 0) audit.missing.add(primes[i]);
    }
    audit.primes += primes.size();
  });
  std::for_each(unchecked, entries.end(), [&](u64 entry) { audit.not_prime.add(entry); });
  return audit;
}

}  // namespace warpsieve::verify
