// The questions, with their answers as plain values.
#pragma once

#include "questions/list/list.hpp"
#include "questions/nth/nth.hpp"
#include "questions/tally/tally.hpp"

namespace warpsieve::test {

inline u128 nth_prime(const Scheduler& scheduler, const NthQuery& query) {
  return find_nth(scheduler, {}, query).front();
}

inline std::vector<u64> listed(const Scheduler& scheduler, const Selection& selection,
                               Range range) {
  std::vector<u64> members;
  list_matches(scheduler, selection, range, [&](std::span<const u64> more) {
    members.insert(members.end(), more.begin(), more.end());
  });
  return members;
}

inline std::vector<u64> counts_in(const Row& row) {
  std::vector<u64> counts(row.residues);
  for (u32 residue = 0; residue < row.residues; ++residue) counts[residue] = row.total(residue).low;
  return counts;
}

inline std::vector<u64> count_residues(const Scheduler& scheduler, const Selection& selection,
                                       WideRange range, u32 modulus) {
  std::vector<u64> counts;
  run_tally(scheduler, {selection, range, {}, {}, modulus}, Method::kSieve,
            [&](const Row& row) { counts = counts_in(row); });
  return counts;
}

/// A modulus of 1 stands for none.
inline void count_every(const Scheduler& scheduler, const Selection& selection, WideRange range,
                        u128 step, u32 modulus,
                        const std::function<void(u128 x, std::span<const u64> counts)>& visit) {
  run_tally(scheduler,
            {selection, range, {}, step, modulus > 1 ? std::optional(modulus) : std::nullopt},
            Method::kSieve, [&](const Row& row) { visit(row.x, counts_in(row)); });
}

inline WideSum sum_of(const Scheduler& scheduler, const Selection& selection, WideRange range,
                      Summand summand = Summand::kValue) {
  WideSum sum;
  run_tally(scheduler, {selection, range, summand}, Method::kSieve,
            [&](const Row& row) { sum = row.total(0); });
  return sum;
}

inline void sum_every(const Scheduler& scheduler, const Selection& selection, const Steps& steps,
                      Summand summand,
                      const std::function<void(u128 x, const WideSum& sum)>& visit) {
  run_tally(scheduler, {selection, steps.range, summand, steps.step}, Method::kSieve,
            [&](const Row& row) { visit(row.x, row.total(0)); });
}

}  // namespace warpsieve::test
