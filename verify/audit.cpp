#include "verify/audit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "matches/match_phase.hpp"
#include "matches/sieve_phase.hpp"
#include "matches/tuplets.hpp"
#include "matches/windows.hpp"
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

// Leaves the entries that lie in the range, sorted and without repeats.
template <class Number>
AuditOf<Number> sort_out(WideRange range, std::vector<Number>& entries) {
  AuditOf<Number> audit{entries.size()};
  audit.outside = std::erase_if(
      entries, [&](Number entry) { return entry < range.start || entry > range.stop; });
  if (!std::ranges::is_sorted(entries)) std::ranges::sort(entries);
  for (std::size_t i = 1; i < entries.size(); ++i) {
    if (entries[i] == entries[i - 1]) audit.repeated.add(entries[i]);
  }
  entries.erase(std::unique(entries.begin(), entries.end()), entries.end());
  return audit;
}

// The entries are sorted, and without repeats.
WideAudit audit_window(const Scheduler& scheduler, const Selection& window, Range indices,
                       std::span<const u128> entries) {
  const patterns::MatchJob job{"audit " + window.options(), window, indices, {.lists = true}};
  const auto work = [&](const patterns::MatchUnit& unit) {
    const WideRange own = window.numbers_of(unit.work.indices);
    auto next = std::ranges::lower_bound(entries, own.start);
    WideAudit audit;
    unit.list_wide(unit.work.indices, [&](std::span<const u128> primes) {
      for (const u128 prime : primes) {
        for (; next != entries.end() && *next < prime; ++next) audit.not_prime.add(*next);
        next != entries.end() && *next == prime ? void(++next) : audit.missing.add(prime);
      }
      audit.primes += primes.size();
    });
    for (; next != entries.end() && *next <= own.stop; ++next) audit.not_prime.add(*next);
    return audit;
  };
  const auto start = [&](const Engine& engine, Range own) {
    return match_worker(engine, job, own, work);
  };
  return scheduler.run(
      Phase<WideAudit>{match_spec(scheduler, job), start,
                       [](WideAudit& total, const WideAudit& part) { total.add(part); }});
}

}  // namespace

WideRange range_of_list(const ListEntries& entries) {
  constexpr double kPrimesInMoments = 1e8;
  const auto& [narrow, wide] = entries;
  const std::size_t size = narrow.size() + wide.size();
  if (size == 0) throw RequestError("the list has no numbers");
  const u128 least = narrow.empty() ? std::ranges::min(wide) : std::ranges::min(narrow);
  const u128 greatest = wide.empty() ? std::ranges::max(narrow) : std::ranges::max(wide);
  const double primes = expected_primes({least, greatest});
  if (primes > kPrimesInMoments && primes > 10 * static_cast<double>(size)) {
    throw RequestError(fmt::format(
        "the list has {} entries, but from {} to {} there are about {:.1e} primes\n"
        "Give the range to audit, or test the entries alone with 'warpsieve isprime --input'.",
        size, least, greatest, primes));
  }
  return {least, greatest};
}

Audit audit_list(const Scheduler& scheduler, Range range, std::vector<u64> entries) {
  const SieveJob job{
      fmt::format("verify --list {:016x}", files::checksum_of(files::bytes_of(entries))), range};
  Audit audit = sort_out(range, entries);

  const auto work = [&](const SieveUnit& unit) {
    return audit_unit(unit, {std::ranges::lower_bound(entries, unit.own.start),
                             std::ranges::upper_bound(entries, unit.own.stop)});
  };
  const auto add = [](Audit& total, const Audit& part) { total.add(part); };
  scheduler.run(sieve_phase<Audit>(job, work, add), audit);
  return audit;
}

WideAudit audit_wide_list(const Scheduler& scheduler, WideRange range, ListEntries entries) {
  if (!range.narrow()) {
    scheduler.name_job(fmt::format("verify --list {:016x} {:016x}",
                                   files::checksum_of(files::bytes_of(entries.narrow)),
                                   files::checksum_of(files::bytes_of(entries.wide))),
                       range);
  }
  WideAudit audit;
  if (range.start > kMaxU64) audit.add(sort_out(range, entries.narrow));
  const WideAudit of_wide_entries = sort_out(range, entries.wide);

  if (range.start <= kMaxU64) {
    const Range narrow{static_cast<u64>(range.start),
                       static_cast<u64>(std::min<u128>(range.stop, kMaxU64))};
    audit.add(audit_list(scheduler, narrow, std::move(entries.narrow)));
  }
  if (!range.narrow()) {
    patterns::for_each_window(scheduler, {}, {std::max(range.start, u128{1} << 64), range.stop},
                              [&](const Selection& window, Range indices) {
                                audit.add(audit_window(scheduler, window, indices, entries.wide));
                              });
  }
  audit.add(of_wide_entries);
  return audit;
}

}  // namespace warpsieve::verify
