#include "verify/reference_sieve.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <mutex>
#include <numeric>
#include <span>

#include "platform/threads.hpp"

namespace warpsieve::verify {
namespace {

// Every prime but these three leaves one of eight residues when divided by 30.
constexpr std::array<u64, 3> kPrimesOf30{2, 3, 5};
constexpr std::array<u32, 8> kResidues{1, 7, 11, 13, 17, 19, 23, 29};

// For any p coprime to 30: the residue of m for which p·m leaves `residue`.
std::array<u32, 30> cofactor_residues(u32 residue) {
  std::array<u32, 30> table{};
  for (const u32 p : kResidues) {
    for (const u32 m : kResidues) {
      if (p * m % 30 == residue) table[p] = m;
    }
  }
  return table;
}

// Short segments stay in the cache, but each one pays for every sieving prime.
u64 segment_length_for(u64 stop) {
  return std::clamp<u64>(square_root(stop) / 4, 128 * kKiB, 32 * kMiB);
}

}  // namespace

ReferenceSieve::ReferenceSieve(u64 stop, u32 threads)
    : segment_length_(segment_length_for(stop)),
      piece_width_(30 * segment_length_),
      threads_(threads) {
  const u64 root = square_root(stop);
  if (root < 7) return;
  const ReferenceSieve smaller(root, threads);
  sieving_primes_.reserve(bytes_needed(stop, 0) / sizeof(u32));
  for (u64 start = 7; start <= root; start += smaller.efficient_width()) {
    for (const u64 prime : smaller.primes(Range{start, root}.first(smaller.efficient_width()))) {
      sieving_primes_.push_back(static_cast<u32>(prime));
    }
  }
}

u64 ReferenceSieve::bytes_needed(u64 stop, u32 threads) {
  const u64 root = square_root(stop);
  // Fewer than one in 0.6·log2(x) of the numbers up to x are prime, from x = 1000 on.
  const u64 primes = root < 1000 ? root : root * 10 / (6 * std::bit_width(root));
  return primes * sizeof(u32) + threads * segment_length_for(stop);
}

// Sieves the numbers of `range` that leave `residue`. Calls visit(first, is_prime), where
// is_prime[i] is 1 if first + 30·i is prime, and 0 if not.
template <class Visit>
void ReferenceSieve::sieve_class(Range range, u32 residue, Visit visit) const {
  const u64 skipped = (30 + residue - range.start % 30) % 30;
  if (skipped > range.stop - range.start) return;
  const u64 first = range.start + skipped;
  const u64 length = (range.stop - first) / 30 + 1;
  const std::array<u32, 30> cofactor_residue = cofactor_residues(residue);

  std::vector<u8> is_prime(length, 1);
  u8* const flags = is_prime.data();
  if (first == 1) flags[0] = 0;
  for (const u64 p : sieving_primes_) {
    if (p * p > range.stop) break;
    if (p % 0x20000 == 1) Heartbeat::beat_if_due();  // for one prime in 65,536
    // The least m, not below p, for which p·m is at least `first` and in this class.
    u64 m = std::max(p, divide_up(first, p));
    m += (30 + cofactor_residue[p % 30] - m % 30) % 30;
    // p·m may wrap past 2^64, but its distance from `first` comes out right.
#pragma GCC unroll 4
    for (u64 i = (p * m - first) / 30; i < length; i += p) flags[i] = 0;
  }
  visit(first, is_prime);
}

u64 ReferenceSieve::count(Range range) const {
  std::atomic<u64> total =
      std::ranges::count_if(kPrimesOf30, [&](u64 p) { return range.contains(p); });
  const u64 pieces = (range.stop - range.start) / piece_width_ + 1;
  parallel_for(pieces * kResidues.size(), threads_, [&](u64 task) {
    const Range rest{range.start + task / kResidues.size() * piece_width_, range.stop};
    sieve_class(rest.first(piece_width_), kResidues[task % kResidues.size()],
                [&](u64 /*first*/, const std::vector<u8>& is_prime) {
                  total += std::accumulate(is_prime.begin(), is_prime.end(), u32{0});
                });
  });
  return total;
}

void ReferenceSieve::set_bits(Range range, u8* bytes) const {
  const u64 origin = range.start / 30 * 30;  // so that no two pieces share a byte
  const u64 pieces = (range.stop - origin) / piece_width_ + 1;
  std::vector<std::mutex> turns(pieces);  // the classes of one piece do
  parallel_for(kResidues.size() * pieces, threads_, [&](u64 task) {
    const u64 bit = task / pieces;
    const u64 piece = task % pieces;
    Range own = Range{origin + piece * piece_width_, range.stop}.first(piece_width_);
    own.start = std::max(own.start, range.start);
    sieve_class(own, kResidues[bit], [&](u64 first, std::span<const u8> is_prime) {
      const std::lock_guard turn(turns[piece]);
      u8* byte = bytes + (first - origin) / 30;
      for (const u8 flag : is_prime) *byte++ |= flag << bit;
    });
  });
}

std::vector<u64> ReferenceSieve::primes(Range range) const {
  const u64 pieces = (range.stop - range.start) / piece_width_ + 1;
  std::vector<std::vector<u64>> found(pieces);
  parallel_for(pieces, threads_, [&](u64 piece) {
    const Range rest{range.start + piece * piece_width_, range.stop};
    std::vector<u64>& primes = found[piece];
    for (const u32 residue : kResidues) {
      const auto merged = std::ssize(primes);
      sieve_class(rest.first(piece_width_), residue,
                  [&](u64 first, const std::vector<u8>& is_prime) {
                    for (u64 i = 0; i < is_prime.size(); ++i) {
                      if (is_prime[i] != 0) primes.push_back(first + 30 * i);
                    }
                  });
      std::inplace_merge(primes.begin(), primes.begin() + merged, primes.end());
    }
  });
  std::vector<u64> all;
  std::ranges::copy_if(kPrimesOf30, std::back_inserter(all),
                       [&](u64 p) { return range.contains(p); });
  for (const auto& primes : found) all.insert(all.end(), primes.begin(), primes.end());
  return all;
}

}  // namespace warpsieve::verify
