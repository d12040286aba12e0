#include "matches/sieve/tally.hpp"

#include "questions/tally/step_sums.hpp"

namespace warpsieve::patterns {
namespace {

WideSum sum_of_terms(const Members& members, std::span<const u64> indices, Summand summand) {
  return sums::with_summand(summand, [&]<Summand Of>() {
    WideSum sum;
    for (const Member member : members) {
      for (const u64 index : indices) {
        const u128 number = member.at(index);
        sum += number <= kMaxU64 ? sums::term_for<Of>(static_cast<u64>(number), sums::kLogarithms)
                                 : sums::term_for<Of>(number, sums::kLogarithms);
      }
    }
    return sum;
  });
}

// Calls `visit(bin, run)` for each run of matches in one bin. A match takes `size` numbers.
template <class Visit>
void for_each_run(const Bins& bins, std::span<const u64> numbers, u32 size, Visit visit) {
  for (std::size_t first = 0, end = 0; first < numbers.size(); first = end) {
    const u64 bin = bins.at(numbers[first]);
    for (end += size; end < numbers.size() && bins.at(numbers[end]) == bin;) end += size;
    visit(bin, numbers.subspan(first, end - first));
  }
}

}  // namespace

void Tally::add_listed(std::span<const u64> members, u32 size) const {
  const Members itself{{Member{0, 1}}};
  for_each_run(bins, members, size, [&](u64 bin, std::span<const u64> run) {
    totals[bin] += summand ? sum_of_terms(itself, run, *summand) : WideSum{run.size() / size};
  });
}

std::vector<IndexTally::Share> IndexTally::shares_of(std::span<const u64> indices) const {
  std::vector<Share> shares;
  for_each_run(bins, indices, 1, [&](u64 bin, std::span<const u64> run) {
    shares.push_back({bin, summand ? sum_of_terms(members, run, *summand) : WideSum{run.size()}});
  });
  return shares;
}

void IndexTally::add(std::span<const Share> shares) const {
  for (const auto& [bin, sum] : shares) totals[bin] += sum;
}

}  // namespace warpsieve::patterns
