#include "questions/gaps.hpp"

#include <algorithm>
#include <map>

#include "questions/seams.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve {

std::vector<GapClass> gap_histogram(Engine& engine, const Job& job) {
  std::map<u64, GapClass> classes;
  const auto add = [&](u64 gap, u64 count, u64 first_prime) {
    classes.try_emplace(gap, GapClass{gap, 0, first_prime}).first->second.count += count;
  };
  Seams seams(job.range, [&](u64 prime, u64 next) { add(next - prime, 1, prime); });
  fold_primes(engine, job, CountGaps{}, [&](const Tally& piece) {
    seams.cross(piece);
    if (piece.counters.back() != 0)
      throw DataError("a gap is larger than any below 2^64; the source of the primes is faulty");
    for (u32 half = 0; half < piece.counters.size(); ++half) {
      if (piece.counters[half] != 0)
        add(u64{2} * half, piece.counters[half], piece.first_prime_of(half));
    }
  });
  std::vector<GapClass> histogram;
  histogram.reserve(classes.size());
  for (const auto& [gap, row] : classes) histogram.push_back(row);
  return histogram;
}

std::vector<GapClass> record_gaps(const std::vector<GapClass>& histogram) {
  std::vector<GapClass> records;
  for (const GapClass& larger : histogram) {
    while (!records.empty() && records.back().first_prime > larger.first_prime) records.pop_back();
    records.push_back(larger);
  }
  return records;
}

void list_gaps(Engine& engine, const Job& job, u64 least,
               const std::function<void(u64, u64)>& visit) {
  engine.require_covered(job.range);  // before anything is given
  Seams seams(job.range, [&](u64 prime, u64 next) {
    if (next - prime >= least) visit(next - prime, prime);
  });
  const auto take = [&](std::span<const u64> ends) {
    for (std::size_t i = 0; i < ends.size(); i += 2) visit(ends[i + 1] - ends[i], ends[i]);
  };
  pick_primes(engine, job, PickGaps{static_cast<u32>(std::min<u64>(least, kMaxU32))},
              {[&](const Tally& piece) { seams.cross(piece); }, take});
}

}  // namespace warpsieve
