#include "verify/audit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "algorithms/patterns/tuplets.hpp"
#include "algorithms/sieve_phase.hpp"
#include "math/estimates.hpp"
#include "platform/files/checksum.hpp"
#include "warpsieve/stages.hpp"

namespace warpsieve::verify {
namespace {

// The same as match_on_gpu().
void match_on_host(std::span<const u64> primes, std::span<u64> entries, std::span<u32> listed) {
  std::vector<u32> places(entries.size());
  lower_bounds(primes, KeyOrder::kSorted, entries, places);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (places[i] < primes.size() && primes[places[i]] == entries[i]) {
      entries[i] = kMaxU64;
    } else {
      places[i] = kMaxU32;  // past the end, so the scatter drops it
    }
  }
  static_cast<void>(scatter_bits(places, listed, primes.size()));
}

// The entries are the unit's own, sorted and without repeats.
Audit audit_unit(const SieveUnit& unit, std::span<const u64> entries) {
  Audit audit;
  std::vector<u64> own;
  select_tuplets(unit.sieve, unit.stretch, 1, [&](std::span<const u64> primes) {
    own.assign(entries.begin(), std::ranges::upper_bound(entries, primes.back()));
    entries = entries.subspan(own.size());
    std::vector<u32> listed(divide_up(primes.size(), 32U));
    unit.engine.gpu ? match_on_gpu(*unit.engine.gpu, primes, own, listed)
                    : match_on_host(primes, own, listed);
    for (const u64 entry : own) {
      if (entry != kMaxU64) audit.not_prime.add(entry);
    }
    for (std::size_t i = 0; i < primes.size(); ++i) {
      if ((listed[i / 32] >> i % 32 & 1) == 0) audit.missing.add(primes[i]);
    }
    audit.primes += primes.size();
  });
  for (const u64 entry : entries) audit.not_prime.add(entry);
  return audit;
}

}  // namespace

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

Audit audit_list(const Scheduler& scheduler, Range range, std::vector<u64> entries) {
  const SieveJob job{
      fmt::format("verify --list {:016x}", files::checksum_of(files::bytes_of(entries))), range};
  Audit audit{entries.size()};
  audit.outside = std::erase_if(entries, [&](u64 entry) { return !range.contains(entry); });
  if (!std::ranges::is_sorted(entries)) std::ranges::sort(entries);
  for (std::size_t i = 1; i < entries.size(); ++i) {
    if (entries[i] == entries[i - 1]) audit.repeated.add(entries[i]);
  }
  entries.erase(std::unique(entries.begin(), entries.end()), entries.end());

  const auto work = [&](const SieveUnit& unit) {
    return audit_unit(unit, {std::ranges::lower_bound(entries, unit.own.start),
                             std::ranges::upper_bound(entries, unit.own.stop)});
  };
  const auto add = [](Audit& total, const Audit& part) {
    total.primes += part.primes;
    total.not_prime.add(part.not_prime);
    total.missing.add(part.missing);
  };
  scheduler.run(sieve_phase<Audit>(job, work, add), audit);
  return audit;
}

}  // namespace warpsieve::verify
