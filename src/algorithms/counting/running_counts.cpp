#include "algorithms/counting/running_counts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

namespace warpsieve {
namespace {

using files::ByteSink;

// Each of these two gives pairs: a multiple of the step or the end of the job, and the number of
// primes since the last pair.

// For long steps: no chunk passes a multiple, so plain counts will do.
void count_chunks_between(Engine& engine, const Job& job, u64 step, const ByteSink& output) {
  const auto to_next_multiple = [&](Range rest) {
    return rest.first((step - rest.start % step) % step + 1);
  };
  u64 unreported = 0;
  for_each_chunk(engine, job, {Need::kCount, to_next_multiple}, [&](Range chunk) {
    return [&, chunk, count = start_count(engine, chunk)] {
      unreported += count();
      if (chunk.stop == job.range.stop || chunk.stop % step == 0)
        output(files::bytes_of(std::array{chunk.stop, std::exchange(unreported, 0)}));
    };
  });
}

void fold_steps(Engine& engine, const Job& job, u64 step, const ByteSink& output) {
  const CountSteps fold{{}, step};
  std::vector<u64> pairs;
  u64 unreported = 0;
  const FoldSink take = [&](const FoldResult& piece) {
    pairs.clear();
    u128 multiple = u128{fold.stretch_of(piece.range.start)} * step;
    Range stretch = piece.range;
    for (const u32 count : piece.counters) {
      stretch.stop = static_cast<u64>(std::min<u128>(multiple, piece.range.stop));
      unreported += count + count_primes_without_bits(stretch);
      if (stretch.stop == multiple || stretch.stop == job.range.stop)
        pairs.insert(pairs.end(), {stretch.stop, std::exchange(unreported, 0)});
      stretch.start = stretch.stop + 1;
      multiple += step;
    }
    output(files::bytes_of(pairs));
  };
  const auto within_counters = [&](Range rest) { return rest.first(step * (kMostCounters - 1)); };
  for_each_chunk(engine, job, {Need::kBits, within_counters},
                 [&](Range chunk) { return start_fold(engine, chunk, fold, take); });
}

void add_residues_by_prime(Engine& engine, const Job& job, std::span<u64> counts) {
  const auto modulus = static_cast<u32>(counts.size());
  fold_primes(engine, job, CountResidues{{}, modulus}, [&](const FoldResult& piece) {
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
  fold_primes(engine, job, fold, [&](const FoldResult& piece) {
    for (u32 index = 0; index < residues.size() * CountMasked::kRow; ++index) {
      counts[residues[index / CountMasked::kRow]] += piece.counters[index];
    }
  });
}

}  // namespace

u128 sum_primes(const Crew& crew, const Job& job) {
  return add_up(
      crew, job, {"sum"}, [](Engine& engine, const Job& share, const ByteSink& /*output*/) {
        u128 sum = 0;
        for (const u64 prime : kPrimesWithoutBits) sum += share.range.contains(prime) ? prime : 0;
        fold_primes(engine, share, SumOffsets{}, [&](const FoldResult& piece) {
          sum += u128{piece.summary.primes} * PrimeBits{piece.range}.origin() + piece.summary.total;
        });
        return sum;
      });
}

std::vector<u64> count_residues(const Crew& crew, const Job& job, u32 modulus) {
  static_assert(kLargestModulus + kWordWidth <= kMostCounters);
  const auto work = [modulus](Engine& engine, const Job& share, const ByteSink& /*output*/) {
    std::vector<u64> counts(modulus);
    for (const u64 prime : kPrimesWithoutBits)
      counts[prime % modulus] += share.range.contains(prime) ? 1 : 0;
    (has_few_masks(modulus) ? add_residues_by_mask : add_residues_by_prime)(engine, share, counts);
    return counts;
  };
  std::vector<u64> total(modulus);
  run_task(crew, job, {fmt::format("count --mod {}", modulus)}, total, work,
           [](std::vector<u64>& counts, const std::vector<u64>& more) {
             std::ranges::transform(counts, more, counts.begin(), std::plus());
           });
  if (total.size() != modulus) throw DataError("the checkpoint makes no sense");
  return total;
}

void count_every(const Crew& crew, const Job& job, u64 step, const PairSink& row) {
  u64 total = 0;
  const auto add = [&](u64 x, u64 more) {
    total += more;
    if (x == job.range.stop || (x % step == 0 && x > job.range.start)) row(x, total);
  };
  const auto is_long = [step](const Engine& engine) {
    return step >= engine.least_efficient_count();
  };
  const Task task{.question = fmt::format("count --every {}", step),
                  .need = is_long(crew.first()) ? Need::kCount : Need::kBits,
                  .output = reading_pairs(add),
                  .output_bytes_per_number = 16 / static_cast<double>(step),
                  .repeats_output = true};
  add_up(crew, job, task, [&](Engine& engine, const Job& share, const ByteSink& output) {
    (is_long(engine) ? count_chunks_between : fold_steps)(engine, share, step, output);
    return 0;
  });
}

}  // namespace warpsieve
