#include "matches/tuplets.hpp"

#include <algorithm>

#include "matches/selection.hpp"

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

void write_members(std::span<const u64> firsts, u32 k, std::vector<u64>& members) {
  // How far each member lies from the first, for each residue that the first can have.
  static constexpr auto kDistances = [] {
    std::array<std::array<u8, kLongestFoldedTuplet>, kByteWidth> distances{};
    for (u32 bit = 0; bit < 8; ++bit) {
      for (u32 member = 0; member < kLongestFoldedTuplet; ++member)
        distances[offset_of_bit(bit)][member] =
            static_cast<u8>(offset_of_bit(bit + member) - offset_of_bit(bit));
    }
    return distances;
  }();
  members.resize(firsts.size() * k);
  u64* out = members.data();
  for (const u64 first : firsts) {
    for (const u8 distance : std::span(kDistances[first % kByteWidth]).first(k))
      *out++ = first + distance;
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
    write_members(firsts, k, members);
    sink(members);
  };
  select_primes(sieve, stretch, TupletSelector{k},
                {[&](const FoldResult& piece) { boundaries.cross(piece); }, take_firsts, k == 2});
}

}  // namespace warpsieve
