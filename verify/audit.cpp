#include "verify/audit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "matches/phases.hpp"
#include "platform/files/checksum.hpp"
#include "schedule/checkpoints/checkpoint.hpp"
#include "verify/oracles.hpp"
#include "verify/plain_matches.hpp"
#include "warpsieve/stages.hpp"

namespace warpsieve::verify {
namespace {

using Numbers = std::span<const u128>;

// Gives the first `most` rows of `size` entries in the list's order. The last may be short.
void for_each_row(const ListEntries& list, u32 size, u64 most,
                  const std::function<void(Numbers)>& visit) {
  std::vector<u128> row;
  for (std::size_t i = 0, wide = 0; i < list.size() && i / size < most; ++i) {
    const bool is_wide = i < list.is_wide.size() && list.is_wide[i];
    row.push_back(is_wide ? list.wide[wide++] : list.narrow[i - wide]);
    if (row.size() < size && i + 1 < list.size()) continue;
    visit(row);
    row.clear();
  }
}

// The n of a row's first number, and how many of its numbers in turn are members at that n.
std::pair<u128, u32> fit_row(const Selection& selection, Numbers row) {
  const u128 n = last_start_of(selection.patterns.front().front(), row.front()).value_or(0);
  u32 most = 0;
  for (const Pattern& pattern : selection.patterns) {
    u32 own = 0;
    while (own < row.size() && member_at(pattern[own], n) == row[own]) ++own;
    most = std::max(most, own);
  }
  return {n, most};
}

bool has_prime_members(const Selection& selection, u128 n) {
  return std::ranges::any_of(selection.patterns, [&](const Pattern& pattern) {
    return std::ranges::all_of(
        pattern, [&](LinearForm form) { return is_prime_by_gmp(member_at(form, n)); });
  });
}

// A list that is right in one form has no fault in it, so the verdict never rests on this choice.
ListForm form_of(const ListEntries& list, const Selection& selection) {
  constexpr u64 kRowsTried = 1000;
  const u32 size = selection.size();
  if (list.size() == 0 || selection.patterns.front() == Pattern(1)) return ListForm::kStarts;
  u64 rows = 0;
  u64 wrong_rows = 0;
  u64 starts = 0;
  u64 wrong_starts = 0;
  for_each_row(list, size, kRowsTried, [&](Numbers row) {
    ++rows;
    // Most numbers have the shape of a lone member, so that must also be prime.
    if (fit_row(selection, row).second != size || (size == 1 && !is_prime_by_gmp(row.front())))
      ++wrong_rows;
    starts += row.size();
    wrong_starts +=
        std::ranges::count_if(row, [&](u128 n) { return !has_prime_members(selection, n); });
  });
  if (wrong_rows == 0 && wrong_starts == 0) {
    throw RequestError(
        "the list may hold the n of its matches, or their members\nSay which with --entries n or "
        "--entries members.");
  }
  const bool has_members = wrong_rows * starts <= wrong_starts * rows && 2 * wrong_rows < rows;
  return has_members ? ListForm::kMembers : ListForm::kStarts;
}

// Does on the host what match_on_gpu() does.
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

template <class Number>
std::span<const Number> entries_in(const std::vector<Number>& sorted, WideRange range) {
  return {std::ranges::lower_bound(sorted, range.start),
          std::ranges::upper_bound(sorted, range.stop)};
}

// The list is sorted and without repeats, and all its entries are in the selection's class.
Audit audit_unit(const Window& window, const ListEntries& list, const MatchUnit& unit) {
  const WideRange starts = window.starts_at(unit.stretch.range);
  std::span<const u64> entries = entries_in(list.narrow, starts);
  std::vector<u64> indices;
  if (window.origin) {
    const auto add = [&](u128 n) { indices.push_back((n - window.start_at(0)) / window.stride); };
    std::ranges::for_each(entries, add);
    std::ranges::for_each(entries_in(list.wide, starts), add);
    entries = indices;
  }

  Audit audit;
  std::vector<u64> own;
  const auto compare = [&](std::span<const u64> matches) {
    if (matches.empty()) return;
    own.assign(entries.begin(), std::ranges::upper_bound(entries, matches.back()));
    entries = entries.subspan(own.size());
    std::vector<u32> listed(divide_up(matches.size(), 32U));
    unit.engine.gpu ? match_on_gpu(*unit.engine.gpu, matches, own, listed)
                    : match_on_host(matches, own, listed);
    for (const u64 entry : own) {
      if (entry != kMaxU64) audit.not_prime.add(window.start_at(entry));
    }
    for (std::size_t i = 0; i < matches.size(); ++i) {
      if ((listed[i / 32] >> i % 32 & 1) == 0) audit.missing.add(window.start_at(matches[i]));
    }
    audit.primes += matches.size();
  };
  unit.matches.list(unit.stretch, {compare});
  for (const u64 entry : entries) audit.not_prime.add(window.start_at(entry));
  return audit;
}

// Leaves the entries that lie in the range and the class, sorted and without repeats.
template <class Number>
void sort_out(const Selection& selection, WideRange range, std::vector<Number>& entries,
              Audit& audit) {
  const std::optional<WideRange> starts = selection.starts_in(range);
  audit.entries += entries.size();
  audit.outside += std::erase_if(
      entries, [&](Number n) { return !starts || n < starts->start || n > starts->stop; });
  if (!std::ranges::is_sorted(entries)) std::ranges::sort(entries);
  for (std::size_t i = 1; i < entries.size(); ++i) {
    if (entries[i] == entries[i - 1]) audit.repeated.add(entries[i]);
  }
  entries.erase(std::unique(entries.begin(), entries.end()), entries.end());

  const ResidueClass only = selection.residue_class;
  if (only.is_all()) return;
  std::erase_if(entries, [&](Number n) {
    const bool is_foreign = n % only.modulus != only.residue;
    if (is_foreign) audit.not_prime.add(n);
    return is_foreign;
  });
}

// Below 2^64, formats 1 and 2 held 64-bit examples, and also what sort_out() finds.
struct EarlierAudit {
  std::array<u64, 3> totals{};
  std::array<u64, 3> counts{};
  std::array<std::vector<u64>, 3> examples;

