// Checks someone's list of primes, or of a selection's matches.
#pragma once

#include "matches/selection.hpp"
#include "schedule/scheduler.hpp"

namespace warpsieve::verify {

struct Finding {
  static constexpr std::size_t kExamplesKept = 10;

  u64 count = 0;
  std::vector<u128> examples;  // the least few

  void add(u128 number);
  Finding& operator+=(const Finding& more);
  void serialize(auto& archive) { archive(count, examples); }
};

/// A match is known by its n.
struct Audit {
  u64 entries = 0;
  u64 outside = 0;  // the range, and so not checked
  u64 primes = 0;   // or matches
  Finding not_prime;
  Finding missing;
  Finding repeated;

  /// Adds what the search of another stretch has found.
  Audit& operator+=(const Audit& more);
  void serialize(auto& archive) { archive(entries, outside, primes, not_prime, missing, repeated); }
  bool is_clean() const { return not_prime.count + missing.count + repeated.count == 0; }
};

/// Whether a list has the n of each match, or its members one after another.
enum class ListForm { kUnknown, kStarts, kMembers };

/// A list, with its entries below 2^64 apart from the others.
struct ListEntries {
  std::vector<u64> narrow;
  std::vector<u128> wide;
  std::vector<bool> is_wide;  // for each entry up to the last wide one
  ListForm form = ListForm::kUnknown;
  /// Once members have been replaced by their n: the first wrong number of each row that has no n.
  std::optional<Finding> misfits;

  std::size_t size() const { return narrow.size() + wide.size(); }

  void add(u128 entry) {
    if (entry <= kMaxU64) return narrow.push_back(static_cast<u64>(entry));
    is_wide.resize(size());
    is_wide.push_back(true);
    wide.push_back(entry);
  }

  /// Leaves the n of each match. If the form is unknown, it is the one in which a smaller share of
  /// the list is wrong. Throws RequestError if the list could be right in both.
  void reduce_to_starts(const Selection& selection);
};

/// Replaces each entry that is among the sorted `primes` with -1. In `listed`, which starts as
/// zeros, sets bit i if prime i is among the entries.
void match_on_gpu(gpu::Context& context, std::span<const u64> primes, std::span<u64> entries,
                  std::span<u32> listed);

/// From the least entry to the greatest, after reduce_to_starts(). Throws RequestError if there is
/// none, or if sieving that would be a long job that nothing in the list suggests.
WideRange range_of_list(ListEntries& entries, const Selection& selection);

Audit audit_list(const Scheduler& scheduler, const Selection& selection, WideRange range,
                 ListEntries entries);

}  // namespace warpsieve::verify
