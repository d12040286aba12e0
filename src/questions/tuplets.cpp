#include "questions/tuplets.hpp"

#include "math/seed_primes.hpp"
#include "questions/seams.hpp"

namespace warpsieve {
namespace {

// Above here, an engine's first chunk of a long job takes long enough to notice. A short job goes
// first, with enough lines to fill a pipe.
constexpr u64 kLeastStartForHead = 100'000'000'000'000;
constexpr u64 kHeadWords = 2048;

// The primes without bits, or the longer tuplet that starts at 5. Twins are found by Seams.
std::vector<u64> members_without_bits(Range range, u32 k) {
  std::vector<u64> members;
  if (k == 1) {
    std::ranges::copy_if(kPrimesWithoutBits, std::back_inserter(members),
                         [&](u64 prime) { return range.contains(prime); });
  } else if (k > 2 && k < kLongestTuplet && range.contains(5) &&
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

u64 count_by_fold(Engine& engine, const Job& job, u32 k) {
  u64 count = members_without_bits(job.range, k).size() / k;
  Seams seams(job.range,
              [&](u64 prime, u64 next) { count += k == 2 && next - prime == 2 ? 1 : 0; });
  fold_primes(engine, job, CountTuplets{{}, {k}}, [&](const Tally& piece) {
    seams.cross(piece);
    count += piece.summary.total;
  });
  return count;
}

// The offsets of a k-tuplet's members. All patterns of one k are equally long.
std::vector<std::vector<u32>> patterns_of(u32 k) {
  const std::array<std::vector<std::vector<u32>>, kLongestTuplet - 1> patterns{{
      {{0, 2}},
      {{0, 2, 6}, {0, 4, 6}},
      {{0, 2, 6, 8}},
      {{0, 2, 6, 8, 12}, {0, 4, 6, 10, 12}},
      {{0, 4, 6, 10, 12, 16}},
  }};
  return patterns.at(k - 2);
}

u64 count_by_sieve(Engine& engine, const Job& job, u32 k) {
  const auto patterns = patterns_of(k);
  const u64 last_first = job.range.stop - patterns.front().back();
  u64 count = 0;
  for_each_chunk(engine, job, {Need::kCount}, [&](Range chunk) {
    const Range firsts{chunk.start, std::min(chunk.stop, last_first)};
    std::vector<Pending<u64>> parts;
    for (const std::vector<u32>& offsets : patterns) {
      if (firsts.start <= firsts.stop)
        parts.push_back(engine.count_constellations(firsts, offsets));
    }
    return [&count, parts] {
      for (const Pending<u64>& part : parts) count += part();
    };
  });
  return count;
}

}  // namespace

u64 count_tuplets(Engine& engine, const Job& job, u32 k) {
  if (k == 1) return count_primes(engine, job.range, job.progress);
  // Tuplets that start among the seed primes are always folded.
  const Range seeded{job.range.start, kSeedLimit + patterns_of(k).front().back()};
  const Range beyond{std::max<u64>(job.range.start, kSeedLimit + 1), job.range.stop};
  if (job.range.stop <= seeded.stop || !engine.sieves_constellations(beyond))
    return count_by_fold(engine, job, k);
  return (seeded.start <= kSeedLimit ? count_by_fold(engine, {seeded}, k) : 0) +
         count_by_sieve(engine, {beyond, job.progress}, k);
}

void list_tuplets(Engine& engine, const Job& job, u32 k, const NumberSink& sink) {
  engine.require_covered(job.range);  // before anything is given
  std::vector<u64> members = members_without_bits(job.range, k);
  if (!members.empty()) sink(members);
  Seams seams(job.range, [&](u64 prime, u64 next) {
    if (k == 2 && next - prime == 2) sink(std::array{prime, next});
  });
  PickSink pick_sink{{}, [&](std::span<const u64> firsts) {
                       if (k == 1) return sink(firsts);
                       members.clear();
                       for (const u64 first : firsts) add_members(first, k, members);
                       sink(members);
                     }};
  if (k == 2) pick_sink.ends = [&](const Tally& piece) { seams.cross(piece); };

  Range rest = job.range;
  if (rest.start >= kLeastStartForHead && words_covering(rest) > 1000 * kHeadWords) {
    const Range head = first_words(rest, kHeadWords);
    pick_primes(engine, {head, job.progress}, PickTuplets{k}, pick_sink);
    rest.start = head.stop + 1;
  }
  pick_primes(engine, {rest, job.progress}, PickTuplets{k}, pick_sink);
}

}  // namespace warpsieve
