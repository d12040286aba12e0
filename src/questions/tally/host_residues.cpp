// A fold would clear and merge a counter for every residue, for each piece and each thread. Here a
// thread keeps its counters from piece to piece, and they are bytes, so a million fit its cache.
#include "questions/tally/host_residues.hpp"

#include <mutex>

#include "platform/threads.hpp"
#include "sieve/host_folds.hpp"

namespace warpsieve {
namespace {

constexpr u32 kLeastThreadWords = 4096;

struct Totals {
  std::span<u64> counts;
  std::mutex adding;
};

// Counts modulo a period, a multiple of the modulus. In one turn of it, a counter rises by at
// most 1.
class ThreadCounts {
 public:
  explicit ThreadCounts(Totals& totals)
      : totals_(totals), period_(round_up(kLeastPeriod, totals.counts.size())) {}

  // The bits must come in ascending order.
  void add(const PrimeBits& bits) {
    constexpr u32 kBatchWords = 64;
    std::array<u64, std::size_t{64} * kBatchWords> primes;
    counters_.resize(period_);
    for (u32 word = 0; word < bits.size(); word += kBatchWords) {
      add({primes.data(), write_primes(words_of(bits, word, kBatchWords), primes.data())});
    }
  }

  void flush() {
    const std::span<u64> counts = totals_.counts;
    const std::lock_guard lock(totals_.adding);
    for (std::size_t first = 0; first < counters_.size(); first += counts.size()) {
      const u8* const own = &counters_[first];
      for (std::size_t residue = 0; residue < counts.size(); ++residue)
        counts[residue] += own[residue];
    }
    std::ranges::fill(counters_, 0);
    turns_ = 0;
  }

 private:
  static constexpr u64 kLeastPeriod = 8192;
  static constexpr u32 kMostTurns = 255;

  void add(std::span<const u64> primes) {
    for (auto prime = primes.begin(); prime != primes.end();) {
      if (*prime - turn_start_ >= period_) {
        if (turns_ == kMostTurns) flush();
        ++turns_;
        turn_start_ = round_down(*prime, period_);
      }
      // Copies, since a byte's store could change any member.
      const u64 start = turn_start_;
      const u64 period = period_;
      u8* const counters = counters_.data();
      for (; prime != primes.end() && *prime - start < period; ++prime) ++counters[*prime - start];
    }
  }

  Totals& totals_;
  u64 period_;
  std::vector<u8> counters_;
  u64 turn_start_ = 0;
  u32 turns_ = 1;  // that the counters hold
};

}  // namespace

void add_residues_on_host(PreparedSieve& sieve, const Stretch& stretch, u32 threads,
                          std::span<u64> counts) {
  Totals totals{counts};
  std::vector<ThreadCounts> all(threads, ThreadCounts(totals));
  read_bits(sieve, stretch, [&](const PrimeBits& bits) {
    const u32 share = std::max(divide_up(bits.size(), threads), kLeastThreadWords);
    parallel_for(divide_up(bits.size(), share), threads,
                 [&](u64 task) { all[task].add(words_of(bits, task * share, share)); });
  });
  for (ThreadCounts& own : all) own.flush();
}

}  // namespace warpsieve
