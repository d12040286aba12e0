#include "questions/totals.hpp"

#include <algorithm>
#include <map>

namespace warpsieve {
namespace {

using Row = std::function<void(u64, u64)>;

// For long steps: no chunk passes a multiple, so plain counts will do.
void count_chunks_between(Engine& engine, const Job& job, u64 step, const Row& row) {
  const auto to_next_multiple = [&](Range rest) {
    return rest.first((step - rest.start % step) % step + 1);
  };
  u64 total = 0;
  for_each_chunk(engine, job, {Need::kCount, to_next_multiple}, [&](Range chunk) {
    return [&, chunk, count = engine.count(chunk)] {
      total += count();
      if (chunk.stop == job.range.stop ||
          (chunk.stop % step == 0 && chunk.stop > job.range.start)) {
        row(chunk.stop, total);
      }
    };
  });
}

void fold_steps(Engine& engine, const Job& job, u64 step, const Row& row) {
  const CountSteps fold{{}, step};
  u64 with_bits = 0;
  const auto report = [&](u64 x) {
    const auto is_counted = [&](u64 prime) { return Range{job.range.start, x}.contains(prime); };
    row(x, with_bits + std::ranges::count_if(kPrimesWithoutBits, is_counted));
  };
  const TallySink take = [&](const Tally& piece) {
    u128 x = u128{fold.stretch_of(piece.range.start)} * step;
    for (const u32 count : piece.counters) {
      with_bits += count;
      if (x > job.range.start && x <= piece.range.stop && x < job.range.stop)
        report(static_cast<u64>(x));
      x += step;
    }
  };
  const auto within_counters = [&](Range rest) { return rest.first(step * (kMostCounters - 1)); };
  for_each_chunk(engine, job, {Need::kBits, within_counters},
                 [&](Range chunk) { return engine.fold(chunk, fold, take); });
  report(job.range.stop);
}

void add_residues_by_prime(Engine& engine, const Job& job, std::span<u64> counts) {
  const auto modulus = static_cast<u32>(counts.size());
  fold_primes(engine, job, CountResidues{{}, modulus}, [&](const Tally& piece) {
    for (u32 index = 0, residue = 0; index < piece.counters.size(); ++index) {
      counts[residue] += piece.counters[index];
      if (++residue == modulus) residue = 0;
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

void add_residues_by_mask(Engine& engine, const Job& job, std::span<u64> counts) {
  CountMasked fold;
  std::vector<u32> residues;
  for (const auto& [residue, mask] : masks_by_residue(static_cast<u32>(counts.size()))) {
    fold.masks[residues.size()] = mask;
    residues.push_back(residue);
  }
  fold_primes(engine, job, fold, [&](const Tally& piece) {
    for (u32 index = 0; index < residues.size() * CountMasked::kRow; ++index) {
      counts[residues[index / CountMasked::kRow]] += piece.counters[index];
    }
  });
}

}  // namespace

u128 sum_primes(Engine& engine, const Job& job) {
  u128 sum = 0;
  for (const u64 prime : kPrimesWithoutBits) sum += job.range.contains(prime) ? prime : 0;
  fold_primes(engine, job, SumOffsets{}, [&](const Tally& piece) {
    sum += u128{piece.summary.primes} * PrimeBits{piece.range}.origin() + piece.summary.total;
  });
  return sum;
}

std::vector<u64> count_residues(Engine& engine, const Job& job, u32 modulus) {
  static_assert(kLargestModulus + kWordWidth <= kMostCounters);
  std::vector<u64> counts(modulus);
  for (const u64 prime : kPrimesWithoutBits)
    counts[prime % modulus] += job.range.contains(prime) ? 1 : 0;
  (has_few_masks(modulus) ? add_residues_by_mask : add_residues_by_prime)(engine, job, counts);
  return counts;
}

void count_every(Engine& engine, const Job& job, u64 step, const Row& row) {
  const auto count = step >= engine.least_efficient_count() ? count_chunks_between : fold_steps;
  count(engine, job, step, row);
}

}  // namespace warpsieve
