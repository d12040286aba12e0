#include "sieve/cpu/segment.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "math/primality/is_prime.hpp"

namespace warpsieve::cpu {
namespace {

// Dense primes mark in whole rounds of p bytes, which reach past both ends of the segment.
u32 margin_bytes(const Tuning& tuning) { return round_up(tuning.dense_limit + 1, kStripeBytes); }

std::span<const SievingPrime> up_to(u32 limit, std::span<const SievingPrime> primes) {
  return {primes.begin(), std::ranges::upper_bound(primes, limit, {}, &SievingPrime::value)};
}

// Eight multiples of p span exactly p bytes, and their bits depend only on p % 8. A round starts at
// a multiple in bit 0.
template <u32 Residue, class Cursor>
void mark_rounds(std::vector<Cursor>& cursors, u8* bytes, int end) {
  for (Cursor& cursor : cursors) {
    const std::size_t prime = cursor.prime;
    const std::size_t eighth = prime / 8;
    u8* round = bytes + cursor.byte;
    for (; round < bytes + end; round += prime) {
#pragma GCC unroll 8
      for (u32 k = 0; k < 8; ++k) round[k * eighth + k * Residue / 8] |= 1U << k * Residue % 8;
    }
    cursor.byte = static_cast<int>(round - bytes);
  }
}

}  // namespace

Segment::Segment(const VectorPath& path, const Tuning& tuning)
    : path_(path),
      block_bytes_(tuning.block_bytes),
      dense_limit_(tuning.dense_limit),
      memory_(bytes_needed(tuning)),
      bytes_(memory_.data() + margin_bytes(tuning)) {
  // Reserved here, because the sieve of all primes runs where nothing may throw.
  for (auto& cursors : cursors_) cursors.reserve(tuning.dense_limit / 8 + 1);
}

u64 Segment::bytes_needed(const Tuning& tuning) {
  return round_up(tuning.segment_bytes, kStripeBytes) + u64{2} * margin_bytes(tuning);
}

bool Segment::start(const Progression& progression, u64 modulus,
                    std::span<const PatternTable> tables) {
  first_ = progression.first;
  modulus_ = modulus;
  words_ = {reinterpret_cast<u64*>(bytes_), divide_up(progression.end, 64U)};
  if (words_.empty()) return false;

  path_.presieve(tables, first_, {bytes_, round_up(words_.size_bytes(), kStripeBytes)});
  for (auto& cursors : cursors_) cursors.clear();
  return true;
}

void Segment::sieve(const Progression& progression, const WheelPrimes& primes, u32 limit) {
  if (!start(progression, primes.modulus, primes.patterns)) return;
  for (const std::vector<SievingPrime>& list : primes.dense) {
    for (const SievingPrime& prime : up_to(limit, list))
      add_dense_cursor(prime.value(), prime.first_hit(first_));
  }
  mark_dense_cursors();
  path_.mark_sparse(up_to(limit, primes.sparse), first_, bytes_, progression.end);
  mark_outside_range(progression);
}

void Segment::sieve(const Progression& progression, u64 modulus,
                    std::span<const PatternTable> tables, const patterns::RootSpan& roots) {
  if (!start(progression, modulus, tables)) return;
  // A short segment would have few whole rounds.
  const std::size_t dense =
      up_to(std::min(dense_limit_, progression.end / 32), roots.primes).size();
  const u32* phase = roots.phases;
  for (const SievingPrime& prime : roots.primes.first(dense)) {
    for (u32 member = 0; member < roots.members; ++member)
      add_dense_cursor(prime.value(), patterns::Root{prime, *phase++}.first_hit(first_));
  }
  mark_dense_cursors();
  path_.mark_roots(roots.after(dense), first_, bytes_, progression.end);
  mark_outside_range(progression);
}

// Positions outside the range are crossed off like composites.
void Segment::mark_outside_range(const Progression& progression) {
  words_.front() |= (1U << progression.begin) - 1;
  if (progression.end % 64 != 0) words_.back() |= kMaxU64 << progression.end % 64;
}

void Segment::add_dense_cursor(u32 prime, u32 first_hit) {
  // An odd number is its own inverse modulo 8, so this steps back to a multiple in bit 0.
  const auto start = static_cast<int>(first_hit - first_hit * prime % 8 * prime);
  cursors_[prime % 8 / 2].push_back({start / 8, prime});
}

void Segment::mark_dense_cursors() {
  const auto size = static_cast<int>(words_.size_bytes());
  for (int end = 0; end < size;) {
    end = std::min(size, end + static_cast<int>(block_bytes_));
    mark_rounds<1>(cursors_[0], bytes_, end);
    mark_rounds<3>(cursors_[1], bytes_, end);
    mark_rounds<5>(cursors_[2], bytes_, end);
    mark_rounds<7>(cursors_[3], bytes_, end);
  }
}

void Segment::store_survivors(std::span<u64> plane) const {
  const auto rest = std::ranges::transform(words_, plane.begin(), std::bit_not<>()).out;
  std::fill(rest, plane.end(), 0);
}

void Segment::cross_off_composites() {
  u64 word_start = first_;
  for (u64& word : words_) {
    for (u64 bits = ~word; bits != 0; bits &= bits - 1) {
      if (!is_prime(word_start + std::countr_zero(bits) * modulus_)) word |= bits & (0 - bits);
    }
    word_start += u64{64} * modulus_;
  }
}

void Segment::absorb(u64* marks) {
  for (u64& word : words_) word |= std::exchange(*marks++, 0);
}

}  // namespace warpsieve::cpu
