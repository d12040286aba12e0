#include "algorithms/patterns/tuplets.hpp"

#include <algorithm>

#include "algorithms/patterns/query.hpp"

namespace warpsieve {
namespace {

// The primes without bits, or the longer tuplet that starts at 5. BoundaryPairs finds the twins.
std::vector<u64> members_without_bits(Range range, u32 k) {
  std::vector<u64> members;
  if (k == 1) {
    std::ranges::copy_if(kPrimesWithoutBits, std::back_inserter(members),
                         [&](u64 prime) { return range.contains(prime); });
  } else if (k > 2 && k < kLongestFoldedTuplet && range.contains(5) &&
             range.contains(offset_of_bit(k - 1))) {
    members.push_back(5);
    for (u32 bit = 1; bit < k; ++bit) members.push_back(offset_of_bit(bit));
  }
  return members;
}

void add_members(u64 first, u32 k, std::vector<u64>& members) {
  const u32 bit = first_bit_from(first % kByteWidth);
  for (u32 member = 0; member < k; ++member) {
    members.push_back(round_down(first, kByteWidth) + offset_of_bit(bit + member));
  }
}

}  // namespace

TupletCounter::TupletCounter(Range range, u32 k)
    : k_(k),
      count_(members_without_bits(range, k).size() / k),
      boundaries_(
          range, [this](u64 prime, u64 next) { count_ += k_ == 2 && next - prime == 2 ? 1 : 0; }) {}

void TupletCounter::add(const FoldResult& piece) {
  boundaries_.cross(piece);
  count_ += piece.summary.total;
}

u64 fold_tuplets(PreparedSieve& sieve, const Stretch& stretch, u32 k) {
  TupletCounter counter(stretch.range, k);
  fold_primes(sieve, stretch, counter.fold(), [&](const FoldResult& piece) { counter.add(piece); });
  return counter.count();
}

void select_tuplets(PreparedSieve& sieve, const Stretch& stretch, u32 k, const NumberSink& sink) {
  std::vector<u64> members = members_without_bits(stretch.range, k);
  if (!members.empty()) sink(members);

  BoundaryPairs boundaries(stretch.range, [&](u64 prime, u64 next) {
    if (k == 2 && next - prime == 2) sink(std::array{prime, next});
  });
  const auto take_firsts = [&](std::span<const u64> firsts) {
    if (k == 1) return sink(firsts);
    members.clear();
    for (const u64 first : firsts) add_members(first, k, members);
    sink(members);
  };
  select_primes(sieve, stretch, TupletSelector{k},
                {[&](const FoldResult& piece) { boundaries.cross(piece); }, take_firsts, k == 2});
}

}  // namespace warpsieve