  Finding finding(u32 i) const { return {counts[i], {examples[i].begin(), examples[i].end()}}; }
  void serialize(auto& archive) {
    archive(totals[0], totals[1], totals[2]);
    for (u32 i = 0; i < 3; ++i) archive(counts[i], examples[i]);
  }
};

void migrate_audit(checkpoints::Record& record) {
  for (checkpoints::PhaseRecord& phase : record.phases) {
    if (!phase.id.starts_with("verify --list")) continue;
    const auto earlier = serialization::unpack<EarlierAudit>(phase.total);
    phase.id = "audit " + Selection{}.options();
    phase.total = serialization::pack(Audit{.primes = earlier.totals[2],
                                            .not_prime = earlier.finding(0),
                                            .missing = earlier.finding(1)});
  }
}

void name_audit(const Scheduler& scheduler, const Selection& selection, WideRange range,
                const ListEntries& entries) {
  const auto checksum = [](const auto& own) {
    return fmt::format(" {:016x}", files::checksum_of(files::bytes_of(own)));
  };
  const std::string name = "verify --list" + checksum(entries.narrow) +
                           (range.narrow() ? "" : checksum(entries.wide)) +
                           (selection.is_primes() ? "" : " " + selection.options());
  if (checkpoints::Checkpoint* const checkpoint = scheduler.checkpoint())
    checkpoint->migrate(name, name, range, migrate_audit);
  scheduler.name_job(name, range);
  // Ranks that have read different lists fail to agree on this phase.
  scheduler.agree<bool>(
      name, [] { return true; }, false);
}

}  // namespace

void Finding::add(u128 number) {
  ++count;
  if (examples.size() == kExamplesKept && number >= examples.back()) return;
  examples.insert(std::ranges::upper_bound(examples, number), number);
  if (examples.size() > kExamplesKept) examples.pop_back();
}

Finding& Finding::operator+=(const Finding& more) {
  count += more.count - more.examples.size();
  for (const u128 number : more.examples) add(number);
  return *this;
}

Audit& Audit::operator+=(const Audit& more) {
  primes += more.primes;
  not_prime += more.not_prime;
  missing += more.missing;
  return *this;
}

void ListEntries::reduce_to_starts(const Selection& selection) {
  if (form == ListForm::kUnknown) form = form_of(*this, selection);
  if (form == ListForm::kStarts) return;
  ListEntries starts{.form = ListForm::kStarts};
  Finding wrong;
  for_each_row(*this, selection.size(), kMaxU64, [&](Numbers row) {
    const auto [n, fitting] = fit_row(selection, row);
    fitting == selection.size() ? starts.add(n) : wrong.add(row[fitting % row.size()]);
  });
  starts.misfits = wrong;
  *this = std::move(starts);
}

WideRange range_of_list(ListEntries& entries, const Selection& selection) {
  constexpr double kMatchesInMoments = 1e8;
  entries.reduce_to_starts(selection);
  if (entries.size() == 0) {
    throw RequestError(entries.misfits.value_or(Finding{}).count == 0
                           ? "the list has no numbers"
                           : "no row of the list has the members of one n");
  }
  const std::vector<u64>& narrow = entries.narrow;
  const std::vector<u128>& wide = entries.wide;
  const u128 least = narrow.empty() ? std::ranges::min(wide) : std::ranges::min(narrow);
  const u128 last = wide.empty() ? std::ranges::max(narrow) : std::ranges::max(wide);
  const WideRange range(least, last + std::min<u128>(selection.reach, kMaxU128 - last));
  const double matches = expected_matches(selection, range);
  if (matches > kMatchesInMoments && matches > 10 * static_cast<double>(entries.size())) {
    throw RequestError(fmt::format(
        "the list has {} entries, but from {} to {} there are about {:.1e} {}\n"
        "Give the range to audit, or test the entries alone with 'warpsieve isprime --input'.",
        entries.size(), least, range.stop, matches, selection.is_primes() ? "primes" : "matches"));
  }
  return range;
}

Audit audit_list(const Scheduler& scheduler, const Selection& selection, WideRange range,
                 ListEntries entries) {
  entries.reduce_to_starts(selection);
  name_audit(scheduler, selection, range, entries);
  Audit audit{.not_prime = entries.misfits.value_or(Finding{})};
  audit.entries = audit.not_prime.count;
  sort_out(selection, range, entries.narrow, audit);
  sort_out(selection, range, entries.wide, audit);

  std::optional<WideRange> searched;
  for_each_window(scheduler, selection, range, [&](const Window& window) {
    const MatchJob job{"audit " + window.name(), window, {.lists = true}};
    audit += scheduler.run(match_phase(
        scheduler, job, [&](const MatchUnit& unit) { return audit_unit(window, entries, unit); }));
    searched = window.starts_at(window.indices).joined(searched);
  });
  // Windows leave out the ends of a range where no match can be.
  const auto add_if_unsearched = [&](u128 n) {
    if (!searched || n < searched->start || n > searched->stop) audit.not_prime.add(n);
  };
  if (searched != range) {
    std::ranges::for_each(entries.narrow, add_if_unsearched);
    std::ranges::for_each(entries.wide, add_if_unsearched);
  }
  return audit;
}

}  // namespace warpsieve::verify
