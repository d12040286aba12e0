#include "questions/tally/residues.hpp"

#include <algorithm>
#include <map>

#include "matches/sieve_phase.hpp"
#include "questions/tally/host_residues.hpp"

namespace warpsieve {
namespace {

void add_residues_by_fold(PreparedSieve& sieve, const Stretch& stretch, std::span<u64> counts) {
  const auto modulus = static_cast<u32>(counts.size());
  fold_primes(sieve, stretch, CountResidues{{}, modulus}, [&](const FoldResult& piece) {
    for (std::size_t first = 0; first < piece.counters.size(); first += modulus) {
      const std::size_t size = std::min<std::size_t>(modulus, piece.counters.size() - first);
      for (u32 residue = 0; residue < size; ++residue)
        counts[residue] += piece.counters[first + residue];
    }
  });
}

// If the modulus divides the width of a word, each bit has the same residue in every word.
std::map<u32, u64> masks_by_residue(u32 modulus) {
  std::map<u32, u64> masks;
  for (u32 bit = 0; bit < 64; ++bit) masks[offset_of_bit(bit) % modulus] |= u64{1} << bit;
  return masks;
}

bool has_few_masks(u32 modulus) {
  return kWordWidth % modulus == 0 && masks_by_residue(modulus).size() <= CountMasked::kMostMasks;
}

void add_residues_by_mask(PreparedSieve& sieve, const Stretch& stretch, std::span<u64> counts) {
  CountMasked fold;
  std::vector<u32> residues;
  for (const auto& [residue, mask] : masks_by_residue(static_cast<u32>(counts.size()))) {
    fold.masks[residues.size()] = mask;
    residues.push_back(residue);
  }
  fold_primes(sieve, stretch, fold, [&](const FoldResult& piece) {
    for (u32 index = 0; index < residues.size() * CountMasked::kRow; ++index) {
      counts[residues[index / CountMasked::kRow]] += piece.counters[index];
    }
  });
}

}  // namespace

ResidueCounts& ResidueCounts::operator+=(const ResidueCounts& more) {
  std::ranges::transform(more.counts, counts, counts.begin(), std::plus());
  return *this;
}

std::vector<u64> run_residue_phase(const Scheduler& scheduler, const Phase<ResidueCounts>& phase,
                                   u32 modulus) {
  ResidueCounts total{std::vector<u64>(modulus)};
  scheduler.run(phase, total);
  if (total.counts.size() != modulus) throw DataError("the checkpoint makes no sense");
  return std::move(total.counts);
}

void add_prime_residues(const Engine& engine, PreparedSieve& sieve, const Stretch& stretch,
                        std::span<u64> counts) {
  static_assert(kLargestModulus + kWordWidth <= kMostCounters);
  const auto modulus = static_cast<u32>(counts.size());
  for (const u64 prime : kPrimesWithoutBits)
    counts[prime % modulus] += stretch.range.contains(prime) ? 1 : 0;
  if (engine.gpu) return add_residues_by_fold(sieve, stretch, counts);
  if (has_few_masks(modulus)) return add_residues_by_mask(sieve, stretch, counts);
  add_residues_on_host(sieve, stretch, engine.threads, counts);
}

std::vector<u64> count_residues(const Scheduler& scheduler, Range range, u32 modulus) {
  const auto count = [modulus](const SieveUnit& unit) {
    ResidueCounts part{std::vector<u64>(modulus)};
    add_prime_residues(unit.engine, unit.sieve, unit.stretch, part.counts);
    return part;
  };
  return run_residue_phase(
      scheduler, sieve_phase({fmt::format("count --mod {}", modulus), range}, count), modulus);
}

}  // namespace warpsieve
