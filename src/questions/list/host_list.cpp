#include "questions/list/host_list.hpp"

#include <algorithm>

#include "matches/sieve_phase.hpp"
#include "platform/threads.hpp"
#include "sieve/host_folds.hpp"

namespace warpsieve {
namespace {

constexpr u32 kSliceWords = 4096;  // a thread's task

}  // namespace

void list_bits(const Scheduler& scheduler, Range range, const BitSink& sink) {
  Range rest = range;
  const auto take = [&](std::span<const u8> bytes) {
    const std::span<const u64> words = files::values_in<u64>(bytes);
    if (words.empty()) return;
    const Range piece = first_words(rest, words.size());
    sink({piece, words.data()});
    rest.start = piece.stop + 1;
  };
  const SieveJob job{"bits", range, Need::kBits, {take, 1.0 / kByteWidth}};
  scheduler.run(sieve_phase(job, [](const SieveUnit& unit) {
    read_bits(unit.sieve, unit.stretch, [&](const PrimeBits& bits) {
      unit.output(files::bytes_of(bits.words, bits.size()));
    });
    return NoResult{};
  }));
}

void append_primes(const PrimeBits& bits, u32 threads, const std::function<u64*(u64 count)>& grow) {
  for (const u64 prime : kPrimesWithoutBits) {
    if (bits.range.contains(prime)) *grow(1) = prime;
  }

  std::vector<u64> starts(divide_up(bits.size(), kSliceWords) + 1);
  const auto slice_at = [&](u64 index) { return words_of(bits, index * kSliceWords, kSliceWords); };
  for (std::size_t index = 0; index + 1 < starts.size(); ++index) {
    starts[index + 1] = starts[index] + count_bits(slice_at(index));
  }
  u64* const out = grow(starts.back());
  parallel_for(starts.size() - 1, threads,
               [&](u64 index) { write_primes(slice_at(index), out + starts[index]); });
}

}  // namespace warpsieve
