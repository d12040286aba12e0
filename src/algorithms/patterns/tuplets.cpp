#include "algorithms/patterns/tuplets.hpp"

#include <fmt/core.h>

#include <cmath>

#include "algorithms/boundary_pairs.hpp"
#include "math/estimates.hpp"
#include "math/seed_primes.hpp"

namespace warpsieve {
namespace {

// Above here, an engine's first chunk of a long job takes long enough to notice. A short job goes
// first, with enough lines to fill a pipe.
constexpr u64 kLeastStartForHead = 100'000'000'000'000;
constexpr u64 kHeadWords = 2048;

// The primes without bits, or the longer tuplet that starts at 5. Twins are found by BoundaryPairs.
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
  BoundaryPairs boundaries(
      job.range, [&](u64 prime, u64 next) { count += k == 2 && next - prime == 2 ? 1 : 0; });
  fold_primes(engine, job, CountTuplets{{}, {k}}, [&](const FoldResult& piece) {
    boundaries.cross(piece);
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

// A tuplet belongs to the share that it starts in.
Job with_last_members(const Job& share, Range job, u32 k) {
  return with_margin(share, k == 1 ? 0 : patterns_of(k).front().back(), job);
}

u64 count_within(Engine& engine, const Job& job, u32 k) {
  if (k == 1) return count_primes(engine, job.range, job.progress);
  // Tuplets that start among the seed primes are always folded.
  const Range seeded{job.range.start, kSeedLimit + patterns_of(k).front().back()};
  const Range beyond{std::max<u64>(job.range.start, kSeedLimit + 1), job.range.stop};
  if (job.range.stop <= seeded.stop || !engine.sieves_constellations(beyond))
    return count_by_fold(engine, job, k);
  return (seeded.start <= kSeedLimit ? count_by_fold(engine, {seeded}, k) : 0) +
         count_by_sieve(engine, {beyond, job.progress}, k);
}

}  // namespace

u64 count_tuplets(const Crew& crew, const Job& job, u32 k) {
  const bool needs_bits = k > 1 && !crew.first().sieves_constellations(job.range);
  const Task task{k == 1 ? "count" : fmt::format("count --tuplet {}", k),
                  needs_bits ? Need::kBits : Need::kCount};
  return add_up(crew, job, task,
                [&](Engine& engine, const Job& share, const files::ByteSink& /*output*/) {
                  return count_within(engine, with_last_members(share, job.range, k), k);
                });
}

double members_per_number(Range range, u32 k) {
  // By Hardy and Littlewood's estimate, without its constant, which is above 1.
  return k * expected_primes(range) / range.width() / std::pow(std::log(range.stop + 3.0), k - 1);
}

void list_tuplets(const Crew& crew, const Job& job, u32 k, const NumberSink& sink) {
  crew.first().require_covered(job.range);  // before anything is given
  const Task task{.question = fmt::format("tuplets {}", k),
                  .output = [&](std::span<const u8> bytes) { sink(files::values_in<u64>(bytes)); },
                  .output_bytes_per_number = sizeof(u64) * members_per_number(job.range, k)};
  add_up(crew, job, task, [&](Engine& engine, const Job& share, const files::ByteSink& output) {
    list_share(engine, share, job.range, k,
               [&](std::span<const u64> members) { output(files::bytes_of(members)); });
    return 0;
  });
}

void list_share(Engine& engine, const Job& share, Range job, u32 k, const NumberSink& sink) {
  Range rest = with_last_members(share, job, k).range;
  std::vector<u64> members = members_without_bits(rest, k);
  if (!members.empty()) sink(members);
  BoundaryPairs boundaries(rest, [&](u64 prime, u64 next) {
    if (k == 2 && next - prime == 2) sink(std::array{prime, next});
  });
  const auto take_firsts = [&](std::span<const u64> firsts) {
    if (k == 1) return sink(firsts);
    members.clear();
    for (const u64 first : firsts) add_members(first, k, members);
    sink(members);
  };
  const SelectionSink selection_sink{[&](const FoldResult& piece) { boundaries.cross(piece); },
                                     take_firsts, k == 2};

  if (rest.start == job.start && rest.start >= kLeastStartForHead &&
      words_covering(rest) > 1000 * kHeadWords) {
    const Range head = first_words(rest, kHeadWords);
    select_primes(engine, {head, share.progress}, TupletSelector{k}, selection_sink);
    rest.start = head.stop + 1;
  }
  select_primes(engine, {rest, share.progress}, TupletSelector{k}, selection_sink);
}

}  // namespace warpsieve
